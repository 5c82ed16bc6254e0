"""Narrows a corpus to a search, a period or a batch, and gives the result a tree of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree
from nanameyomi.analysis.conditions import Condition, meeting, meeting_tag
from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot
from nanameyomi.analysis.stories.membership import in_same_stories
from nanameyomi.search.ranking import Hits
from nanameyomi.storage.marks import Marks

Mask = NDArray[np.bool_]

BY_MARKS = ("unread", "starred", "picked", "followed")
BY_BATCH = ("new", "misfits")
# The orders of a flat list of articles. With none of them, Skim lists stories.
RANKED, NEWEST, OLDEST = ORDERS = ("ranked", "newest", "oldest")


@dataclass(frozen=True)
class Scope:
    """What a reader has narrowed a corpus to: a search, filters and an order."""

    query: str = ""
    partial: bool = False  # the query's partial hits too
    since: str = ""  # ISO days, both included
    until: str = ""
    where: tuple[tuple[str, str], ...] = ()  # a column and a value
    only: str = ""  # one of `BY_MARKS` or `BY_BATCH`
    tag: str = ""
    # What is selected in the first of these nodes gets a tree of its own, then what is in the
    # second node, which is one of that tree, and so on. The URL calls this `own`.
    refit_nodes: tuple[int, ...] = ()
    order: str = ""  # or one of `ORDERS`
    exact: tuple[Condition, ...] = ()  # which the links of the Compare page add

    def __post_init__(self) -> None:
        """Drop the conditions on the branches of trees that have gone, and keep the others."""
        depth = len(self.refit_nodes)
        exact = tuple(
            condition._replace(depth=min(condition.depth, depth))
            for condition in self.exact
            if condition.kind != "branch" or condition.depth <= depth
        )
        object.__setattr__(self, "exact", exact)

    @property
    def has_only_picks(self) -> bool:
        """Whether a star, a tag or a note is all that narrows the corpus before any refitting."""
        is_by_pick = self.only in ("starred", "picked") or bool(self.tag)
        is_filtered = self.query or self.since or self.until or self.where or self.only in BY_BATCH
        is_filtered = is_filtered or any(condition.depth == 0 for condition in self.exact)
        return is_by_pick and not is_filtered and self.refit_nodes[:1] in ((), (ROOT,))


@dataclass(frozen=True)
class ScopeMatch:
    """The articles that a scope selects before marks are considered, which can be cached."""

    snapshot: Snapshot  # with the stored tree, or with the one that was fitted to these articles
    is_covered: Mask
    hits: Hits | None
    n_partial: int  # hits that are partial, and meet the rest of the scope
    refit_path: tuple[tuple[Snapshot, int], ...]  # the nodes that were given a tree


@dataclass(frozen=True)
class Selection(ScopeMatch):
    """The articles that a scope selects, which every pane, export and command reads."""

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
        """Narrow the selection to the articles of one node."""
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
        """Order a node's rows by date if asked, else by a query's scores, else by typicality."""
        rows = self.snapshot.ranked_rows(node)
        rows = rows[self.is_selected[rows]]
        if self.scope.order == NEWEST:
            days = self.snapshot.contents.facets.days[rows].astype(np.int64)  # undated is least
            return rows[np.lexsort((rows, days))[::-1]]
        if self.scope.order == OLDEST:
            return rows[np.lexsort((rows, self.snapshot.contents.days[rows]))]
        return rows[np.argsort(-self.hits.scores[rows], stable=True)] if self.hits else rows


def select(snapshot: Snapshot, scope: Scope, marks: Marks, kept: Iterable[int] = ()) -> Selection:
    """Narrow a snapshot to a scope. No mark drops one of the `kept` rows.

    Marks change with every article that is read, so they only narrow a refitted tree, and never
    change its shape. The exception is a scope of nothing but picks, whose tree is fitted to them.
    """
    marks, kept = marks.following(snapshot.contents.corrections), list(kept)
    only = "" if scope.only in BY_MARKS else scope.only
    is_wanted = ~marks.is_read if scope.only == "unread" else np.ones_like(marks.is_read)
    fitted_rows = None
    if scope.only in ("starred", "picked") or scope.tag:
        is_picked = marks.picked(starred=scope.only == "starred", tag=scope.tag)
        is_wanted &= is_picked
        if scope.refit_nodes and scope.has_only_picks:
            fitted_rows = frozenset([*np.flatnonzero(is_picked).tolist(), *kept])
    if scope.only == "followed":
        is_wanted &= in_same_stories(snapshot.contents, marks, marks.followed)
    for condition in scope.exact:
        if condition.kind == "tag":
            is_wanted &= meeting_tag(marks, condition)
    is_wanted[kept] = True
    if scope.only == "unread" and not scope.order:
        # Reading an article reads its rewrites, without which its story would drop down the list.
        groups = snapshot.contents.rewrite_groups
        is_wanted |= np.isin(groups, groups[kept])
    found = find(snapshot, replace(scope, only=only, tag="", order=""), fitted_rows)
    return Selection(
        **vars(found), scope=scope, marks=marks, is_selected=found.is_covered & is_wanted
    )


@cached_in_snapshot
def find(snapshot: Snapshot, scope: Scope, rows: frozenset[int] | None = None) -> ScopeMatch:
    """Apply a scope's search and filters to all rows or to some, and fit the trees it asks for."""
    depth = len(scope.refit_nodes)
    if last := [condition for condition in scope.exact if condition.depth == depth]:
        earlier = tuple(condition for condition in scope.exact if condition not in last)
        return _narrow(find(snapshot, replace(scope, exact=earlier), rows), last)
    if scope.refit_nodes:
        return _refit(
            find(snapshot, replace(scope, refit_nodes=scope.refit_nodes[:-1]), rows),
            scope.refit_nodes[-1],
        )
    contents = snapshot.contents
    mask = contents.is_present
    if rows is not None:
        mask = mask & np.isin(np.arange(len(mask)), [*rows])
    if scope.since or scope.until or scope.where:
        facets = contents.facets
        mask = mask & facets.within(scope.since, scope.until) & facets.meeting(scope.where)
    if scope.only:
        mask = mask & (contents.is_new if scope.only == "new" else find_misfits(snapshot).is_misfit)
    if not scope.query.strip():
        return ScopeMatch(snapshot, mask, None, 0, ())
    hits = _search(snapshot, scope.query)
    n_partial = int(np.count_nonzero(mask & hits.is_hit & ~hits.is_full))
    return ScopeMatch(
        snapshot, mask & (hits.is_hit if scope.partial else hits.is_full), hits, n_partial, ()
    )


def count_values(selection: Selection, column: str) -> list[tuple[str, int]]:
    """List a column's values, each with how many articles choosing it would select, most first.

    Choosing a value would replace the condition on that column. Of any refitted trees, only the
    branch of the stored tree that the first was fitted to would still narrow the articles.
    """
    snapshot, node = selection.refit_path[0] if selection.refit_path else (selection.snapshot, ROOT)
    others = tuple(condition for condition in selection.scope.where if condition[0] != column)
    without = select(
        snapshot, replace(selection.scope, where=others, refit_nodes=()), selection.marks
    )
    make_up = snapshot.contents.facets.column(column).make_up
    counts = dict(make_up(without.tree.rows(node)))
    every = make_up(np.flatnonzero(snapshot.contents.is_present))
    return [*counts.items(), *((value, 0) for value, _ in every if value not in counts)]


@cached_in_snapshot
def _search(snapshot: Snapshot, query: str) -> Hits:
    """Answer a query once for all the scopes that differ only in their filters."""
    return snapshot.contents.search(query)


def _narrow(match: ScopeMatch, conditions: list[Condition]) -> ScopeMatch:
    """Apply exact conditions. Those on tags are left to `select`, like all marks."""
    is_covered = match.is_covered
    for condition in conditions:
        if condition.kind != "tag":
            is_covered = is_covered & meeting(match.snapshot, condition)
    return replace(match, is_covered=is_covered)


def _refit(outer: ScopeMatch, node: int) -> ScopeMatch:
    """Fit a tree to the matching articles of one node."""
    snapshot = outer.snapshot
    node = node if node < len(snapshot.tree) else ROOT
    rows = np.sort(snapshot.tree.narrowed(outer.is_covered).rows(node))
    is_covered = np.zeros_like(outer.is_covered)
    is_covered[rows] = True
    is_part = 0 < len(rows) < snapshot.tree.size(ROOT)
    refitted = snapshot.refit(snapshot.entry.build.settings, rows)[0] if is_part else snapshot
    return replace(
        outer,
        snapshot=refitted,
        is_covered=is_covered,
        refit_path=(*outer.refit_path, (snapshot, node)),
    )
