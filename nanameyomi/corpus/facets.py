"""Every article's date and columns as arrays, to filter and count by."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from language.normalize import fold
from nanameyomi.ingest import DATE_AS_WRITTEN, as_text, find_field

Mask = NDArray[np.bool_]

ID_COLUMN = "id"
_MAX_KINDS = 300  # values that a column may have, to be worth counting by


@dataclass(frozen=True)
class Column:
    values: list[str]
    codes: NDArray[np.int32]  # by row; -1 where it is empty

    def matching(self, wanted: str) -> Mask:
        """The rows with this very value or, if none has it, with a value that contains it."""
        if wanted in self.values:
            return np.asarray(self.codes == self.values.index(wanted))
        part = fold(wanted).casefold().strip()
        contains = [part in fold(value).casefold() for value in self.values]
        return np.array([*contains, False])[self.codes]

    def make_up(self, rows: NDArray[np.int64]) -> list[tuple[str, int]]:
        """The values that these rows have, the commonest first."""
        counts = np.bincount(self.codes[rows] + 1, minlength=1)[1:]
        order = np.argsort(-counts, stable=True)[: np.count_nonzero(counts)]
        return [(self.values[code], int(counts[code])) for code in order]


class Facets:
    def __init__(self, particulars: Iterable[tuple[str, str | None, dict[str, Any]]]) -> None:
        """Each article's id, date and fields."""
        dates: list[str] = []
        cells: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for row, (id_, date, fields) in enumerate(particulars):
            dates.append(date or "NaT")
            for name, value in (fields | {ID_COLUMN: id_}).items():
                cells[name][row] = as_text(value).strip()
        cells.pop(DATE_AS_WRITTEN, None)
        self.days = np.array(dates, "datetime64[D]")
        self.columns = {name: _encode(own, len(dates)) for name, own in cells.items()}

    def within(self, since: str, until: str) -> Mask:
        """Both ISO days are included. With neither, so are the articles without a date."""
        mask = np.ones(len(self.days), np.bool_)
        if since:
            mask &= self.days >= np.datetime64(since)
        if until:
            mask &= self.days <= np.datetime64(until)
        return mask

    def meeting(self, conditions: Iterable[tuple[str, str]]) -> Mask:
        """Any of the values that are given for a column, and that for every column."""
        by_column: defaultdict[str, Mask] = defaultdict(lambda: np.zeros(len(self.days), np.bool_))
        for name, value in conditions:
            by_column[name] |= self.columns[name].matching(value) if name in self.columns else False
        return reduce(np.logical_and, by_column.values(), np.ones(len(self.days), np.bool_))

    def kinds(self) -> list[str]:
        """The columns that sort articles into a few kinds, the source first."""
        names = [
            name
            for name, column in self.columns.items()
            if len(column.values) <= min(_MAX_KINDS, int((column.codes >= 0).sum()) // 2)
        ]
        source = find_field("source", self.columns)
        return list(dict.fromkeys([source, *names] if source else names))


def _encode(cells: dict[int, str], n_rows: int) -> Column:
    code_of = {value: code for code, value in enumerate(dict.fromkeys(cells.values()))}
    codes = np.full(n_rows, -1, np.int32)
    codes[list(cells)] = [code_of[value] for value in cells.values()]
    return Column(list(code_of), codes)
