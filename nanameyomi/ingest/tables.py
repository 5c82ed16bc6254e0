"""Defines the table that every kind of file is read into, and finds a grid's header."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from statistics import median
from typing import Any

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.dates import parse_date
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.messages import Message

HEAD_ROWS = 30  # the header is looked for in this many rows
_NAME_LENGTH_LIMIT = 40  # a longer cell is a value, and not a column's name
_VALUE_PENALTY = 1.5  # values in a would-be header outweigh one known name, but not two
_MIN_TEXT_SIZE = 24  # bytes; a column's name is seldom longer, unless it is a survey's question
_QUESTION = re.compile(r"[?？]|(ください|下さい|ですか|ますか)|^(Q|Ｑ|問|設問)\s*\d")
_DOCUMENT_COLUMNS = ("id", "title", "text", "date")

GridRow = tuple[int, list[str]]  # where a row starts, and its cells
NumberedRow = tuple[int, dict[str, Any]]  # the same, by column


@dataclass
class InputTable:
    """The rows of one file or sheet, each a dict by column name."""

    file: str
    unit: str = "line"  # what messages call a row's place: line, row, item or file
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # of each row, in that unit
    later: Iterable[NumberedRow] = ()  # a long file's other rows, not yet read
    has_fixed_roles: bool = False  # its format says which column is which
    is_aside: bool = False  # a sheet that is read only if it is asked for
    # For a document or nested rows: marks to cut it by, each with its count, or 0 if unknown.
    split_choices: dict[str, int] | None = None
    has_header: bool | None = None  # for a grid of cells
    headlines: frozenset[str] = frozenset()  # of a document, if several have the style of its first
    labelled_text: str = ""  # a document's text with each table cell after its label, to cut it by

    @property
    def layout(self) -> str:
        """A key that is equal for the tables which one choice of roles can serve.

        Those are the tables with the same columns. But a sheet that is set aside is taken or left
        by itself, and the roles of a document cannot be chosen.
        """
        return "\n".join([self.file] * self.is_aside + [""] * self.has_fixed_roles + self.columns)

    def place(self, number: int) -> Message:
        return Message(f"place_{self.unit}", {"file": self.file, "number": number})

    def add(self, number: int, row: dict[str, Any]) -> None:
        self.rows.append(row)
        self.numbers.append(number)

    def take(self, entries: Iterable[NumberedRow], n_first: int | None) -> None:
        """Add the first `n_first` rows now, or all if it is None, and keep the rest in `later`."""
        self.later = iter(entries)
        for entry in islice(self.later, n_first):
            self.add(*entry)

    def entries(self) -> Iterator[NumberedRow]:
        """Give all the rows with their numbers. The later ones can be read only once."""
        return chain(zip(self.numbers, self.rows, strict=True), self.later)


def n_first_rows(source: Source) -> int | None:
    """Estimate the rows in the start of a streamed file. It is None for a file read whole."""
    return None if source.rest is None else max(source.data.count(b"\n"), HEAD_ROWS)


def documents(file: str, unit: str = "item") -> InputTable:
    """Make a table for a format that names its articles' parts. A row may have more fields."""
    return InputTable(file, unit, [*_DOCUMENT_COLUMNS], has_fixed_roles=True)


def document(file: str, **parts: str) -> InputTable:
    """Make the table of a file that is one article. The file's name is the default id."""
    table = documents(file, "file")
    table.add(1, {"id": file} | parts)
    return table


def from_grid(
    table: InputTable,
    records: Iterable[GridRow],
    receipt: Receipt,
    n_first: int | None = None,
    has_header: bool | None = None,
) -> InputTable:
    """Fill the table from rows of cells, none of them blank, taking names from the header."""
    records = iter(records)
    if not (first := [*islice(records, n_first)]):
        return table
    header = find_header([cells for _, cells in first[:HEAD_ROWS]], has_header)
    table.has_header = header is not None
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
                yield (
                    number,
                    {name: cell for name, cell in zip(columns, cells, strict=False) if cell},
                )

    table.take(entries(), None if n_first is None else len(body))
    # A column with neither name nor content is a spreadsheet's margin.
    filled = {name for row in table.rows for name, cell in row.items() if cell.strip()}
    named = zip(columns, names, strict=True)
    table.columns = [name for name, written in named if written.strip() or name in filled]
    return table


def find_header(rows: list[list[str]], has_header: bool | None = None) -> int | None:
    """Find the row that names the columns, below any title, or None if there is no header.

    `has_header` is the user's word on whether there is one.
    """
    if has_header is False:
        return None
    n_filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    # A title's line may name things too (件名, 作成日), but it has their values beside them.
    scores = [count_roles(row) - _VALUE_PENALTY * _has_values(row) for row in rows]
    named = scores.index(max(scores))
    if scores[named + 1 : named + 2] == [scores[named]] and scores[named] > 0:
        named += 1  # the lower half of a header in two rows
    first_wide = next(place for place, n in enumerate(n_filled) if 2 * n > max(n_filled))
    if count_roles(rows[named]) >= 2:
        return named
    # One known word may be chance: a cell that says "story" or "No".
    header = named if count_roles(rows[named]) and named <= first_wide else first_wide
    if has_header or count_roles(rows[header]):
        return header
    return (
        None if _has_values(rows[header]) or _is_like(rows[header], rows[header + 1 :]) else header
    )


def _is_like(row: list[str], others: list[list[str]]) -> bool:
    """Tell whether a row is one more of the others, by a text or a code such as A1 in each column.

    A short word, such as a name or a place, could be either a value or a column's name.
    """
    verdicts = []
    for place, cell in enumerate(row):
        below = [other[place] for other in others if other[place:] and other[place].strip()]
        if not below:
            continue
        shapes = Counter(re.sub(r"\d+", "0", value) for value in below)
        shape, count = shapes.most_common(1)[0]
        usual_size = median(len(value.encode()) for value in below)
        if "0" in shape and 2 * count > len(below):
            verdicts.append(re.sub(r"\d+", "0", cell) == shape)
        elif usual_size >= _MIN_TEXT_SIZE:
            is_as_long = len(cell.encode()) >= max(_MIN_TEXT_SIZE, usual_size / 2)
            verdicts.append(is_as_long and not _QUESTION.search(cell))
    return bool(verdicts) and all(verdicts)


def _has_values(cells: list[str]) -> bool:
    """Tell whether a row has a sentence or a date in it, as a header would not."""
    return any(len(cell) > _NAME_LENGTH_LIMIT or "。" in cell or parse_date(cell) for cell in cells)


def count_roles(cells: list[str]) -> int:
    """Count the roles whose usual column names are among these cells."""
    return sum(
        map(
            bool, named_columns([cell for cell in cells if len(cell) < _NAME_LENGTH_LIMIT]).values()
        )
    )
