"""Writes rows as files that Japanese Excel opens right, and in which no text becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from language.width import display_width
from nanameyomi.errors import UserError

Row = dict[str, Any]

# Excel's limits. It counts a cell in UTF-16 units; one is kept free for the mark of a text.
_MAX_CELL, _MAX_ROWS, _MAX_COLUMNS = 32_766, 1_048_576, 16_384
_FIRST_DAY = date(1900, 3, 1)  # Excel's calendar is wrong before this day
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
# A negative number and nothing else is no formula. A plus would be lost, as in a phone number.
_NEGATIVE_NUMBER = re.compile(
    r"-(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+|%)?"
)
# A column's width, in characters, is fitted to its first lines and kept within these bounds.
_MIN_WIDTH, _MAX_WIDTH, _LINES_MEASURED = 10, 48, 100
_FILTER_BUTTON_WIDTH = 3


def to_csv(rows: Iterable[Row]) -> bytes:
    """Write the rows as CSV, with the byte order mark by which Excel recognises UTF-8."""

    def inert(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS)
        return f"'{cell}" if is_formula and not _NEGATIVE_NUMBER.fullmatch(cell) else cell

    file = io.TextIOWrapper(io.BytesIO(), "utf-8-sig", newline="")
    csv.writer(file).writerows(map(inert, line) for line in _lines(rows))
    return file.detach().getvalue()


def to_xlsx(rows: Iterable[Row]) -> bytes:
    """Write the rows as a workbook. Cells are typed, so an id such as 007 or 1-2 stays as it is."""
    from xlsxwriter import Workbook  # late, as most commands never need it

    lines, file = _lines(rows), io.BytesIO()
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


def _lines(rows: Iterable[Row]) -> list[list[Any]]:
    """Lay out the header and the rows. What is too long for a cell goes on in further columns."""
    split = [
        {(name, part): piece for name, cell in row.items() for part, piece in _pieces(cell)}
        for row in rows
    ]
    columns = [*dict.fromkeys(column for row in split for column in row)]
    columns.sort(key=lambda column: column[1] > 1)
    header = [name if part == 1 else f"{name} ({part})" for name, part in columns]
    return [header, *([*map(row.get, columns)] for row in split)] if split else []


def _pieces(cell: Any) -> Iterator[tuple[int, Any]]:
    if not isinstance(cell, str) or len(cell) <= _MAX_CELL // 2:
        return enumerate([cell], 1)
    size = _MAX_CELL if max(cell) <= "\uffff" else _MAX_CELL // 2
    return enumerate((cell[start : start + size] for start in range(0, len(cell), size)), 1)
