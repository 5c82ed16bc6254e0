"""Sorts the selected articles into groups: by branch, column, period, tag, search or word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nanameyomi.analysis.comparing.term_counts import presence
from nanameyomi.analysis.conditions import Condition, ConditionKind, meeting, meeting_tag
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.trends import MONDAY, Unit
from nanameyomi.errors import UserError

Rows = NDArray[np.int64]

# A *dimension* is what articles are grouped by: one of these names, or a column's with the prefix.
BRANCH, TAG, SEARCH, WORD = "branch", "tag", "search", "word"
UNITS: tuple[Unit, ...] = get_args(Unit)
COLUMN = "column:"
DIMENSIONS = (BRANCH, *UNITS, TAG, SEARCH, WORD)

# The finest unit of time is chosen that gives no more periods than this, of at least this size.
_MAX_PERIODS, _LEAST_TYPICAL_SIZE = 24, 30
_FEW_PERIODS = 5
_STRAY_SHARE = 0.02  # the smallest periods, up to this share of the articles, have no say


@dataclass(frozen=True)
class Grouping:
    """Groups of a population's articles. An article may be in none."""

    dimension: str
    labels: list[str]
    conditions: list[Condition]  # each selects its group from the population
    members: csr_array  # groups by the population's articles, with a 1 for each member

    @property
    def overlaps(self) -> bool:
        """Whether an article can be in several of the groups."""
        return self.dimension in (TAG, SEARCH, WORD)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.asarray(np.diff(self.members.indptr), np.int64)

    def mask(self, group: int) -> NDArray[np.bool_]:
        """Tell for each of the population's articles whether it is in a group."""
        is_member = np.zeros(self.members.shape[1], np.bool_)
        is_member[self.members.indices[slice(*self.members.indptr[group : group + 2])]] = True
        return is_member

    def find(self, label: str) -> int:
        """Give the number of the group with a label, and raise if it has no articles."""
        if label not in self.labels or not self.sizes[self.labels.index(label)]:
            raise UserError("empty_group", name=label)
        return self.labels.index(label)


class Population:
    """The articles that are compared: those of one node in a selection."""

    def __init__(self, selection: Selection, node: int, language: str = "en") -> None:
        self.selection, self.node, self.language = selection, node, language
        self.snapshot = selection.snapshot
        self.facets = self.snapshot.contents.facets
        self.rows: Rows = np.flatnonzero(selection.within(node).is_selected)
        self._groupings: dict[tuple[str, ...], Grouping] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def columns(self) -> list[str]:
        """List the columns whose values repeat enough to be worth offering, the source first."""
        return self.facets.kinds(max_values=len(self.facets.days))

    def term_condition(self, term: int) -> Condition:
        return Condition("term", self.snapshot.vocabulary[term], str(term))

    @cached_property
    def unit(self) -> Unit | None:
        """The unit of time that suits these articles best, or None if none has a date."""
        days, n_on_day = self._days[:2]
        if not len(days):
            return None
        chosen: Unit = "day"
        n_coarser = 0
        for unit in reversed(UNITS):
            periods = np.unique(_starts(days, unit), return_inverse=True)[1]
            sizes = np.sort(np.bincount(periods, n_on_day))
            sizes = sizes[np.cumsum(sizes) > _STRAY_SHARE * sizes.sum()]
            is_too_fine = len(sizes) > _MAX_PERIODS or np.median(sizes) < _LEAST_TYPICAL_SIZE
            # A few periods show no trend, so up to twice the usual number is taken instead.
            is_needed = n_coarser < 2 or (
                n_coarser < _FEW_PERIODS and len(sizes) <= 2 * _MAX_PERIODS
            )
            if is_too_fine and not is_needed:
                break
            chosen, n_coarser = unit, len(sizes)
        return chosen

    def grouped(self, dimension: str, typed: Sequence[str] = ()) -> Grouping:
        """Group the articles. `typed` has the searches or the words, if those are the dimension.

        Groups without articles are left out, unless they were typed.
        """
        if (key := (dimension, *typed)) not in self._groupings:
            self._groupings[key] = self._group(dimension, [*dict.fromkeys(typed)])
        return self._groupings[key]

    def _group(self, dimension: str, typed: list[str]) -> Grouping:
        if dimension == BRANCH:
            return self._by_branch()
        if dimension.startswith(COLUMN):
            return self._by_column(dimension.removeprefix(COLUMN))
        if dimension in UNITS:
            return self._by_period(dimension)
        if dimension == TAG:
            return self._by_tag()
        if not typed:
            raise UserError("needs_typed_words" if dimension == WORD else "needs_typed_searches")
        return self._by_word(typed) if dimension == WORD else self._by_search(typed)

    def _by_branch(self) -> Grouping:
        branches = self.selection.branches(self.node) or [self.node]
        codes = np.full(len(self.selection.is_selected), -1)
        for code, branch in enumerate(branches):
            codes[self.selection.tree.rows(branch)] = code
        labels = _numbered([self.snapshot.name(branch, self.language) for branch in branches])
        conditions = [Condition("branch", str(branch)) for branch in branches]
        return Grouping(BRANCH, labels, conditions, _members(codes[self.rows], len(labels)))

    def _by_column(self, name: str) -> Grouping:
        """Put the commonest values first, or the lowest if all are numbers, as ratings are."""
        column = self.facets.column(name)
        codes = column.codes[self.rows]
        sizes = np.bincount(codes + 1, minlength=1)[1:]
        order = np.argsort(-sizes, stable=True)[: np.count_nonzero(sizes)].tolist()
        if all(column.values[code].replace(".", "", 1).isdecimal() for code in order):
            order.sort(key=lambda code: float(column.values[code]))
        places = np.full(len(column.values) + 1, -1)  # the last is that of a blank
        places[order] = np.arange(len(order))
        labels = [column.values[code] for code in order]
        conditions = [Condition("value", label, name) for label in labels]
        return Grouping(COLUMN + name, labels, conditions, _members(places[codes], len(labels)))

    def _by_period(self, unit: Unit) -> Grouping:
        days, _, day_codes = self._days
        if not len(days):
            raise UserError("needs_dates")
        starts, periods = np.unique(_starts(days, unit), return_inverse=True)
        firsts = starts.astype("M8[D]")
        lasts = (starts + (7 if unit == "week" else 1)).astype("M8[D]") - 1
        spans = zip(firsts, lasts, strict=True)
        conditions = [Condition("days", f"{first}/{last}") for first, last in spans]
        members = _members(np.append(periods, -1)[day_codes], len(starts))
        return Grouping(unit, starts.astype(str).tolist(), conditions, members)

    @cached_property
    def _days(self) -> tuple[NDArray[np.datetime64], NDArray[np.intp], NDArray[np.intp]]:
        """The distinct days, their numbers of articles, and each article's day or -1."""
        days = self.facets.days[self.rows]
        is_dated, codes = ~np.isnat(days), np.full(len(days), -1)
        numbers = days[is_dated].astype(np.int64)
        first = numbers.min(initial=0)
        counts = np.bincount(numbers - first)  # which is quicker than sorting a million dates
        codes[is_dated] = (np.cumsum(counts > 0) - 1)[numbers - first]
        return (np.flatnonzero(counts) + first).astype("M8[D]"), counts[counts > 0], codes

    def _by_tag(self) -> Grouping:
        marks = self.selection.marks
        masks = {tag: meeting_tag(marks, Condition("tag", tag))[self.rows] for tag in marks.tags()}
        if not (masks := {tag: mask for tag, mask in masks.items() if mask.any()}):
            raise UserError("needs_tags")
        return _overlapping(TAG, "tag", masks)

    def _by_search(self, queries: list[str]) -> Grouping:
        hits = (meeting(self.snapshot, Condition("search", query))[self.rows] for query in queries)
        return _overlapping(SEARCH, "search", dict(zip(queries, hits, strict=True)))

    def _by_word(self, words: list[str]) -> Grouping:
        terms = []
        for word in words:
            if (term := self.snapshot.contents.vocabulary_edits.term(word)) is None:
                raise UserError("not_a_counted_word", word=word)
            terms.append(term)
        members = presence(self.snapshot, self.rows, terms).T.tocsr()
        return Grouping(WORD, words, [*map(self.term_condition, terms)], members)


def _starts(days: NDArray[np.datetime64], unit: Unit) -> NDArray[np.datetime64]:
    """Give each day's period, as a year, a month, or the day on which it starts."""
    if unit == "week":
        return days - (days - MONDAY) % np.timedelta64(7, "D")
    return days.astype({"day": "M8[D]", "month": "M8[M]", "year": "M8[Y]"}[unit])


def _members(codes: NDArray[np.integer], n_groups: int) -> csr_array:
    """Make the matrix of members from each article's group, which is -1 if it has none."""
    places = np.flatnonzero(codes >= 0)
    ones = np.ones(len(places), np.int32)
    return csr_array((ones, (codes[places], places)), shape=(n_groups, len(codes)))


def _overlapping(
    dimension: str, kind: ConditionKind, masks: dict[str, NDArray[np.bool_]]
) -> Grouping:
    members = csr_array(np.array([*masks.values()])).astype(np.int32)
    return Grouping(dimension, [*masks], [Condition(kind, label) for label in masks], members)


def _numbered(names: list[str]) -> list[str]:
    """Tell apart the branches to which an editor has given one name."""
    labels: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        labels[f"{name} ({place})" if name in labels else name] = None
    return [*labels]
