"""Rows with named columns, which every kind of file is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.dates import parse_date
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.messages import Message

HEAD_ROWS = 30  # in which the header is looked for
_DOCUMENT_COLUMNS = ("id", "title", "text", "date")

Record = tuple[int, list[str]]  # where a row starts, and its cells
NumberedRow = tuple[int, dict[str, Any]]  # the same, by column


@dataclass
class Table:
    file: str
    unit: str = "line"  # that its rows are found by: line, row, item, or file if it is one
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # of each row, in that unit
    later: Iterable[NumberedRow] = ()  # a long file's other rows, not yet read
    has_fixed_roles: bool = False  # its format says which column is which
    is_aside: bool = False  # a sheet that is read only if it is asked for

    @property
    def layout(self) -> str:
        """The same for tables that have the same columns, and that one choice of roles can serve.

        An aside sheet is taken or left by itself, and a document's roles are not for choosing.
        """
        return "\n".join([self.file] * self.is_aside + [""] * self.has_fixed_roles + self.columns)

    def place(self, number: int) -> Message:
        return Message(f"place_{self.unit}", {"file": self.file, "number": number})

    def add(self, number: int, row: dict[str, Any]) -> None:
        self.rows.append(row)
        self.numbers.append(number)

    def take(self, entries: Iterable[NumberedRow], n_first: int | None) -> None:
        """Adds so many rows now, or all, and leaves the others for `later`."""
        self.later = iter(entries)
        for entry in islice(self.later, n_first):
            self.add(*entry)

    def entries(self) -> Iterator[NumberedRow]:
        """All rows with their numbers. It can be done once."""
        return chain(zip(self.numbers, self.rows, strict=True), self.later)


def n_first_rows(source: Source) -> int | None:
    """About as many as its start holds, or None if that is all of it."""
    return None if source.rest is None else max(source.data.count(b"\n"), HEAD_ROWS)


def documents(file: str, unit: str = "item") -> Table:
    """A table for articles whose parts the format names. A row may have further fields."""
    return Table(file, unit, [*_DOCUMENT_COLUMNS], has_fixed_roles=True)


def document(file: str, **parts: str) -> Table:
    """A file that is one article. Its name is the id, unless it has one."""
    table = documents(file, "file")
    table.add(1, {"id": file} | parts)
    return table


def from_grid(
    table: Table, records: Iterable[Record], receipt: Receipt, n_first: int | None = None
) -> Table:
    """Fills the table from the rows that hold anything."""
    records = iter(records)
    if not (first := [*islice(records, n_first)]):
        return table
    header = find_header([cells for _, cells in first[:HEAD_ROWS]])
    if header is None:
        names, body = [""] * max(len(cells) for _, cells in first), first
    else:
        names, body = first[header][1], first[header + 1 :]
        for number, _ in first[:header]:
            receipt.note("above_header", place=table.place(number))
    columns: dict[str, None] = {}
    for place, written in enumerate(names, 1):
        name = written.strip() or f"#{place}"
        columns[f"{name} #{place}" if name in columns else name] = None

    def entries() -> Iterator[NumberedRow]:
        for number, cells in chain(body, records):
            if any(cell.strip() for cell in cells[len(names) :]):
                sizes = {"n_cells": len(cells), "n_columns": len(names)}
                receipt.skip("too_many_cells", place=table.place(number), **sizes)
            elif cells != names:  # files joined end to end repeat their header
                yield number, {name: own for name, own in zip(columns, cells, strict=False) if own}

    table.take(entries(), None if n_first is None else len(body))
    # A column with neither name nor content is a spreadsheet's margin.
    filled = {name for row in table.rows for name, own in row.items() if own.strip()}
    named = zip(columns, names, strict=True)
    table.columns = [name for name, written in named if written.strip() or name in filled]
    return table


def find_header(rows: list[list[str]]) -> int | None:
    """The row that names the columns, below any title. None if the table starts with articles."""
    n_filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    # A title's line may name things too (件名, 作成日), but it has their values beside them.
    merit = [count_roles(row) - 1.5 * _has_values(row) for row in rows]
    named = merit.index(max(merit))
    if merit[named + 1 : named + 2] == [merit[named]] and merit[named] > 0:
        named += 1  # the lower half of a header in two rows
    first_wide = next(place for place, n in enumerate(n_filled) if 2 * n > max(n_filled))
    if count_roles(rows[named]) >= 2:
        return named
    # One known word may be chance: a cell that says "story" or "No".
    header = named if count_roles(rows[named]) and named <= first_wide else first_wide
    return None if _has_values(rows[header]) and not count_roles(rows[header]) else header


def _has_values(cells: list[str]) -> bool:
    return any(len(cell) > 40 or "。" in cell or parse_date(cell) for cell in cells)


def count_roles(cells: list[str]) -> int:
    return sum(map(bool, named_columns([cell for cell in cells if len(cell) < 40]).values()))
