"""Cuts tokens into the passages that are compared across articles to find boilerplate.

A passage is a sentence, or a piece of a very long one. Those are often lists of links that lost
their line breaks and ran into the text, and then only parts of them repeat.
"""

import numpy as np
from numpy.typing import NDArray

from language.lexicon import Role

Indices = NDArray[np.intp]

# A sentence of this many tokens is seldom real prose, and is cut into pieces.
_LONG_SENTENCE = 70
# Pieces of fewer tokens would repeat by chance.
_SHORTEST_PIECE = 6


def find_passages(
    role: NDArray[np.uint8], spelling: NDArray[np.uint64], phrase_start: Indices
) -> tuple[Indices, Indices, NDArray[np.uint64]]:
    """Return each phrase's passage, and each passage's first token and hash.

    Passages that hold no phrase are left out. The hash ignores numbers and spacing.
    """
    is_wording = (role != Role.SENTENCE_END) & (role != Role.NUMBER) & (role != Role.JOINER)
    # Squaring keeps passages apart whose characters merely add up alike.
    wording = spelling * spelling * is_wording
    is_last = role == Role.SENTENCE_END
    measured = np.flatnonzero(is_wording | is_last)  # or spaces would make English twice as long
    is_last[measured[_cuts(np.flatnonzero(is_last[measured]), wording[measured])]] = True

    starts = np.concatenate([[0], np.flatnonzero(is_last)[:-1] + 1])
    passage = (np.cumsum(is_last) - is_last)[phrase_start]
    has_phrase = np.bincount(passage, minlength=len(starts)) > 0
    hashes = np.add.reduceat(wording, starts)
    return np.cumsum(has_phrase)[passage] - 1, starts[has_phrase], hashes[has_phrase]


def _cuts(ends: Indices, wording: NDArray[np.uint64]) -> Indices:
    """Return the tokens after which long sentences are cut.

    A cut depends on the hashes of the two words before it and not on its position, so a repeated
    list of links is cut at the same places in every article.
    """
    lengths = np.diff(ends, prepend=-1)
    token = np.flatnonzero(np.repeat(lengths >= _LONG_SENTENCE, lengths))
    candidate = token[wording[token] + wording[token - 1] < 2**64 // _SHORTEST_PIECE]
    sentence = np.searchsorted(ends, candidate)
    previous = np.maximum(np.append(-1, candidate[:-1]), ends[sentence] - lengths[sentence])
    room: Indices = np.minimum(candidate - previous, ends[sentence] - candidate)
    return np.compress(room >= _SHORTEST_PIECE, candidate)
