"""Holds every article's date and columns as arrays, to filter and count by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nanameyomi.ingest import DATE_AS_WRITTEN, as_text, find_field
from nanameyomi.search.containing import contains
from nanameyomi.storage import database

Mask = NDArray[np.bool_]

ID_COLUMN = "id"
_MAX_KINDS = 300  # values that a column may have, to be worth counting by


@dataclass(frozen=True)
class Column:
    """One column of the articles: its distinct values, and which of them each row has."""

    values: list[str]
    codes: NDArray[np.int32]  # by row; -1 where it is empty

    def matching(self, wanted: str) -> Mask:
        """Find the rows with this very value or, if none has it, with a value that contains it."""
        if wanted in self.values:
            return np.asarray(self.codes == self.values.index(wanted))
        return np.append(contains(self.values, wanted), False)[self.codes]

    def make_up(self, rows: NDArray[np.int64]) -> list[tuple[str, int]]:
        """List the values that these rows have, each with its count, the commonest first."""
        counts = np.bincount(self.codes[rows] + 1, minlength=1)[1:]
        order = np.argsort(-counts, stable=True)[: np.count_nonzero(counts)]
        return [(self.values[code], int(counts[code])) for code in order]


class Facets:
    """The articles' dates and columns. Values take a pass through the articles, so they wait."""

    def __init__(self, folder: Path, days: NDArray[np.datetime64]) -> None:
        self._folder, self.days = folder, days
        with database.connect(folder) as stored:
            self.names = [
                *(name for name in stored.articles.column_names() if name != DATE_AS_WRITTEN),
                ID_COLUMN,
            ]

    def column(self, name: str) -> Column:
        return self._ids if name == ID_COLUMN else self._fields[name]

    @cached_property
    def _ids(self) -> Column:
        with database.connect(self._folder) as stored:
            return _encode(stored.articles.ids()[: len(self.days)])

    @cached_property
    def _fields(self) -> dict[str, Column]:
        with database.connect(self._folder) as stored:
            rows = stored.articles.fields(len(self.days))
        return {name: _encode([row.get(name) for row in rows]) for name in self.names[:-1]}

    def within(self, since: str, until: str) -> Mask:
        """Find the rows between two ISO days, both included. Either day drops undated articles."""
        mask = np.ones(len(self.days), np.bool_)
        if since:
            mask &= self.days >= np.datetime64(since)
        if until:
            mask &= self.days <= np.datetime64(until)
        return mask

    def meeting(self, conditions: Iterable[tuple[str, str]]) -> Mask:
        """Find the rows that have, in every column named, one of the values given for it."""
        by_column: defaultdict[str, Mask] = defaultdict(lambda: np.zeros(len(self.days), np.bool_))
        for name, value in conditions:
            by_column[name] |= self.column(name).matching(value) if name in self.names else False
        return reduce(np.logical_and, by_column.values(), np.ones(len(self.days), np.bool_))

    def kinds(self, max_values: int = _MAX_KINDS) -> list[str]:
        """List the columns that sort the articles into a few kinds, with the source first."""
        names = [
            name
            for name, column in self._fields.items()
            if len(column.values) <= min(max_values, int((column.codes >= 0).sum()) // 2)
        ]
        source = find_field("source", self.names)
        return list(dict.fromkeys([source, *names] if source else names))


def _encode(cells: Sequence[Any]) -> Column:
    texts = [cell.strip() if type(cell) is str else as_text(cell) for cell in cells]
    values = [*filter(None, dict.fromkeys(texts))]
    code_of = {"": -1} | {value: code for code, value in enumerate(values)}
    return Column(values, np.fromiter(map(code_of.get, texts), np.int32, len(texts)))
