"""Chooses keywords and a key sentence for each semantic paragraph."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from language.keywords import without_overlaps
from language.phrases import AS_NAME, AS_VERB, find_phrases
from language.tokens import tokenize
from language.words import Word, unwrap
from segmentation.analysis import AnalysedText
from segmentation.grammar import opening
from segmentation.model import Cuts

MAX_KEYWORDS = 4
# A name makes a better keyword than other nouns, and a noun that is used as a verb a worse one.
_USAGE_FACTORS = {AS_NAME: 1.2, AS_VERB: 0.4}
# A sentence's score as the key sentence is multiplied by each of these that applies.
_LEAD_FACTOR = 3  # it is the text's first
_FIRST_FACTOR = 1.6  # it is the first of a later paragraph
_DEPENDENT_FACTOR = 0.6  # it opens with a conjunction or demonstrative, so it cannot stand alone
_FRAGMENT_FACTOR = 0.1  # it is not prose
_MIN_LENGTH = 8  # words; a shorter sentence is not taken for prose
_GOOD_LENGTH = 25  # words; a shorter sentence is not favoured for its density


class ParagraphSpan(NamedTuple):
    """Where a semantic paragraph lies. `key_sentence` is a sentence's number in the text."""

    sentences: range
    start: int  # code points into the text
    stop: int
    keywords: list[str]
    key_sentence: int


class _KeywordCandidates(NamedTuple):
    """A text's nouns and compounds, each known by its hash."""

    by_sentence: list[list[int]]  # keys
    n_sentences_with: Counter[int]
    spelling: dict[int, str]
    score: dict[int, float]  # as a keyword, wherever it stands


def describe_paragraphs(text: AnalysedText, cuts: Cuts) -> list[ParagraphSpan]:
    """Cut a text at these points, and describe each paragraph."""
    if not text.sentences:
        return []
    edges = [0, *(np.flatnonzero(cuts) + 1).tolist(), len(text.sentences)]
    return [_describe(text, range(start, stop)) for start, stop in pairwise(edges)]


def _describe(text: AnalysedText, sentences: range) -> ParagraphSpan:
    phrases = _find_phrases(text)
    counts = Counter(key for number in sentences for key in phrases.by_sentence[number])
    weight = {
        key: phrases.score[key] * _prominence(count, phrases.n_sentences_with[key])
        for key, count in counts.items()
    }
    ranked = sorted(weight, key=weight.__getitem__, reverse=True)
    keywords = without_overlaps((phrases.spelling[key] for key in ranked), MAX_KEYWORDS)

    def sentence_score(number: int) -> float:
        """Favour a sentence that has the others' words, and can be read without them."""
        words = text.sentences[number].words
        shared = sum(weight[key] * (1 - 0.8 / counts[key]) for key in phrases.by_sentence[number])
        factor = _LEAD_FACTOR if number == 0 else _FIRST_FACTOR if number == sentences.start else 1
        if opening(words):
            factor *= _DEPENDENT_FACTOR
        if not _is_prose(words):
            factor *= _FRAGMENT_FACTOR
        return float((shared + 0.1) * factor / max(len(words), _GOOD_LENGTH) ** 0.6)

    start, stop = text.sentences[sentences.start].start, text.sentences[sentences[-1]].stop
    return ParagraphSpan(sentences, start, stop, keywords, max(sentences, key=sentence_score))


def _prominence(n_here: int, n_in_text: int) -> float:
    """Favour a word that is frequent here and less so elsewhere. One mention may be chance."""
    return float(n_here * (n_here / (n_in_text + 1)) ** 0.5 * (0.4 if n_in_text == 1 else 1))


def _is_prose(words: list[Word]) -> bool:
    """Tell a whole statement from a caption, a list item, a question or small talk."""
    return len(words) >= _MIN_LENGTH and words[-1].surface in ("。", ".")


@lru_cache(8)
def _find_phrases(text: AnalysedText) -> _KeywordCandidates:
    tokens = tokenize([unwrap(text.text[start:stop]) for start, stop, *_ in text.sentences])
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
            score[key] = _USAGE_FACTORS.get(usage, 1.0) * min(stop - start, 4) ** 0.4
    counts = Counter(key for keys in by_sentence for key in keys)
    return _KeywordCandidates([[*keys] for keys in by_sentence], counts, spelling, score)
