"""Cuts a text into stretches that each have one highlight, for the browser to draw."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nanameyomi.ui.common.protocol import Stretches

# The names are also CSS classes. Where two highlights overlap, the later one in this list wins.
HIGHLIGHT_NAMES = ("plain", "sub", "main", "hit", "removed", "added")
PLAIN, SUB, MAIN, HIT, REMOVED, ADDED = range(len(HIGHLIGHT_NAMES))

Marking = NDArray[np.int64]  # the highlight of each character of a text


def marking(text: str, spans: Iterable[tuple[int, int]]) -> Marking:
    """Highlight these spans of a text as search hits, and leave the rest plain."""
    marks = np.full(len(text), PLAIN)
    for start, stop in spans:
        marks[start:stop] = HIT
    return marks


def stretches(text: str, marks: Marking, start: int = 0, stop: int | None = None) -> Stretches:
    """Cut a text, or a slice of it, wherever its highlight changes.

    >>> stretches("abcd", marking("abcd", [(1, 3)]))
    [('a', 0), ('bc', 3), ('d', 0)]
    """
    text, marks = text[start:stop], marks[start:stop]
    edges = np.flatnonzero(np.diff(marks, prepend=-1, append=-1)).tolist()
    return [(text[first:last], int(marks[first])) for first, last in pairwise(edges)]
