"""Texts as stretches with a mark each, which ui/skim/links.js draws."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# The higher wins where they overlap.
PLAIN, SUB, MAIN, HIT, REMOVED, ADDED = range(6)

Marking = NDArray[np.int64]  # for each character
Stretches = list[tuple[str, int]]


def marking(text: str, spans: Iterable[tuple[int, int]]) -> Marking:
    marks = np.full(len(text), PLAIN)
    for start, stop in spans:
        marks[start:stop] = HIT
    return marks


def stretches(text: str, marks: Marking, start: int = 0, stop: int | None = None) -> Stretches:
    text, marks = text[start:stop], marks[start:stop]
    edges = np.flatnonzero(np.diff(marks, prepend=-1, append=-1)).tolist()
    return [(text[first:last], int(marks[first])) for first, last in pairwise(edges)]
