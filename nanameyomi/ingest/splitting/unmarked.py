"""Looks for articles in a text that repeats no form, by its layout and by its changes of words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from nanameyomi.ingest.lines import Line, joined
from nanameyomi.ingest.splitting.marks import BLANK_LINE, EACH_LINE, HEADLINE, PAGE, places_of

# Pairs of kanji, and words in katakana or Latin letters, are enough to show a change of subject.
_WORD = re.compile("[一-龥]{2}|[ァ-ー]{3,}|[A-Za-z]{5,}")
_MIN_PARTS = {PAGE: 2, HEADLINE: 3, BLANK_LINE: 10, EACH_LINE: 10}
_N_PARTS_COMPARED, _N_CHARACTERS_COMPARED = 40, 600
_MIN_WHOLE_SHARE = 0.8  # of the parts; the others may be too short to be articles
_MIN_PART_SIZE = 150  # bytes
_MIN_HEADLINE_SIZE = 21  # bytes
_SUBHEADING = re.compile(r"\s*(?:[■□◆◇●○▼▽★☆・—―─]|\d+[.．、）)]|第.{1,3}[章節位])")
_MIN_SHARED_WORDS = 5  # with fewer, it may be chance that parts have none in common
_MAX_SHARED_RATIO = 0.15  # of the words that neighbours share, to those that a part's halves do


def parts_at(lines: Sequence[Line], places: list[int]) -> list[Sequence[Line]]:
    return [lines[start:stop] for start, stop in pairwise(sorted({0, *places, len(lines)}))]


def is_headed(part: Sequence[Line]) -> bool:
    return not part[0].is_prose and any(line.is_prose for line in part)


def has_article_a_page(lines: Sequence[Line]) -> bool:
    """Tell whether form feeds part articles. Printed pages repeat a head, or end anywhere."""
    pages = parts_at(lines, places_of(PAGE, lines, {}))
    heads = {re.sub(r"\d", "", page[0].text) for page in pages}
    return len(heads) == len(pages) > 2 and all(
        is_headed(page) and page[-1].text.endswith((*"。.」）", '."', ".”")) for page in pages
    )


def likely_mark(lines: Sequence[Line]) -> tuple[str, int] | None:
    """Give a mark of layout at which the subject changes each time, and how often it comes."""
    for mark, n_needed in _MIN_PARTS.items():
        if len(lines) < n_needed or len(places := places_of(mark, lines, {})) < n_needed:
            continue
        parts = parts_at(lines, places)[:_N_PARTS_COMPARED]
        is_whole = _is_headed_story if mark == HEADLINE else _is_story
        are_whole = sum(map(is_whole, parts)) >= _MIN_WHOLE_SHARE * len(parts)
        if are_whole and _are_unrelated([*map(joined, parts)]):
            return mark, len(places)
    return None


def _is_story(part: Sequence[Line]) -> bool:
    return sum(line.size for line in part if line.is_prose) >= _MIN_PART_SIZE


def _is_headed_story(part: Sequence[Line]) -> bool:
    """Tell a headline, which states news, from a subheading, which is short or has a bullet."""
    head = part[0]
    if head.size < _MIN_HEADLINE_SIZE or _SUBHEADING.match(head.text) or not _is_story(part):
        return False
    text = joined(part[1:]).lower()
    return any(word in text for word in _WORD.findall(head.text.lower()))


def _are_unrelated(texts: list[str]) -> bool:
    """Tell whether words recur within each text, and seldom from one to the next."""
    openings = (text[:_N_CHARACTERS_COMPARED] for text in texts)
    halves = [
        ({*_WORD.findall(text[: len(text) // 2])}, {*_WORD.findall(text[len(text) // 2 :])})
        for text in openings
    ]
    within = sum(len(first & second) for first, second in halves)
    across = sum(
        len(one & other) for before, after in pairwise(halves) for one in before for other in after
    )
    n_pairs = 4 * (len(halves) - 1)
    return within >= max(
        _MIN_SHARED_WORDS, len(texts)
    ) and across / n_pairs < _MAX_SHARED_RATIO * within / len(halves)
