"""Writes rows as files that Japanese Excel opens right, and in which no text becomes a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from language.width import display_width
from nanameyomi.errors import UserError
from nanameyomi.ingest.exported import SAFE_LENGTH, cut_to_cells, looks_like_formula, part_name

Row = dict[str, Any]

_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384  # Excel's limits
_CHUNK_LENGTH = 2**18  # characters of CSV that are handed on at once
_FIRST_DAY = date(1900, 3, 1)  # Excel's calendar is wrong before this day
# A column's width, in characters, is fitted to its first lines and kept within these bounds.
_MIN_WIDTH, _MAX_WIDTH, _LINES_MEASURED = 10, 48, 100
_FILTER_BUTTON_WIDTH = 3


def to_csv(rows: Iterable[Row]) -> bytes:
    """Make a CSV file of a few rows."""
    listed = [*rows]
    return b"".join(csv_chunks(listed, listed))


def csv_chunks(rows: Iterable[Row], examples: Iterable[Row]) -> Iterator[bytes]:
    """Yield a CSV file piece by piece, with the byte order mark by which Excel recognises UTF-8.

    The rows are never held, so the header is made from `examples`: rows that between them have
    every column, and the longest cells.
    """
    yield codecs.BOM_UTF8
    writer = csv.writer(text := io.StringIO(newline=""))
    for line in _lines(rows, examples):
        writer.writerow(
            [
                f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell
                for cell in line
            ]
        )
        if text.tell() >= _CHUNK_LENGTH:
            yield text.getvalue().encode()
            writer = csv.writer(text := io.StringIO(newline=""))
    yield text.getvalue().encode()


def to_xlsx(rows: Iterable[Row]) -> bytes:
    """Write the rows as a workbook. Cells are typed, so an id such as 007 or 1-2 stays as it is."""
    from xlsxwriter import Workbook  # late, as most commands never need it

    listed, file = [*rows], io.BytesIO()
    lines = [*_lines(listed, listed)]
    if len(lines) > _MAX_ROWS or (lines and len(lines[0]) > _MAX_COLUMNS):
        raise UserError("too_large_for_excel", n_rows=_MAX_ROWS - 1, n_columns=_MAX_COLUMNS)
    options = {"in_memory": True, "use_zip64": True, "default_date_format": "yyyy-mm-dd"}
    with Workbook(file, options) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(lines):
            for column, cell in enumerate(line):
                if isinstance(cell, date) and cell >= _FIRST_DAY:
                    sheet.write_datetime(number, column, cell)
                elif isinstance(cell, int | float):
                    sheet.write_number(number, column, cell)
                elif cell:
                    sheet.write_string(number, column, str(cell))
        for column, cells in enumerate(zip(*lines[:_LINES_MEASURED], strict=True)):
            widest = max(display_width(str(cell or "")[:_MAX_WIDTH]) for cell in cells)
            sheet.set_column(
                column, column, min(max(widest + _FILTER_BUTTON_WIDTH, _MIN_WIDTH), _MAX_WIDTH)
            )
        if lines:
            sheet.set_row(0, cell_format=book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(lines) - 1, len(lines[0]) - 1)
    return file.getvalue()


def _lines(rows: Iterable[Row], examples: Iterable[Row]) -> Iterator[list[Any]]:
    """Lay out the header and the rows. What is too long for a cell goes on in further columns."""
    names: Row = {}
    further: dict[tuple[str, int], None] = {}  # by name and part, from 2
    for row in examples:
        names.update(row)
        further.update((key, None) for key in _long_cells(row) if key[1] > 1)
    if not names:
        return
    yield [*names, *(part_name(name, part) for name, part in further)]
    for row in rows:
        if further:
            parts = _long_cells(row)
            yield [
                *(parts.get((name, 1)) or row.get(name) for name in names),
                *map(parts.get, further),
            ]
        else:
            yield [*map(row.get, names)]


def _long_cells(row: Row) -> dict[tuple[str, int], str]:
    """Cut the cells that may be too long, and give the pieces by name and part."""
    return {
        (name, part): piece
        for name, cell in row.items()
        if isinstance(cell, str) and len(cell) > SAFE_LENGTH
        for part, piece in enumerate(cut_to_cells(cell), 1)
    }
