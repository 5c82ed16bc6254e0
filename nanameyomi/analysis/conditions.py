"""Exact conditions, with which a link selects just the articles that a figure has counted.

A search is literal and a column filter may match part of a value, so neither would do.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot
from nanameyomi.storage.marks import Marks

Mask = NDArray[np.bool_]
ConditionKind = Literal["term", "value", "days", "search", "tag", "branch"]


class Condition(NamedTuple):
    """One test of an article, such as `Condition("value", "AP", "source")`."""

    kind: ConditionKind
    value: str  # a term, a column's value, two ISO days joined by "/", a query, a tag or a node
    key: str = ""  # a value's column; or a term's number, since two terms may be spelt alike
    is_negated: bool = False
    # How many of the scope's trees are fitted before it applies, so that it changes none of them.
    depth: int = 0

    def negated(self) -> "Condition":
        return self._replace(is_negated=not self.is_negated)


def meeting(snapshot: Snapshot, condition: Condition) -> Mask:
    """Find the rows that meet a condition. One on a tag is left to `meeting_tag`."""
    return _rows_with(snapshot, *condition[:3]) ^ condition.is_negated


def meeting_tag(marks: Marks, condition: Condition) -> Mask:
    """Find the rows that meet a condition on a tag. Tags change, so this is never cached."""
    return marks.picked(tag=condition.value) ^ condition.is_negated


def term_of(snapshot: Snapshot, condition: Condition) -> int | None:
    """Find a condition's term. A rebuild renumbers the terms, and then its spelling decides."""
    vocabulary, number = snapshot.vocabulary, condition.key
    is_known = number.isdecimal() and int(number) < len(vocabulary)
    if is_known and vocabulary[int(number)] == condition.value:
        return int(number)
    return snapshot.contents.vocabulary_edits.term(condition.value)


@cached_in_snapshot
def _rows_with(snapshot: Snapshot, kind: ConditionKind, value: str, key: str) -> Mask:
    contents = snapshot.contents
    mask = np.zeros_like(contents.is_present)
    if kind == "search":
        return contents.search(value).is_full
    if kind == "days":
        since, _, until = value.partition("/")
        return contents.facets.within(since, until)
    if kind == "branch" and int(value) < len(snapshot.tree):
        mask[snapshot.tree.rows(int(value))] = True
    elif kind == "value" and key in contents.facets.names:
        column = contents.facets.column(key)
        return column.matching(value) if value in column.values else mask
    elif kind == "term" and (term := term_of(snapshot, Condition(kind, value, key))) is not None:
        counts = snapshot.terms.counts
        entries = np.flatnonzero(counts.indices == term)
        mask[np.searchsorted(counts.indptr, entries, side="right") - 1] = True
    return mask
