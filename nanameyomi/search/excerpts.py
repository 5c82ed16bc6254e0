"""Where a query's strings stand in a text as it was given: highlights, snippets and contexts."""

import re
from collections.abc import Iterable

import numpy as np

from language.normalize import fold, original_offsets
from nanameyomi.search.ranking import Hits
from nanameyomi.search.substrings import simplify

Span = tuple[int, int]


def find_spans(text: str, strings: Iterable[str]) -> list[Span]:
    """In order, and the longest where simplified strings overlap."""
    pattern = "|".join(map(re.escape, sorted(set(strings), key=len, reverse=True)))
    spans = [found.span() for found in re.finditer(pattern or "(?!)", simplify(fold(text)))]
    if not spans:
        return []
    # A span that ends inside an expanded character, as 株 does in ㈱, takes all of it.
    offsets = original_offsets(text).tolist()
    return [(offsets[start], max(offsets[stop], offsets[stop - 1] + 1)) for start, stop in spans]


def hit_spans(text: str, hits: Hits) -> list[Span]:
    """The query's pieces. Where one does not stand whole, its words."""
    simplified = simplify(fold(text))
    strings: list[str] = []
    for spellings, words in hits.highlights:
        # Single characters would speckle the text.
        longer = [word for word in words if len(word) > 1]
        strings += [own for own in spellings if own in simplified] or longer
    return find_spans(text, strings) or find_spans(
        text, (word for _, own in hits.highlights for word in own)
    )


def snippet(text: str, spans: list[Span], length: int) -> Span:
    """The stretch with the most different matches, starting a little before the first of them."""
    starts = np.array([start for start, _ in spans], int)
    lead_in = length // 5
    stops = np.searchsorted(starts, starts + length - lead_in).tolist()
    variety = [
        len({text[start:stop] for start, stop in spans[first:last]})
        for first, last in enumerate(stops)
    ]
    start = max(int(starts[np.argmax(variety)]) - lead_in, 0) if spans else 0
    return start, min(start + length, len(text))
