"""Counts a text's terms by sentence and paragraph, for its summaries and its headings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language import stopwords
from language.hashing import hash_string
from segmentation.analysis import AnalysedText
from segmentation.cues import Indices

# The words in which one asks and answers say nothing, although a speech is full of them.
_PROCEDURAL = """
    伺う 尋ねる 述べる 申し上げる 申す 答える 考える 思う 存ずる つく 関する 対する 於く 因る 言う
    所見 見解 質問 質疑 答弁 指摘 考え
"""
# Officials write these of any subject at all.
_OFFICIALESE = """
    取り組み 取り組む 推進 連携 図る 進める 努める 行う 踏まえる 向ける 着実 積極 適切 一層 引き続く
    実施 対応
"""
_VAGUE_WEIGHT = 0.3  # of those, and of nouns such as 自分
_WEIGHT_OF_LEMMA = {
    hash_string(lemma): weight
    for lemmas, weight in (
        ([*stopwords.JAPANESE_VAGUE_WORDS, *_OFFICIALESE.split()], _VAGUE_WEIGHT),
        (_PROCEDURAL.split(), 0.0),
    )
    for lemma in lemmas
}
_RARITY_POWER = 0.5  # so that a common word that a text dwells on can still outweigh a rare one
_LONE_MENTION_FACTOR = 0.4


class SentenceTerms(NamedTuple):
    """An entry for each of a text's content words that says something, in their order."""

    word: Indices  # into the word table
    sentence: Indices
    term: Indices
    is_first: NDArray[np.bool_]  # of its term in its sentence
    n_in_paragraph: Indices  # the number of sentences there that have its term
    n_in_text: Indices
    specificity: NDArray[np.float64]  # from 0 to 1: low for a common or vague word


def count_terms_by_paragraph(text: AnalysedText, paragraphs: Sequence[range]) -> SentenceTerms:
    """Count the terms of a text, given the numbers of each paragraph's sentences."""
    content = text.content_words
    weights = np.array([_WEIGHT_OF_LEMMA.get(lemma, 1.0) for lemma in content.lemmas.tolist()])
    specificity = weights[content.term] * content.rarity**_RARITY_POWER
    is_kept = specificity > 0
    word, term = content.word[is_kept], content.term[is_kept]
    sentence = text.word_table.sentence[word]
    counts = count_sentences(term, sentence, paragraph_of_each(paragraphs)[sentence])
    return SentenceTerms(word, sentence, term, *counts, specificity[is_kept])


def count_sentences(
    term: Indices, sentence: Indices, paragraph: Indices
) -> tuple[NDArray[np.bool_], Indices, Indices]:
    """Give `is_first`, `n_in_paragraph` and `n_in_text` of terms that are in the text's order."""
    order = np.argsort(term, stable=True)
    # In this order, the mentions of one term in one sentence, or one paragraph, are neighbours.
    starts = np.ones((3, len(term)), np.bool_)
    keys = np.array([term, paragraph, sentence])[:, order]
    starts[:, 1:] = keys[:, 1:] != keys[:, :-1]
    starts[1:] |= starts[0]
    runs = np.empty_like(keys)
    runs[:, order] = starts.cumsum(axis=1)
    is_first = np.empty(len(term), np.bool_)
    is_first[order] = starts[2]
    n_in_text, n_in_paragraph = (np.bincount(run[is_first])[run] for run in runs[:2])
    return is_first, n_in_paragraph, n_in_text


def paragraph_of_each(paragraphs: Sequence[range]) -> Indices:
    """Give, for each sentence, the number of its paragraph."""
    return np.repeat(np.arange(len(paragraphs)), np.array([*map(len, paragraphs)], np.intp))


def prominence(n_here: Indices, n_in_text: Indices) -> NDArray[np.float64]:
    """Favour a word that is frequent here and less so elsewhere. One mention may be chance."""
    chance = np.where(n_in_text == 1, _LONE_MENTION_FACTOR, 1)
    return np.asarray(n_here * np.sqrt(n_here / (n_in_text + 1)) * chance, np.float64)
