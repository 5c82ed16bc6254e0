"""Narrows a corpus to a search, a period or a batch, and gives the result a tree of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree
from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot
from nanameyomi.search.ranking import Hits
from nanameyomi.storage.marks import Marks

Mask = NDArray[np.bool_]

BY_MARKS = ("unread", "starred", "picked")
BY_BATCH = ("new", "misfits")
NEWEST = "newest"


@dataclass(frozen=True)
class Scope:
    query: str = ""
    partial: bool = False  # the query's partial hits too
    since: str = ""  # ISO days, both included
    until: str = ""
    where: tuple[tuple[str, str], ...] = ()  # a column and a value
    only: str = ""  # one of `BY_MARKS` or `BY_BATCH`
    tag: str = ""
    # A tree of its own for what is selected in this node, then for a node of that tree, and so on.
    refit_nodes: tuple[int, ...] = ()
    order: str = ""  # or `NEWEST`


@dataclass(frozen=True)
class Found:
    """What a scope selects before marks have their say."""

    snapshot: Snapshot  # under the stored tree, or its own
    is_covered: Mask
    hits: Hits | None
    n_partial: int  # hits that are partial, and meet the rest of the scope
    refit_path: tuple[tuple[Snapshot, int], ...]  # the nodes that were given a tree


@dataclass(frozen=True)
class Selection(Found):
    scope: Scope
    marks: Marks
    is_selected: Mask
    _ranked: dict[int, NDArray[np.int64]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def tree(self) -> Tree:
        return self.snapshot.tree.narrowed(self.is_selected)

    def branches(self, node: int) -> list[int]:
        """List those branches of a node that hold a selected article."""
        branches = self.tree.branches(node)
        span = slice(branches.start, branches.stop)
        return [*compress(branches, (self.tree.stop[span] > self.tree.start[span]).tolist())]

    def within(self, node: int) -> Self:
        is_inside = np.zeros_like(self.is_selected)
        is_inside[self.snapshot.tree.rows(node)] = True
        return replace(
            self, is_covered=self.is_covered & is_inside, is_selected=self.is_selected & is_inside
        )

    def ranked_rows(self, node: int) -> NDArray[np.int64]:
        if node not in self._ranked:
            self._ranked[node] = self._rank_rows(node)
        return self._ranked[node]

    def _rank_rows(self, node: int) -> NDArray[np.int64]:
        """By relevance if there is a query and otherwise as they are typical, unless by date."""
        rows = self.snapshot.ranked_rows(node)
        rows = rows[self.is_selected[rows]]
        if self.scope.order == NEWEST:
            days = self.snapshot.contents.facets.days[rows].astype(np.int64)  # the least if none
            return rows[np.lexsort((rows, days))[::-1]]
        return rows[np.argsort(-self.hits.scores[rows], stable=True)] if self.hits else rows


def select(snapshot: Snapshot, scope: Scope, marks: Marks, kept: Iterable[int] = ()) -> Selection:
    """Marks change with every article read, so they narrow an own tree and never shape it.

    No mark drops one of the `kept` rows.
    """
    marks = marks.following(snapshot.contents.corrections)
    only = "" if scope.only in BY_MARKS else scope.only
    found = find(snapshot, replace(scope, only=only, tag="", order=""))
    is_wanted = ~marks.is_read if scope.only == "unread" else np.ones_like(marks.is_read)
    if scope.only in ("starred", "picked") or scope.tag:
        is_wanted &= marks.picked(starred=scope.only == "starred", tag=scope.tag)
    is_wanted[list(kept)] = True
    return Selection(
        **vars(found), scope=scope, marks=marks, is_selected=found.is_covered & is_wanted
    )


@cached_in_snapshot
def find(snapshot: Snapshot, scope: Scope) -> Found:
    if scope.refit_nodes:
        return _grow(
            find(snapshot, replace(scope, refit_nodes=scope.refit_nodes[:-1])),
            scope.refit_nodes[-1],
        )
    contents = snapshot.contents
    mask = contents.is_present
    if scope.since or scope.until or scope.where:
        facets = contents.facets
        mask = mask & facets.within(scope.since, scope.until) & facets.meeting(scope.where)
    if scope.only:
        mask = mask & (contents.is_new if scope.only == "new" else find_misfits(snapshot).is_misfit)
    if not scope.query.strip():
        return Found(snapshot, mask, None, 0, ())
    hits = _search(snapshot, scope.query)
    n_partial = int(np.count_nonzero(mask & hits.is_hit & ~hits.is_full))
    return Found(
        snapshot, mask & (hits.is_hit if scope.partial else hits.is_full), hits, n_partial, ()
    )


def count_values(selection: Selection, column: str) -> list[tuple[str, int]]:
    """Each value of a column, with the articles that choosing it would select, the most first.

    The choice would replace the column's own condition, and end an own tree.
    """
    snapshot = selection.refit_path[0][0] if selection.refit_path else selection.snapshot
    others = tuple(condition for condition in selection.scope.where if condition[0] != column)
    without = select(
        snapshot, replace(selection.scope, where=others, refit_nodes=()), selection.marks
    )
    make_up = snapshot.contents.facets.column(column).make_up
    counts = dict(make_up(np.flatnonzero(without.is_selected)))
    every = make_up(np.flatnonzero(snapshot.contents.is_present))
    return [*counts.items(), *((value, 0) for value, _ in every if value not in counts)]


@cached_in_snapshot
def _search(snapshot: Snapshot, query: str) -> Hits:
    """Scopes that differ only in their filters share it."""
    return snapshot.contents.search(query)


def _grow(outer: Found, node: int) -> Found:
    snapshot = outer.snapshot
    node = node if node < len(snapshot.tree) else ROOT
    rows = np.sort(snapshot.tree.narrowed(outer.is_covered).rows(node))
    is_covered = np.zeros_like(outer.is_covered)
    is_covered[rows] = True
    grown = snapshot.refit(snapshot.entry.build.settings, rows)[0] if len(rows) else snapshot
    return replace(
        outer,
        snapshot=grown,
        is_covered=is_covered,
        refit_path=(*outer.refit_path, (snapshot, node)),
    )
