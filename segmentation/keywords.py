"""Finds each semantic paragraph's keywords, by the rules that give a corpus its terms."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from language.keywords import without_overlaps
from language.phrases import AS_NAME, AS_VERB, find_phrases
from language.tokens import tokens_of_tags
from language.words import retag
from segmentation.analysis import AnalysedText
from segmentation.salience import count_sentences, paragraph_of_each, prominence

MAX_KEYWORDS = 4
# A name makes a better keyword than other nouns, and a noun that is used as a verb a worse one.
_NAME_FACTOR, _VERB_FACTOR = 1.2, 0.4
# A keyword of fewer characters than this is the more general the shorter it is.
_FULL_LENGTH, _BREVITY_POWER = 4, 0.4


def find_keywords(text: AnalysedText, paragraphs: Sequence[range]) -> list[list[str]]:
    """List the nouns and compounds that are frequent in each paragraph and less so elsewhere."""
    tokens = tokens_of_tags([retag(sentence.words) for sentence in text.sentences])
    found = find_phrases(tokens)
    _, term = np.unique(found.key, return_inverse=True)
    is_whole = np.bincount(term, found.is_compound)[term] > 0  # somewhere in the text
    in_order = np.flatnonzero(is_whole)[np.argsort(found.start[is_whole], stable=True)]
    sentence = found.passage_text[found.passage[in_order]]
    paragraph = paragraph_of_each(paragraphs)[sentence]
    # A term is spelt and weighed as it is first written.
    _, first, term = np.unique(term[in_order], return_index=True, return_inverse=True)
    start, stop, usage = (
        column[in_order[first[term]]] for column in (found.start, found.stop, found.usage)
    )
    is_first, n_in_paragraph, n_in_text = count_sentences(term, sentence, paragraph)
    weight = (
        prominence(n_in_paragraph, n_in_text)
        * np.where(usage == AS_NAME, _NAME_FACTOR, np.where(usage == AS_VERB, _VERB_FACTOR, 1))
        * np.minimum(stop - start, _FULL_LENGTH) ** _BREVITY_POWER
    )
    ranked = np.lexsort((-weight, paragraph))
    ranked = ranked[is_first[ranked]]
    edges = np.searchsorted(paragraph[ranked], np.arange(len(paragraphs) + 1)).tolist()
    spans = [*map(slice, start[ranked].tolist(), stop[ranked].tolist())]
    return [
        without_overlaps(map(tokens.text.__getitem__, spans[begin:end]), MAX_KEYWORDS)
        for begin, end in pairwise(edges)
    ]
