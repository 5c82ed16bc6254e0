"""Rows with named columns, which every kind of file is read into."""

from dataclasses import dataclass, field
from typing import Any

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.messages import Message

HEAD_ROWS = 30  # in which the header is looked for
_DOCUMENT_COLUMNS = ("id", "title", "text", "date")

Record = tuple[int, list[str]]  # where a row starts, and its cells


@dataclass
class Table:
    file: str
    unit: str = "line"  # that its rows are found by: line, row, item, or file if it is one
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # of each row, in that unit
    has_fixed_roles: bool = False  # its format says which column is which
    is_aside: bool = False  # a sheet that is read only if it is asked for

    @property
    def layout(self) -> str:
        """The same for tables that have the same columns."""
        return "\n".join([self.file] * self.is_aside + [""] * self.has_fixed_roles + self.columns)

    def place(self, number: int) -> Message:
        return Message(f"place_{self.unit}", {"file": self.file, "number": number})

    def add(self, number: int, row: dict[str, Any]) -> None:
        self.rows.append(row)
        self.numbers.append(number)


def documents(file: str, unit: str = "item") -> Table:
    """A table for articles whose parts the format names. A row may have further fields."""
    return Table(file, unit, [*_DOCUMENT_COLUMNS], has_fixed_roles=True)


def document(file: str, **parts: str) -> Table:
    """A file that is one article. Its name is the id, unless it has one."""
    table = documents(file, "file")
    table.add(1, {"id": file} | parts)
    return table


def from_grid(table: Table, records: list[Record], receipt: Receipt) -> Table:
    """Fills the table from the rows that hold anything."""
    if not records:
        return table
    header = find_header([cells for _, cells in records[:HEAD_ROWS]])
    if header is None:
        names, body = [""] * max(len(cells) for _, cells in records), records
    else:
        names, body = records[header][1], records[header + 1 :]
        for number, _ in records[:header]:
            receipt.note("above_header", place=table.place(number))

    # A column with neither name nor content is a spreadsheet's margin.
    unnamed = {place for place, name in enumerate(names) if not name.strip()}
    for _, cells in body:
        unnamed -= {place for place in unnamed if place < len(cells) and cells[place].strip()}
    columns: dict[str, int] = {}
    for place in sorted({*range(len(names))} - unnamed):
        name = names[place].strip() or f"#{place + 1}"
        columns[f"{name} #{place + 1}" if name in columns else name] = place
    table.columns = [*columns]
    for number, cells in body:
        if any(cell.strip() for cell in cells[len(names) :]):
            sizes = {"n_cells": len(cells), "n_columns": len(names)}
            receipt.skip("too_many_cells", place=table.place(number), **sizes)
        elif cells != names:  # files joined end to end repeat their header
            table.add(number, {name: cells[at] for name, at in columns.items() if at < len(cells)})
    return table


def find_header(rows: list[list[str]]) -> int | None:
    """The row that names the columns, below any title. None if the table starts with articles."""
    n_filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    named = max(range(len(rows)), key=lambda place: count_roles(rows[place]))
    first_wide = next(place for place, n in enumerate(n_filled) if 2 * n > max(n_filled))
    if count_roles(rows[named]) >= 2:
        return named
    # One known word may be chance: a cell that says "story" or "No".
    header = named if count_roles(rows[named]) and named <= first_wide else first_wide
    is_prose = any(len(cell) > 40 or "。" in cell for cell in rows[header])
    return None if is_prose and not count_roles(rows[header]) else header


def count_roles(cells: list[str]) -> int:
    return sum(map(bool, named_columns([cell for cell in cells if len(cell) < 40]).values()))
