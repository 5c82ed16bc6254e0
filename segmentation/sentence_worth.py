"""Weighs each sentence of a text as a candidate for its summary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from segmentation import roles
from segmentation.analysis import AnalysedText
from segmentation.choosing import SentenceCandidate
from segmentation.cues.turns import N_ASKING_SENTENCES
from segmentation.discourse import Discourse
from segmentation.modality import Modality
from segmentation.salience import SentenceTerms

_FRAGMENT_FACTOR = 0.2  # of a sentence that is no prose
_GOOD_WORDS = 25  # a shorter sentence is not favoured for its density
_ENDING_WORDS = 3  # of a sentence, which hold its tense
_PREDICATE_WEIGHT = 0.6  # of a verb or adjective, where a noun has 1
_MAX_LINES_ABOVE_LEAD = 2  # such as a headline and a byline
_ANTECEDENT_POWER = 0.6  # under 1, as the sentence that is pointed to says something too
_LEAST_SUBSTANCE = 0.1  # of the mean; with less, a sentence is a formula such as 対応を伺います
_BASE_CENTRALITY = 0.3  # of a sentence whose terms stand nowhere else


@dataclass(frozen=True)
class SummarySettings:
    """How sentences are weighed. `python -m benchmarks.summaries` cross-validates these.

    A sentence's gain is the sum of its terms' weights, times each factor that applies to it, over
    a power of its length.
    """

    act: float = 3.5  # it demands or pledges something, or sums up
    question: float = 2.8  # it asks, without saying what its speaker wants
    opinion: float = 2.2  # it makes a claim
    lead: float = 4.0  # it is the first of a report
    first: float = 1.2  # it opens a paragraph
    last: float = 1.8  # it closes a subject in a text that argues
    asking: float = 2.5  # it is what a speaker on an agenda wants answered
    past: float = 0.7  # it tells what happened, in a text that argues
    leaning: float = 0.8  # it opens with a connective, or points back
    # A term's weight is its number of sentences in the text, times that in the paragraph, to this
    # power.
    frequency_power: float = 0.25
    # Of how often the text repeats the sentence's terms. This sets its theme above its examples.
    centrality_power: float = 0.7
    length_power: float = 0.9

    def wording_factor(self, sentence: str, modality: Modality) -> float:
        """Favour claims, requests and conclusions, and sentences that can be read alone."""
        factor = self.leaning if roles.leans_on_previous(sentence) else 1.0
        if modality is Modality.NONE:
            return factor
        special = {Modality.QUESTION: self.question, Modality.CLAIM: self.opinion}
        return factor * special.get(modality, self.act)


DEFAULT_SETTINGS = SummarySettings()


class WeighedSentences:
    """What each sentence of a text is worth.

    Attributes:
        gains: What each adds to an empty summary.
        asked: The numbers of those that a speaker wants answered.
    """

    def __init__(
        self,
        text: AnalysedText,
        discourse: Discourse,
        counts: SentenceTerms,
        settings: SummarySettings,
    ) -> None:
        self._text, self._discourse, self._settings = text, discourse, settings
        counts = SentenceTerms._make(column[counts.is_first] for column in counts)
        self._sentence, self._term = counts.sentence, counts.term
        is_noun = text.word_table.records["is_noun"][counts.word]
        substance = counts.specificity * np.where(is_noun, 1, _PREDICATE_WEIGHT)
        frequency = counts.n_in_paragraph * counts.n_in_text
        self._weights = substance * frequency**settings.frequency_power
        repeats = self._total(substance * np.log(counts.n_in_text)) / (self._total(substance) + 1)
        total_weights = np.where(discourse.is_empty, 0, self._total(self._weights))
        modalities = discourse.modalities
        if discourse.has_agenda:
            # There このように only sums up the background, and the point is the request after it.
            modalities = [
                Modality.NONE if one is Modality.CONCLUSION else one for one in modalities
            ]
        is_substantial = total_weights * len(total_weights) > _LEAST_SUBSTANCE * total_weights.sum()
        # A bare 見解を伺います says nothing, and stands for the latest sentence that does.
        says_something = discourse.is_prose & is_substantial
        latest = np.maximum.accumulate(np.arange(len(says_something)) * says_something)
        self.asked = np.unique(latest[discourse.asks])
        self._factors = (
            np.array([*map(settings.wording_factor, discourse.said, modalities)])
            * ~discourse.is_empty
            * np.where(discourse.is_prose, 1, _FRAGMENT_FACTOR)
            * self._antecedent_factors()
            * self._place_factors(latest)
            * (_BASE_CENTRALITY + repeats) ** settings.centrality_power
            / np.maximum(text.word_table.sizes, _GOOD_WORDS) ** settings.length_power
        )
        self.gains = self._factors * total_weights

    @cached_property
    def candidates(self) -> list[SentenceCandidate]:
        sentences, contexts = self._text.sentences, self._contexts()
        edges = np.searchsorted(self._sentence, np.arange(len(sentences) + 1)).tolist()
        weighed = [*zip(self._term.tolist(), self._weights.tolist(), strict=True)]
        return [
            SentenceCandidate(
                dict(weighed[edges[number] : edges[number + 1]]),
                factor,
                sentences[number].stop - sentences[number].start,
                contexts.get(number),
            )
            for number, factor in enumerate(self._factors.tolist())
        ]

    def _contexts(self) -> dict[int, int]:
        """Give the sentence that each needs beside it: its antecedent, or else its question."""
        contexts = dict(self._discourse.antecedents)
        for question, answer in self._discourse.exchanges:
            asked = max(question[-N_ASKING_SENTENCES:], key=self.gains.item)
            for number in answer if self.gains[asked] else ():
                if number == answer.start or number not in contexts:
                    contexts[number] = asked
        return contexts

    def _total(self, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        totals = np.bincount(self._sentence, amounts, len(self._text.sentences))
        return np.asarray(totals, np.float64)

    def _antecedent_factors(self) -> NDArray[np.float64]:
        """Weigh down each sentence by the room that the sentences which it points to would take."""
        sizes = self._text.word_table.sizes + 1
        with_antecedents = sizes.copy()
        for number, antecedent in self._discourse.antecedents.items():
            with_antecedents[number] += with_antecedents[antecedent]
        return np.asarray((sizes / with_antecedents) ** _ANTECEDENT_POWER)

    def _place_factors(self, latest: NDArray[np.intp]) -> NDArray[np.float64]:
        """Weigh each sentence by its place and, in a text that argues, by its tense."""
        settings, discourse, table = self._settings, self._discourse, self._text.word_table
        factors = np.ones(len(latest))
        if not discourse.is_report:
            is_past = table.has(table.records["past"] & (table.from_end < _ENDING_WORDS))
            factors[is_past] = settings.past
            ends = [subject[-1] for subjects in discourse.subjects for subject in subjects]
            factors[latest[ends]] *= settings.last
        factors[self.asked] *= settings.asking
        factors[[subjects[0].start for subjects in discourse.subjects]] = settings.first
        opening = discourse.is_prose[: _MAX_LINES_ABOVE_LEAD + 1]
        if discourse.is_report and opening.any():
            factors[opening.argmax()] = settings.lead
        return factors
