"""Sets a branch's recent articles against its earlier ones, to find its rising keywords."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.selection import BY_BATCH, Selection, select
from nanameyomi.analysis.trends import recent_start, timeline

N_RISING = 10
_MAX_EARLIER = 50_000  # more are sampled, since a million would take seconds at every click


class Periods(NamedTuple):
    """The rows of two sets of articles whose keywords are to be compared."""

    now: NDArray[np.int64]
    before: NDArray[np.int64]
    since: str | None  # the first day of `now`, or None if `now` is a batch


def rows_of_any_day(selection: Selection, node: int) -> NDArray[np.int64]:
    """Give the rows that a node would have if the selection were not limited to a period.

    A tree that was built for the selection holds no other days, so its node stays as it is.
    """
    scope = selection.scope
    if (scope.since or scope.until) and not scope.refit_nodes:
        selection = select(selection.snapshot, replace(scope, since="", until=""), selection.marks)
    return selection.tree.rows(node)


def split_periods(selection: Selection, node: int, any_day: NDArray[np.int64]) -> Periods | None:
    """Take the chosen period as "now", or else the chosen batch, or else the node's last days.

    `any_day` is the node's `rows_of_any_day`. The result is None if days are needed and no article
    has one.
    """
    scope, contents = selection.scope, selection.snapshot.contents
    rows, days = selection.tree.rows(node), contents.facets.days
    if scope.only in BY_BATCH and not (scope.refit_nodes or scope.since):
        every = select(selection.snapshot, replace(scope, only=""), selection.marks).tree.rows(node)
        now, before, since = rows, np.setdiff1d(every[~contents.is_new[every]], rows), None
    elif line := timeline(days[rows]):
        first = (
            np.datetime64(scope.since)
            if scope.since and not scope.refit_nodes
            else recent_start(line)
        )
        now, before, since = rows[days[rows] >= first], any_day[days[any_day] < first], str(first)
    else:
        return None
    return Periods(now, before[:: 1 + len(before) // _MAX_EARLIER], since)
