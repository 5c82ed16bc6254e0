"""Reads CSV, TSV and the like, so that a broken quotation mark costs only its own row."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from nanameyomi.errors import UserError
from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import (
    HEAD_ROWS,
    GridRow,
    InputTable,
    count_roles,
    find_header,
    from_grid,
    n_first_rows,
)

_MAX_REREAD = 3_000_000  # lines; going back after every broken row could take quadratic time
_JOINS = "\ufeff\x1a"  # what is left where files were joined end to end
_SEPARATOR_LINE = re.compile(r"sep=.\s*")  # a hint to Excel, which shows no row for it
_SEPARATORS = ",\t;|"
_HEAD_LINES, _HEAD_LENGTH = 5000, 200_000  # how much is read to find the separator and header
# Lines look like rows if they have this share of the separators that so many rows would have.
_MIN_SEPARATOR_SHARE = 0.6
_START_LENGTH = 2000  # a table shows its separator within this many characters
_MIN_UNNAMED_ROWS = 3
_CODE = re.compile(r"[A-Za-z_-]{0,8}\d[\d年月日/:. T+-]*")

csv.field_size_limit(2**31 - 1)


class _CsvRow(NamedTuple):
    number: int  # as Excel counts, for which a cell's line breaks begin no row
    cells: list[str]
    is_broken: bool  # so its first line was split at every separator
    lines: list[str]


def read_separated(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    lines, n_first = options.lines(source), n_first_rows(source)
    yield to_table(source.name, lines, None, receipt, n_first, options.has_header)


def separator_of_table(text: str) -> str | None:
    """Give the separator if a .txt file is a table, as Excel's "Unicode text" is, or else None."""
    start = text[:_START_LENGTH]
    return next((sign for sign in _SEPARATORS if sign in start and _is_table(text, sign)), None)


def _is_table(text: str, separator: str) -> bool:
    rows = _head(text, separator)
    for place, row in enumerate(rows[:5]):
        # One such name further down may be the label of a memo's line.
        if len(row) > 1 and named_columns(row)["text"] and (not place or count_roles(row) > 1):
            # Prose has commas too, so with one known name the rows must be as wide as the header.
            n_as_wide = sum(len(other) == len(row) for other in rows[place + 1 :])
            is_regular = 2 * n_as_wide > len(rows) - place - 1
            return separator == "\t" or count_roles(row) > 1 or is_regular
    if len(rows) < _MIN_UNNAMED_ROWS or len({*map(len, rows)}) > 1 or len(rows[0]) == 1:
        return False
    # With no known name, it takes a column of dates or codes, which no prose has.
    columns = zip(*rows[1:], strict=True)
    return any(all(_CODE.fullmatch(cell) for cell in column) for column in columns)


def to_table(
    file: str,
    lines: Iterator[str],
    separator: str | None,
    receipt: Receipt,
    n_first: int | None = None,
    has_header: bool | None = None,
) -> InputTable:
    first_lines = [*islice(lines, _HEAD_LINES)]
    start = "".join(first_lines)
    separator = separator or _find_separator(start)
    if first_lines and _SEPARATOR_LINE.fullmatch(first_lines[0]):
        del first_lines[0]
    # Typed as "id, title, text": the spaces then belong to the separator.
    is_spaced = any(
        count_roles(row) > 1 and all(cell.startswith(" ") for cell in row[1:])
        for row in _head(start, separator)
    )
    table, rows = (
        InputTable(file, "row"),
        _rows(file, chain(first_lines, lines), separator, is_spaced=is_spaced),
    )
    usable = _usable_rows(rows, table, separator, receipt)
    return from_grid(table, usable, receipt, n_first, has_header)


def _rows(
    file: str, lines: Iterator[str], separator: str, *, is_spaced: bool = False
) -> Iterator[_CsvRow]:
    """Yield the rows that are not blank. After a broken one, reading resumes at its second line."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line := line.strip(_JOINS))
            yield line

    number, n_again = 1, 0
    while True:
        # Unless it is strict, the reader lets a stray quote swallow the rows after it.
        reader = csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=is_spaced)
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield _CsvRow(number, cells, False, taken.copy())
                number += 1
                taken.clear()
            return
        except csv.Error:
            cells = taken[0].rstrip("\r\n").split(separator)
            yield _CsvRow(number, [re.sub('^"(.*)"$', r"\1", cell) for cell in cells], True, [])
            if (n_again := n_again + len(taken)) > _MAX_REREAD + 10 * number:
                raise UserError("tangled_quotes", file=file, row=number) from None
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _usable_rows(
    rows: Iterator[_CsvRow], table: InputTable, separator: str, receipt: Receipt
) -> Iterator[GridRow]:
    """Yield the rows that can be trusted, and report the others.

    A row with a broken quotation mark is taken as it stands if it has all its cells and the next
    row has most of its own, which shows that the row did not run over several lines.
    """
    if not (first := [*islice(rows, HEAD_ROWS)]):
        return
    header = first[find_header([row.cells for row in first]) or 0]
    width, broken_row = len(header.cells), 0
    # A comma in prose has a space after it, or stands in a number.
    is_tight = separator == "," and ", " not in "".join(header.lines)
    between_cells = re.compile(r"(?<!\d),(?! )|,(?! |\d{3})" if is_tight else re.escape(separator))
    for row, following in pairwise(chain(first, rows, [header])):
        if len(row.lines) > 1 and _look_like_rows(row.lines, between_cells, width):
            receipt.note("rows_in_a_cell", place=table.place(row.number), n_lines=len(row.lines))
        if 2 * len(row.cells) > width:
            broken_row = 0
        is_whole = len(row.cells) == width < 2 * len(following.cells)
        if broken_row:
            receipt.skip("rest_of_broken_row", place=table.place(row.number), row=broken_row)
        elif row.is_broken and not is_whole and row.number > header.number:
            receipt.skip("broken_quote", place=table.place(broken_row := row.number))
        else:
            if row.is_broken:
                receipt.note("stray_quote", place=table.place(row.number))
            elif len(row.cells) < width and row.number > header.number:
                sizes = {"n_cells": len(row.cells), "n_columns": width}
                receipt.note("too_few_cells", place=table.place(row.number), **sizes)
            yield row.number, row.cells


def _look_like_rows(lines: list[str], between_cells: re.Pattern[str], width: int) -> bool:
    """Tell whether a cell's lines look like rows that two stray quotation marks have enclosed."""
    counts = [len(between_cells.findall(line)) for line in lines if line.strip()]
    return (
        min(counts[0], counts[-1]) > 0
        and sum(counts) >= _MIN_SEPARATOR_SHARE * len(counts) * (width - 1) > 0
    )


def _head(text: str, separator: str) -> list[list[str]]:
    rows = islice(_rows("", io.StringIO(text[:_HEAD_LENGTH], newline=""), separator), HEAD_ROWS)
    return [row.cells for row in rows if not row.is_broken]


def _find_separator(text: str) -> str:
    """Choose the separator that reveals known column names, or else gives most rows one width."""

    def score(separator: str) -> tuple[int, int]:
        rows = _head(text, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        n_regular = max(widths.values(), default=0)
        return max(map(count_roles, rows), default=0), n_regular * (2 * n_regular > len(rows))

    return max(_SEPARATORS, key=score)
