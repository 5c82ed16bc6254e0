"""Narrows a corpus to a search, a period or a batch, and gives the result a tree of its own."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.marks import Marks
from nanameyomi.corpus.misfits import find_misfits
from nanameyomi.search.ranking import Hits

Mask = NDArray[np.bool_]

BY_MARKS = ("unread", "starred", "picked")
BY_BATCH = ("new", "misfits")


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
    own: tuple[int, ...] = ()


@dataclass(frozen=True)
class Selection:
    corpus: Corpus  # under the stored tree, or the selection's own
    is_selected: Mask
    hits: Hits | None
    n_partial: int  # hits that are partial, and meet the rest of the scope
    own_path: tuple[tuple[Corpus, int], ...] = ()  # the nodes that were given a tree

    def ranked_rows(self, node: int, order: str = "") -> NDArray[np.int64]:
        """By relevance if there is a query and otherwise as they are typical, unless `newest`."""
        rows = self.corpus.ranked_rows(node)
        rows = rows[self.is_selected[rows]]
        if order == "newest":
            days = self.corpus.contents.facets.days[rows].astype(np.int64)  # the least if none
            return rows[np.lexsort((rows, days))[::-1]]
        return rows[np.argsort(-self.hits.scores[rows], stable=True)] if self.hits else rows


def select(corpus: Corpus, scope: Scope, marks: Marks) -> Selection:
    """Marks change with every article read, so they narrow an own tree and never shape it."""
    only = "" if scope.only in BY_MARKS else scope.only
    found = select_unmarked(corpus, replace(scope, only=only, tag=""))
    is_selected = found.is_selected
    if scope.only == "unread":
        is_selected = is_selected & ~marks.is_read
    if scope.only in ("starred", "picked") or scope.tag:
        is_selected = is_selected & marks.picked(starred=scope.only == "starred", tag=scope.tag)
    return replace(found, is_selected=is_selected)


@lru_cache(32)
def select_unmarked(corpus: Corpus, scope: Scope) -> Selection:
    if scope.own:
        return _grow(select_unmarked(corpus, replace(scope, own=scope.own[:-1])), scope.own[-1])
    contents = corpus.contents
    mask = contents.is_present
    if scope.since or scope.until or scope.where:
        facets = contents.facets
        mask = mask & facets.within(scope.since, scope.until) & facets.meeting(scope.where)
    if scope.only:
        mask = mask & (contents.is_new if scope.only == "new" else find_misfits(corpus).is_misfit)
    if not scope.query.strip():
        return Selection(corpus, mask, None, 0)
    hits = contents.search(scope.query)
    n_partial = int(np.count_nonzero(mask & hits.is_hit & ~hits.is_full))
    return Selection(
        corpus, mask & (hits.is_hit if scope.partial else hits.is_full), hits, n_partial
    )


def _grow(outer: Selection, node: int) -> Selection:
    corpus = outer.corpus
    node = node if node < len(corpus.tree) else ROOT
    rows = np.sort(corpus.tree.narrowed(outer.is_selected).rows(node))
    is_selected = np.zeros_like(outer.is_selected)
    is_selected[rows] = True
    grown = corpus.refit(corpus.entry.build.settings, rows)[0] if len(rows) else corpus
    return replace(
        outer, corpus=grown, is_selected=is_selected, own_path=(*outer.own_path, (corpus, node))
    )
