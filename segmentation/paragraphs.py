"""Describes each semantic paragraph by keywords, a key sentence and a heading."""

from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from language.keywords import without_overlaps
from language.words import unwrap
from segmentation.analysis import AnalysedText
from segmentation.headings import find_headings, prominence
from segmentation.model import Cuts
from segmentation.summaries import Summariser

MAX_KEYWORDS = 4
# A name makes a better keyword than other nouns, and a noun that is used as a verb a worse one.
_NAME_FACTOR, _VERB_FACTOR = 1.2, 0.4


class ParagraphSpan(NamedTuple):
    """Where a semantic paragraph lies. `key_sentence` is a sentence's number in the text."""

    sentences: range
    start: int  # code points into the text
    stop: int
    keywords: list[str]
    key_sentence: int
    heading: str


class _KeywordCandidates(NamedTuple):
    """A text's nouns and compounds, each known by its hash."""

    by_sentence: list[list[int]]  # keys
    n_sentences_with: Counter[int]
    spelling: dict[int, str]
    score: dict[int, float]  # as a keyword, wherever it stands


def paragraph_ranges(text: AnalysedText, cuts: Cuts) -> list[range]:
    """Give the numbers of each paragraph's sentences, when a text is cut at these points."""
    edges = [0, *(np.flatnonzero(cuts) + 1).tolist(), len(text.sentences)]
    return [range(start, stop) for start, stop in pairwise(edges) if start < stop]


def describe_paragraphs(text: AnalysedText, cuts: Cuts) -> list[ParagraphSpan]:
    """Cut a text at these points, and describe each paragraph."""
    return DividedText(text, cuts).paragraphs


class DividedText:
    """A text that is cut at some points, with its paragraphs and its summaries."""

    def __init__(self, text: AnalysedText, cuts: Cuts) -> None:
        self.text = text
        self._ranges = paragraph_ranges(text, cuts)
        self.summariser = Summariser(text, self._ranges)

    @cached_property
    def paragraphs(self) -> list[ParagraphSpan]:
        text, ranges = self.text, self._ranges
        keywords = [_keywords(text, sentences) for sentences in ranges]
        described = keywords, self.summariser.key_sentences(), find_headings(text, ranges, keywords)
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


def _keywords(text: AnalysedText, sentences: range) -> list[str]:
    phrases = _find_phrases(text)
    counts = Counter(key for number in sentences for key in phrases.by_sentence[number])
    weight = {
        key: phrases.score[key] * prominence(count, phrases.n_sentences_with[key])
        for key, count in counts.items()
    }
    ranked = sorted(weight, key=weight.__getitem__, reverse=True)
    return without_overlaps((phrases.spelling[key] for key in ranked), MAX_KEYWORDS)


@lru_cache(8)
def _find_phrases(text: AnalysedText) -> _KeywordCandidates:
    # These take long to load, and most callers want only the cuts.
    from language.phrases import AS_NAME, AS_VERB, find_phrases
    from language.tokens import tokenize

    usage_factors = {AS_NAME: _NAME_FACTOR, AS_VERB: _VERB_FACTOR}
    tokens = tokenize([unwrap(text.speech_text(number)) for number in range(len(text.sentences))])
    found = find_phrases(tokens)
    is_whole = np.isin(found.key, found.key[found.is_compound])
    columns = (found.key, found.start, found.stop, found.usage, found.passage_text[found.passage])
    by_sentence: list[dict[int, None]] = [{} for _ in text.sentences]
    spelling, score = {}, {}
    in_order = np.flatnonzero(is_whole)[np.argsort(found.start[is_whole], stable=True)]
    for key, start, stop, usage, sentence in zip(
        *(column[in_order].tolist() for column in columns), strict=True
    ):
        by_sentence[sentence][key] = None
        if key not in spelling:
            spelling[key] = tokens.text[start:stop]
            score[key] = usage_factors.get(usage, 1.0) * min(stop - start, 4) ** 0.4
    counts = Counter(key for keys in by_sentence for key in keys)
    return _KeywordCandidates([[*keys] for keys in by_sentence], counts, spelling, score)
