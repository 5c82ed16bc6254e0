"""Orders the stories among some articles as a front page would, and describes them."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT
from language.strings import offsets_of
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot
from nanameyomi.analysis.stories.membership import (
    Numbers,
    in_same_stories,
    story_numbers,
    threads_of,
)
from nanameyomi.analysis.stories.titles import find_titles_and_words

# Importance is counted in reports. A rewrite, a further source and a further week in the news
# are each worth so many, and so is the square root of the later articles that return to a story.
_PER_REWRITE, _PER_SOURCE, _PER_WEEK, _PER_ROOT_OF_RETURNS = 0.25, 0.5, 0.5, 1.0
_RETURNS_BY_CHANCE = 3  # so many say only that a writer has a favourite subject
_STORIES_AT_ONCE = 2048


@dataclass(frozen=True)
class Story:
    """Describes one event with its follow-ups, as far as a selection has them."""

    number: int  # as in `story_numbers`
    rows: list[int]  # oldest first, and the undated last
    title_row: int  # the article whose headline stands for the story
    first: str | None  # ISO days
    last: str | None
    n_sources: int  # 0 if the articles name none
    words: list[str]  # those that tie its reports together; none for a single report
    importance: float


@dataclass(frozen=True)
class RankedStories:
    """Lists stories in order. The one at a place has `rows[offsets[place]:offsets[place + 1]]`."""

    numbers: Numbers
    offsets: Numbers
    rows: NDArray[np.int64]
    best_rows: NDArray[np.int64]  # of each story, the one that the selection ranks highest
    n_sources: Numbers
    importances: NDArray[np.float64]
    described: dict[int, Story] = field(default_factory=dict)  # by place, for those that were shown

    def __len__(self) -> int:
        return len(self.numbers)

    def rows_at(self, place: int) -> NDArray[np.int64]:
        return self.rows[self.offsets[place] : self.offsets[place + 1]]


def rank_stories(selection: Selection, node: int = ROOT) -> RankedStories:
    """Order the stories of a node's selected articles, by their best hits or by importance."""
    rows, edits = selection.ranked_rows(node), selection.marks.story_edits
    key = zlib.crc32(rows.tobytes()), len(rows), bool(selection.hits), edits
    if not (kept := _slot(selection.snapshot, key)):
        kept.append(_rank(selection, rows))
    return kept[0]


def describe_stories(
    selection: Selection, ranked: RankedStories, places: Iterable[int] | None = None
) -> Iterator[Story]:
    """Describe the stories at these places, or all. Under a search, the best hit is the title."""
    contents, wanted = selection.snapshot.contents, range(len(ranked)) if places is None else places
    wanted = [*wanted]
    for start in range(0, len(wanted), _STORIES_AT_ONCE):
        chunk = wanted[start : start + _STORIES_AT_ONCE]
        members = [ranked.rows_at(place) for place in chunk]
        titles, words = find_titles_and_words(contents, members)
        titles = ranked.best_rows[chunk].tolist() if selection.hits else titles
        days = np.datetime_as_string(contents.days[np.concatenate(members)]).tolist()
        spans = pairwise(offsets_of(np.array([*map(len, members)])).tolist())
        for place, rows, title, tying, span in zip(
            chunk, members, titles, words, spans, strict=True
        ):
            dated = [day for day in days[slice(*span)] if day != "NaT"] or [None]
            yield Story(
                number=int(ranked.numbers[place]),
                rows=rows.tolist(),
                title_row=title,
                first=dated[0],
                last=dated[-1],
                n_sources=int(ranked.n_sources[place]),
                words=tying,
                importance=float(ranked.importances[place]),
            )


def top_stories(selection: Selection, n: int, node: int = ROOT) -> list[Story]:
    """Describe the first `n` stories of a node's selected articles."""
    ranked = rank_stories(selection, node)
    return [*describe_stories(selection, ranked, range(min(n, len(ranked))))]


def timeline_rows(selection: Selection, row: int) -> NDArray[np.int64]:
    """List the whole story of an article, selected or not, oldest first and without rewrites."""
    contents = selection.snapshot.contents
    rows = np.flatnonzero(in_same_stories(contents, selection.marks, [row]) & contents.is_present)
    rows = rows[np.argsort(contents.days[rows], stable=True)]
    _, firsts = np.unique(threads_of(contents).originals[rows], return_index=True)
    return rows[np.sort(firsts)]


@cached_in_snapshot
def _slot(snapshot: Snapshot, key: object) -> list[RankedStories]:
    """Give the list that keeps the ranking with this key, so that a click need not rank again."""
    return []


def _rank(selection: Selection, rows: NDArray[np.int64]) -> RankedStories:
    contents = selection.snapshot.contents
    threads, every_number = threads_of(contents), story_numbers(contents, selection.marks)
    numbers, best, story, sizes = np.unique(
        every_number[rows], return_index=True, return_inverse=True, return_counts=True
    )

    def n_distinct(values: NDArray[np.integer], is_counted: NDArray[np.bool_]) -> Numbers:
        pairs = np.sort((story.astype(np.int64) << 32 | values & 2**32 - 1)[is_counted])
        return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 32, minlength=len(numbers))

    days = contents.days[rows]
    n_reports = n_distinct(threads.originals[rows].astype(np.int64), np.ones(len(rows), np.bool_))
    n_sources = n_distinct(threads.sources[rows].astype(np.int64), threads.sources[rows] >= 0)
    n_weeks = n_distinct(days.astype("datetime64[W]").astype(np.int64), ~np.isnat(days))
    returns = np.zeros(len(numbers))
    np.maximum.at(returns, story, threads.returns[rows].astype(np.float64))
    importances = (
        n_reports
        + _PER_REWRITE * (sizes - n_reports)
        + _PER_SOURCE * (n_sources - 1).clip(min=0)
        + _PER_WEEK * (n_weeks - 1).clip(min=0)
        + _PER_ROOT_OF_RETURNS * np.sqrt((returns - _RETURNS_BY_CHANCE).clip(min=0))
    )
    order = np.argsort(best) if selection.hits else np.lexsort((best, -importances))
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return RankedStories(
        numbers[order],
        offsets_of(sizes[order]),
        rows[np.lexsort((rows, days, places[story]))],
        rows[best[order]],
        n_sources[order],
        importances[order],
    )
