"""Finds a query's strings in a text as it was given, for highlights, snippets and contexts."""

import re
from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from language.normalize import fold, original_offsets
from language.strings import to_code_points
from nanameyomi.search.patterns import offsets_before_respelling, respelled, to_regex
from nanameyomi.search.ranking import Hits
from nanameyomi.search.substrings import is_word_edge, simplify

Span = tuple[int, int]


def find_spans(text: str, strings: Iterable[str], *, whole: bool = False) -> list[Span]:
    """Find simplified strings in a text, in order. Where two start together, the longer wins.

    With `whole`, an occurrence inside a run of Latin letters or katakana does not count.
    """
    simplified = simplify(fold(text))
    spans = _spans(simplified, strings)
    if whole and spans:
        are_whole = is_word_edge(to_code_points(simplified), np.array(spans)).all(axis=1)
        spans = [*compress(spans, np.ravel(are_whole))]
    return _traced_back(spans, original_offsets(text)) if spans else []


def hit_spans(text: str, hits: Hits) -> list[Span]:
    """Find the query's pieces in a text, or the single words of a piece that is not there whole."""
    simplified = simplify(fold(text))
    searched = respelled(simplified)
    patterns: list[str] = []
    for spellings, words in hits.highlights:
        # Single characters would speckle the text.
        longer = [word for word in words if len(word) > 1]
        patterns += [one for one in spellings if re.search(to_regex(one), searched)] or longer
    spans = _spans(searched, patterns) or _spans(
        searched, (word for _, words in hits.highlights for word in words)
    )
    if not spans:
        return []
    return _traced_back(spans, original_offsets(text)[offsets_before_respelling(simplified)])


def _spans(text: str, patterns: Iterable[str]) -> list[Span]:
    by_length = sorted(set(patterns), key=len, reverse=True)
    regex = "|".join(map(to_regex, by_length)) or "(?!)"
    return [found.span() for found in re.finditer(regex, text)]


def _traced_back(spans: list[Span], origins: NDArray[np.intp]) -> list[Span]:
    """Map spans to the original text. One that ends inside ㈱, as 株 does, takes all of it."""
    offsets = origins.tolist()
    return [(offsets[start], max(offsets[stop], offsets[stop - 1] + 1)) for start, stop in spans]


def snippet(text: str, spans: list[Span], length: int) -> Span:
    """Choose the stretch with the most different matches, starting a little before the first."""
    starts = np.array([start for start, _ in spans], int)
    lead_in = length // 5
    stops = np.searchsorted(starts, starts + length - lead_in).tolist()
    variety = [
        len({text[start:stop] for start, stop in spans[first:last]})
        for first, last in enumerate(stops)
    ]
    start = max(int(starts[np.argmax(variety)]) - lead_in, 0) if spans else 0
    return start, min(start + length, len(text))
