"""Describes each semantic paragraph by keywords, a key sentence and a heading."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from segmentation.analysis import AnalysedText
from segmentation.model import Cuts
from segmentation.summaries import Summariser

# What describes paragraphs takes long to load, and most callers want only the cuts. So it is
# imported where it is used.
if TYPE_CHECKING:
    from segmentation.sentence_worth import SummarySettings


class ParagraphSpan(NamedTuple):
    """Where a semantic paragraph lies. `key_sentence` is a sentence's number in the text."""

    sentences: range
    start: int  # code points into the text
    stop: int
    keywords: list[str]
    key_sentence: int
    heading: str


def paragraph_ranges(text: AnalysedText, cuts: Cuts) -> list[range]:
    """Give the numbers of each paragraph's sentences, when a text is cut at these points."""
    edges = [0, *(np.flatnonzero(cuts) + 1).tolist(), len(text.sentences)]
    return [range(start, stop) for start, stop in pairwise(edges) if start < stop]


def describe_paragraphs(text: AnalysedText, cuts: Cuts) -> list[ParagraphSpan]:
    """Cut a text at these points, and describe each paragraph."""
    return DividedText(text, cuts).paragraphs


class DividedText:
    """A text that is cut at some points, with its paragraphs and its summaries."""

    def __init__(
        self, text: AnalysedText, cuts: Cuts, settings: "SummarySettings | None" = None
    ) -> None:
        from segmentation.discourse import Discourse
        from segmentation.salience import count_terms_by_paragraph
        from segmentation.sentence_worth import DEFAULT_SETTINGS, WeighedSentences

        self.text = text
        self._ranges = paragraph_ranges(text, cuts)
        self._counts = count_terms_by_paragraph(text, self._ranges)
        self._discourse = Discourse(text, self._ranges)
        sentences = WeighedSentences(
            text, self._discourse, self._counts, settings or DEFAULT_SETTINGS
        )
        self.summariser = Summariser(text, self._discourse, sentences)

    @cached_property
    def paragraphs(self) -> list[ParagraphSpan]:
        from segmentation.headings import find_headings
        from segmentation.keywords import find_keywords

        text, ranges, subjects = self.text, self._ranges, self._discourse.subjects
        if not ranges:
            return []
        keywords, key_sentences = find_keywords(text, ranges), self.summariser.key_sentences()
        headings = find_headings(text, subjects, self._counts, key_sentences)
        described = keywords, key_sentences, headings
        spans = []
        for numbers, words, key_sentence, heading in zip(ranges, *described, strict=True):
            start, stop = text.sentences[numbers[0]].start, text.sentences[numbers[-1]].stop
            spans.append(ParagraphSpan(numbers, start, stop, words, key_sentence, heading))
        return spans

    @cached_property
    def attributions(self) -> list[str]:
        """For each sentence of a dialogue, its speaker, unless it names them itself. Otherwise "".

        A summary shows these, as it may leave out the sentence with which a turn begins.
        """
        text = self.text
        is_dialogue = len(text.speakers(range(len(text.sentences)))) > 1
        return [
            sentence.speaker * (is_dialogue and sentence.speaker not in text.sentence_text(number))
            for number, sentence in enumerate(text.sentences)
        ]
