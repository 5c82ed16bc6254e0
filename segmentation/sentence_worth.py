"""Weighs each sentence of a text as a candidate for its summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import or_

import numpy as np
from numpy.typing import NDArray

from language.words import unwrap
from segmentation import roles
from segmentation.analysis import AnalysedText
from segmentation.choosing import SentenceCandidate
from segmentation.cues.turns import N_ASKING_SENTENCES, find_exchanges
from segmentation.modality import Modality, is_report, modality_of
from segmentation.salience import TermCounts

_MIN_PROSE_WORDS = 8  # a shorter sentence is a caption, a list item or small talk
_MAX_COMMA_SHARE = 0.2  # of a sentence's words; with more, it is a list
_MAX_QUOTED_SHARE = 0.6  # of a sentence's words; with more, it is someone else's
_FRAGMENT_FACTOR = 0.2  # for all of those
_GOOD_WORDS = 25  # a shorter sentence is not favoured for its density
_ENDING_WORDS = 3  # of a sentence, which hold its tense
_PREDICATE_WEIGHT = 0.6  # of a verb or adjective, where a noun has 1
_MAX_LINES_ABOVE_LEAD = 2  # such as a headline and a byline
_MIN_AGENDA_SHARE = 0.08  # of a text's sentences that ask, pledge or announce a subject
_CONTEXT_POWER = 0.6  # under 1, as the sentence that is pointed to says something too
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
    """What each sentence of a text is worth, and how the sentences hang together.

    Attributes:
        subjects: The sentences of each paragraph, divided wherever the text says that it moves on
            or a new question is put. A summary thus keeps a subject even where a cut was missed.
        is_prose: Whether each sentence is a whole statement of the writer's.
        is_report: Whether the text only reports, and so has its point first.
        has_agenda: Whether it goes through questions or pledges, as a speech in an assembly does.
        gains: What each sentence would add to an empty summary.
    """

    def __init__(
        self,
        text: AnalysedText,
        paragraphs: Sequence[range],
        counts: TermCounts,
        settings: SummarySettings = DEFAULT_SETTINGS,
    ) -> None:
        self._text, self._settings = text, settings
        self._said = said = [unwrap(text.speech_text(n)) for n in range(len(text.sentences))]
        self._modalities = [*map(modality_of, said)]
        self.is_report = is_report(self._modalities)
        starts = {paragraph.start for paragraph in paragraphs}
        announces = [roles.only_announces(one, is_first=n in starts) for n, one in enumerate(said)]
        exchanges = find_exchanges(text.sentences)
        opens_subject = [*map(or_, announces, map(roles.opens_subject, said))]
        for question, _ in exchanges:
            opens_subject[question.start] = True
        self.subjects = [_divide(paragraph, opens_subject) for paragraph in paragraphs]
        n_asking = sum(map(self._modalities.count, (Modality.QUESTION, Modality.PLEDGE)))
        self.has_agenda = n_asking + sum(announces) > _MIN_AGENDA_SHARE * len(said)
        self.is_prose = _find_prose(text)
        self._contexts = self._find_contexts(paragraphs)

        counts = TermCounts._make(column[counts.is_first] for column in counts)
        is_noun = text.word_table.records["is_noun"][counts.word]
        kind = counts.specificity * np.where(is_noun, 1, _PREDICATE_WEIGHT)
        self._sentence, self._term = counts.sentence, counts.term
        self._weights = (
            kind * (counts.n_in_paragraph * counts.n_in_text) ** settings.frequency_power
        )
        repeats = self._total(kind * np.log(counts.n_in_text)) / (self._total(kind) + 1)
        wording, total_weights = self._wording_factors(announces), self._total(self._weights)
        self._factors = (
            wording
            * self._context_factors()
            * self._place_factors(self.is_prose & (wording * total_weights > 0))
            * np.where(self.is_prose, 1, _FRAGMENT_FACTOR)
            * (_BASE_CENTRALITY + repeats) ** settings.centrality_power
            / np.maximum(text.word_table.sizes, _GOOD_WORDS) ** settings.length_power
        )
        self.gains = self._factors * total_weights
        # An answer needs its question, which is worth its own room and so costs the answer nothing.
        for question, answer in exchanges:
            asked = max(question[-N_ASKING_SENTENCES:], key=self.gains.item)
            for number in answer:
                if number == answer.start or self._contexts[number] is None:
                    self._contexts[number] = asked if self.gains[asked] else None

    @cached_property
    def candidates(self) -> list[SentenceCandidate]:
        edges = np.searchsorted(self._sentence, np.arange(len(self._said) + 1)).tolist()
        terms, weights = self._term.tolist(), self._weights.tolist()
        return [
            SentenceCandidate(
                dict(zip(terms[start:stop], weights[start:stop], strict=True)),
                factor,
                sentence.stop - sentence.start,
                context,
            )
            for (start, stop), factor, sentence, context in zip(
                pairwise(edges),
                self._factors.tolist(),
                self._text.sentences,
                self._contexts,
                strict=True,
            )
        ]

    def _total(self, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self._sentence, amounts, len(self._said)), np.float64)

    def _find_contexts(self, paragraphs: Sequence[range]) -> list[int | None]:
        """Give, for each sentence that points back within its paragraph, the one before it.

        On an agenda, a request points back to its whole background, and names its subject anyway.
        """
        contexts: list[int | None] = [None] * len(self._said)
        for paragraph in () if self.has_agenda else paragraphs:
            for number in paragraph[1:]:
                if roles.points_back(self._said[number]):
                    contexts[number] = number - 1
        return contexts

    def _wording_factors(self, announces: list[bool]) -> NDArray[np.float64]:
        """Weigh each sentence's wording. Ceremony and bare announcements get 0."""
        factors = np.array([*map(self._settings.wording_factor, self._said, self._modalities)])
        is_empty = np.logical_or(announces, [*map(roles.is_ceremony, self._said)])
        return np.where(is_empty, 0.0, factors)

    def _context_factors(self) -> NDArray[np.float64]:
        """Weigh down each sentence by the room that the sentences which it points to would take."""
        sizes = self._text.word_table.sizes + 1
        with_context = sizes.copy()
        for number, context in enumerate(self._contexts):
            if context is not None:
                with_context[number] += with_context[context]
        return np.asarray((sizes / with_context) ** _CONTEXT_POWER)

    def _place_factors(self, says_something: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Weigh each sentence by its place and, in a text that argues, by its tense."""
        settings, factors = self._settings, np.ones(len(self._said))
        if not self.is_report:
            table = self._text.word_table
            factors[table.has(table.records["past"] & (table.from_end < _ENDING_WORDS))] = (
                settings.past
            )
            # A bare 見解を伺います at the end of a subject does not close it.
            latest = np.maximum.accumulate(np.arange(len(factors)) * says_something)
            ends = [subject[-1] for subjects in self.subjects for subject in subjects]
            factors[latest[ends]] *= settings.last
        factors[[subjects[0].start for subjects in self.subjects]] = settings.first
        opening = self.is_prose[: _MAX_LINES_ABOVE_LEAD + 1]
        if self.is_report and opening.any():
            factors[opening.argmax()] = settings.lead
        return factors


def _divide(paragraph: range, opens_subject: Sequence[bool]) -> list[range]:
    starts = [number for number in paragraph[1:] if opens_subject[number]]
    return [range(*edges) for edges in pairwise([paragraph.start, *starts, paragraph.stop])]


def _find_prose(text: AnalysedText) -> NDArray[np.bool_]:
    """Tell whole statements from captions, lists, quotations, dialogue and small talk."""
    table, n_sentences = text.word_table, len(text.sentences)
    is_whole = [
        len(words) >= _MIN_PROSE_WORDS and words[-1].surface in ("。", ".", "?")
        for words in (sentence.words for sentence in text.sentences)
    ]
    n_commas, n_quoted = (
        np.bincount(table.sentence[marks], minlength=n_sentences)
        for marks in (table.records["is_comma"], table.is_quoted)
    )
    return (
        np.array(is_whole, np.bool_)
        & (n_commas <= _MAX_COMMA_SHARE * table.sizes)
        & (n_quoted <= _MAX_QUOTED_SHARE * table.sizes)
    )
