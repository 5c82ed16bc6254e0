"""Reads an Excel workbook as a table for each sheet."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.ingest.columns import is_vague, named_columns
from nanameyomi.ingest.options import EVERY_LAYOUT, ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, count_roles, from_grid

Padded = dict[tuple[str, int, int], str]  # by sheet, row and column, from 1

_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_ZEROS = re.compile(rb'formatCode="00+(?:_ )?"')


def read_workbook(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Yield a table for each sheet. Those that look like covers or notes are set aside."""
    padded = _inspect(source) if zipfile.is_zipfile(io.BytesIO(source.data)) else {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    except PasswordError:
        raise UserError("needs_password", file=source.name) from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    wanted = options.sheet_among([sheet.name for sheet in sheets])
    if wanted is not None:
        listed = ", ".join(f'"{sheet.name}"' for sheet in sheets)
        if not (sheets := [sheet for sheet in sheets if sheet.name == wanted]):
            raise UserError("no_such_sheet", file=source.name, sheet=wanted, sheets=listed)
    tables = []
    for sheet in sheets:
        grid = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        records = [
            (
                row,
                [
                    padded.get((sheet.name, row, at)) or _text(cell)
                    for at, cell in enumerate(cells, 1)
                ],
            )
            for row, cells in enumerate(grid, 1)
            if any(str(cell).strip() for cell in cells if cell != "")
        ]
        if records:
            table = InputTable(f"{source.name} [{sheet.name}]", "row")
            table.is_aside = wanted is None and sheet.visible != SheetVisibleEnum.Visible
            tables.append(from_grid(table, records, receipt, has_header=options.has_header))
    chosen = options.columns.get(EVERY_LAYOUT, {}).get("text")
    scores = [_score_sheet(table, chosen) for table in tables]
    for table, score in zip(tables, scores, strict=True):
        table.is_aside |= score < max(scores)
        yield table


def _score_sheet(table: InputTable, text_column: str | None) -> int:
    """Rate from 0 to 2 how surely a sheet holds articles. 内容 alone heads many a cover sheet."""
    if table.is_aside or not table.rows:
        return 0
    if text_column:
        return int(text_column in table.columns)
    named = named_columns(table.columns)
    is_sure = named["text"] and (not is_vague(named["text"]) or count_roles(table.columns) > 1)
    return 2 if is_sure else int(bool(named["text"] or named["title"]))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, date):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).replace("\r\n", "\n")


def _inspect(source: Source) -> Padded:
    """Refuse a sheet that is too large, and find the numbers that are shown with leading zeros.

    calamine fills a sheet's whole rectangle, so one far-off cell could exhaust the memory.
    """
    with source.package() as package:
        for name in package.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
                n_rows = n_columns = 0
                for cell in _CELL.finditer(package.read(name)):
                    n_rows = max(n_rows, int(cell[2]))
                    n_columns = max(n_columns, column_index_from_string(cell[1].decode()))
                if n_rows * n_columns > limits.MAX_SHEET_CELLS:
                    sizes = {"n_rows": n_rows, "n_columns": n_columns}
                    raise limits.OverLimit("sheet_too_large", file=source.name, **sizes)
        styles = package.read("xl/styles.xml") if "xl/styles.xml" in package.namelist() else b""
    return _padded_numbers(source) if _ZEROS.search(styles) else {}


def _padded_numbers(source: Source) -> Padded:
    """Find each 7 that a format shows as 007. Only openpyxl sees formats, and it is far slower."""
    book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    padded = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # or it pads each row to a width that may be wrong
        for cell in (cell for row in sheet.iter_rows() for cell in row if type(cell.value) is int):
            if zeros := re.fullmatch("(00+)(_ )?", cell.number_format):
                padded[sheet.title, cell.row, cell.column] = str(cell.value).zfill(len(zeros[1]))
    return padded
