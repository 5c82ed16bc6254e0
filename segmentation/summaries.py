"""Chooses a text's key sentences to any length."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from language.words import Word
from segmentation.analysis import AnalysedText
from segmentation.choosing import SentenceCandidate, SentenceChooser
from segmentation.modality import (
    Modality,
    is_report,
    leans_on_previous,
    modality_of,
    only_announces,
)

DEFAULT_SHARE = 0.2
STEP_SHARES = (0, 0.1, DEFAULT_SHARE, 0.35, 0.5, 1)  # at which the pages' sliders stop

_MIN_PROSE_WORDS = 8  # a shorter sentence is a caption, a list item or small talk
_GOOD_WORDS = 25  # a shorter sentence is not favoured for its density
_FRAGMENT_FACTOR = 0.2
_PREDICATE_WEIGHT = 0.6  # of a verb or adjective, where a noun has 1
# A sentence can stand for its paragraph if it has this share of the best one's gain.
_MIN_STANDING = 0.4
_MAX_LINES_ABOVE_LEAD = 2  # such as a headline and a byline


@dataclass(frozen=True)
class SummarySettings:
    """How sentences are weighed. `python -m benchmarks.summaries` cross-validates these.

    A sentence's gain is the sum of its terms' weights, times each factor that applies to it, over
    a power of its length.
    """

    act: float = 3.0  # it demands, asks or pledges something
    opinion: float = 2.5  # it makes a claim or draws a conclusion
    lead: float = 4.0  # it is the first of a report
    first: float = 1.2  # it opens a paragraph
    last: float = 1.6  # it closes a paragraph of a text that argues
    leaning: float = 0.7  # it opens by pointing back
    # A term's weight is its number of sentences in the text, times that in the paragraph, to this
    # power.
    frequency_power: float = 0.25
    length_power: float = 0.8

    def wording_factor(self, sentence: str, modality: Modality) -> float:
        """Favour claims, requests and conclusions, and sentences that can be read alone."""
        factor = self.leaning if leans_on_previous(sentence) else 1.0
        if modality in (Modality.CLAIM, Modality.CONCLUSION):
            return factor * self.opinion
        return factor if modality is Modality.NONE else factor * self.act


DEFAULT_SETTINGS = SummarySettings()


class Summariser:
    """A text's sentences, weighed once for summaries of any length.

    `paragraphs` has the numbers of each semantic paragraph's sentences.
    """

    def __init__(
        self,
        text: AnalysedText,
        paragraphs: Sequence[range],
        settings: SummarySettings = DEFAULT_SETTINGS,
    ) -> None:
        self._text, self._paragraphs, self._settings = text, paragraphs, settings
        self._modalities = [modality_of(text.speech_text(n)) for n in range(len(text.sentences))]
        self._is_prose = [_is_prose(sentence.words) for sentence in text.sentences]
        self._is_report = is_report(self._modalities)
        self._lead = self._find_lead()
        terms = [
            {word.lemma: word.is_noun for word in sentence.words if word.is_content}
            for sentence in text.sentences
        ]
        in_text = Counter(chain.from_iterable(terms))
        self._candidates: list[SentenceCandidate] = []
        for paragraph in paragraphs:
            here = Counter(chain.from_iterable(terms[paragraph.start : paragraph.stop]))
            weight = {
                term: (count * in_text[term]) ** settings.frequency_power
                for term, count in here.items()
            }
            for number in paragraph:
                weights: dict[Hashable, float] = {
                    term: weight[term] if is_noun else weight[term] * _PREDICATE_WEIGHT
                    for term, is_noun in terms[number].items()
                }
                sentence = text.sentences[number]
                factor, length = self._factor(number, paragraph), sentence.stop - sentence.start
                self._candidates.append(SentenceCandidate(weights, factor, length))

    def key_sentences(self) -> list[int]:
        """Give the number of each paragraph's best sentence."""
        return [max(paragraph, key=self._gains.__getitem__) for paragraph in self._paragraphs]

    def within(self, share: float) -> list[int]:
        """Give the numbers of the key sentences that fit this share of the text, in text order.

        Every paragraph gets a sentence before any gets two. If there is no room for that, the
        paragraphs with the best sentences get theirs. A share of 1 gives every sentence.
        """
        candidates = self._candidates
        if share >= 1:
            return [*range(len(candidates))]
        room = share * len(self._text.text)
        chooser, chosen = SentenceChooser(candidates), set()
        shortest = [
            min(candidates[number].length for number in some) for some in self._representatives
        ]
        # If all the paragraphs can have a sentence, none takes the room that the later ones need.
        reserved = sum(shortest) if sum(shortest) <= room else 0
        for numbers, length in zip(self._representatives, shortest, strict=True):
            reserved = max(reserved - length, 0)
            if (best := next(chooser.choose(numbers, room - reserved), None)) is not None:
                chosen.add(best)
                room -= candidates[best].length
        others = (number for number in self._fit_to_quote if number not in chosen)
        return sorted([*chosen, *chooser.choose(others, room)])

    def steps(self) -> list[int]:
        """Give each sentence a number with a bit for each of `STEP_SHARES` that keeps it."""
        steps = [0] * len(self._candidates)
        for step, share in enumerate(STEP_SHARES):
            for number in self.within(share):
                steps[number] |= 1 << step
        return steps

    @cached_property
    def _gains(self) -> list[float]:
        return [*map(SentenceChooser(self._candidates).gain, range(len(self._candidates)))]

    @cached_property
    def _representatives(self) -> list[list[int]]:
        """List the sentences that can stand for each paragraph, the best paragraph first."""
        gains = self._gains
        ranked = sorted(
            zip(self.key_sentences(), self._paragraphs, strict=True),
            key=lambda pair: -gains[pair[0]],
        )
        return [
            [number for number in paragraph if gains[number] >= _MIN_STANDING * gains[best]]
            for best, paragraph in ranked
        ]

    @cached_property
    def _fit_to_quote(self) -> list[int]:
        """Leave out the scraps that would be chosen only because they fill the last of the room."""
        middle = sorted(self._gains)[len(self._gains) // 2] if self._gains else 0
        return [number for number, gain in enumerate(self._gains) if gain >= middle / 2]

    def _find_lead(self) -> int | None:
        """Find the sentence that tells a report's news. A text that argues has none."""
        if not self._is_report:
            return None
        opening = self._is_prose[: _MAX_LINES_ABOVE_LEAD + 1]
        return opening.index(True) if any(opening) else None

    def _factor(self, number: int, paragraph: range) -> float:
        settings, words = self._settings, self._text.sentences[number].words
        sentence = self._text.speech_text(number)
        factor = settings.wording_factor(sentence, self._modalities[number])
        if number == self._lead:
            factor *= settings.lead
        elif number == paragraph.start:
            factor *= settings.first
        elif number == paragraph[-1] and not self._is_report:
            factor *= settings.last
        if not self._is_prose[number] or (number != paragraph[-1] and only_announces(sentence)):
            factor *= _FRAGMENT_FACTOR
        return float(factor / max(len(words), _GOOD_WORDS) ** settings.length_power)


def _is_prose(words: list[Word]) -> bool:
    """Tell a whole statement from a caption, a list item, a line of dialogue or small talk."""
    return len(words) >= _MIN_PROSE_WORDS and words[-1].surface in ("。", ".", "?")
