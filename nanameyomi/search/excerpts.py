"""Where a query's strings stand in a text as it was given: highlights, snippets and contexts."""

import re
from collections.abc import Iterable
from itertools import compress

import numpy as np

from language.normalize import fold, original_offsets
from language.strings import to_code_points
from nanameyomi.search.ranking import Hits
from nanameyomi.search.substrings import is_word_edge, simplify

Span = tuple[int, int]


def find_spans(text: str, strings: Iterable[str], *, whole: bool = False) -> list[Span]:
    """In order, and the longest where simplified strings overlap. `whole` is as for `Texts`."""
    simplified, by_length = simplify(fold(text)), sorted(set(strings), key=len, reverse=True)
    pattern = "|".join(map(re.escape, by_length)).replace(r"\ ", " +")
    spans = [found.span() for found in re.finditer(pattern or "(?!)", simplified)]
    if whole and spans:
        are_whole = is_word_edge(to_code_points(simplified), np.array(spans)).all(axis=1)
        spans = [*compress(spans, np.ravel(are_whole))]
    if not spans:
        return []
    # A span that ends inside an expanded character, as 株 does in ㈱, takes all of it.
    offsets = original_offsets(text).tolist()
    return [(offsets[start], max(offsets[stop], offsets[stop - 1] + 1)) for start, stop in spans]


def hit_spans(text: str, hits: Hits) -> list[Span]:
    """The query's pieces. Where one does not stand whole, its words."""
    simplified = " ".join(simplify(fold(text)).split())
    strings: list[str] = []
    for spellings, words in hits.highlights:
        # Single characters would speckle the text.
        longer = [word for word in words if len(word) > 1]
        strings += [spelling for spelling in spellings if spelling in simplified] or longer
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
