"""Loads what a workbook's sheet shows: its cells as text, with its merges and links.

calamine is the fast reader. It sees no number formats, so openpyxl or xlrd is asked where a
workbook has some that matter. It also fills a sheet's whole rectangle, so a sheet with a stray cell
far from the rest is left to openpyxl.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from python_calamine import CalamineWorkbook

from nanameyomi.ingest import limits
from nanameyomi.ingest.number_formats import as_code, makes_code
from nanameyomi.ingest.source import Source

Place = tuple[int, int]  # a row's number as Excel shows it, and a place in that row's list

_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_FORMAT_CODE = re.compile(r'formatCode="([^"]*)"')
_LINK_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*[,)]', re.IGNORECASE)
# A rectangle is mostly waste if it has this many cells more than ten times those that are filled.
_MAX_EMPTY_CELLS, _MAX_EMPTY_RATIO = 1_000_000, 10
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


@dataclass
class SheetContent:
    """The rows of a sheet that are not blank, all of one length."""

    rows: dict[int, list[str]]
    merged: dict[Place, int] = field(default_factory=dict)  # the last row, by the first cell
    links: dict[Place, str] = field(default_factory=dict)

    def cell(self, number: int, column: int) -> str:
        return "".join(self.rows.get(number, [])[column : column + 1])

    def apply(self, number: int, column: int, number_format: str, written: object) -> None:
        """Show a cell in its number format, and keep the target if its formula is a link."""
        if makes_code(number_format) and not isinstance(written, str):
            if (shown := self.cell(number, column)).isdecimal():
                self.rows[number][column] = as_code(int(shown), number_format)
        elif isinstance(written, str) and (link := _LINK_FORMULA.match(written)):
            self.links[number, column] = link[1]


class SheetLoader:
    """Loads the sheets of one workbook, each with the readers that it needs."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._is_xlsx = not source.data.startswith(_OLD_WORKBOOK) and zipfile.is_zipfile(
            self._file()
        )
        self._is_sparse = self._has_details = False
        if self._is_xlsx:
            self._inspect()

    def load(self, book: CalamineWorkbook, name: str) -> SheetContent:
        if self._is_sparse:
            return self._load_sparse(name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=True, load_hyperlinks=self._is_xlsx)
        content = SheetContent(
            {
                number: [*map(_text, cells)]
                for number, cells in enumerate(sheet.to_python(skip_empty_area=False), 1)
                if any(str(cell).strip() for cell in cells if cell != "")
            },
            {(top + 1, left): bottom + 1 for (top, left), (bottom, _) in sheet.merged_cell_ranges},
        )
        for link in sheet.hyperlinks if self._is_xlsx else ():
            (top, left), (bottom, _) = link.range
            if link.target:
                numbers = (n for n in range(top + 1, bottom + 2) if n in content.rows)
                content.links |= {(n, left): _address(link.target, link.location) for n in numbers}
        if self._has_details:
            for cell in self._cells_as_written(name):
                content.apply(cell.row, cell.column - 1, cell.number_format, _written(cell))
        elif not self._is_xlsx:
            # The cells are read already, so a file that only xlrd refuses is not lost.
            with suppress(Exception):
                self._add_old_details(content, name)
        return content

    def _file(self) -> io.BytesIO:
        return io.BytesIO(self._source.data)

    def _inspect(self) -> None:
        """Refuse a sheet that is too large, and see whether calamine alone will do."""
        with self._source.package() as package:
            for name in package.namelist():
                if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
                    self._inspect_sheet(package.read(name))
                elif name == "xl/styles.xml":
                    codes = _FORMAT_CODE.findall(package.read(name).decode(errors="replace"))
                    self._has_details |= any(makes_code(html.unescape(code)) for code in codes)

    def _inspect_sheet(self, written: bytes) -> None:
        rows, columns, n_cells = set(), set(), 0
        for cell in _CELL.finditer(written):
            columns.add(cell[1])
            rows.add(cell[2])
            n_cells += 1
        last_column = max(columns, key=lambda letters: (len(letters), letters), default=b"")
        width = sum((letter - 64) * 26**power for power, letter in enumerate(last_column[::-1]))
        area = max(map(int, rows), default=0) * width
        if len(rows) * len(columns) > limits.MAX_SHEET_CELLS:
            sizes = {"n_rows": len(rows), "n_columns": len(columns)}
            raise limits.OverLimit("sheet_too_large", file=self._source.name, **sizes)
        most = min(_MAX_EMPTY_CELLS + _MAX_EMPTY_RATIO * n_cells, limits.MAX_SHEET_CELLS)
        self._is_sparse |= area > most
        self._has_details |= b"HYPERLINK(" in written

    def _cells_as_written(self, name: str) -> Iterator[Any]:
        sheet = self._formulas[name]
        sheet.reset_dimensions()  # or it pads each row to a width that may be wrong
        return (cell for row in sheet.iter_rows() for cell in row if cell.value is not None)

    def _load_sparse(self, name: str) -> SheetContent:
        """Load only the cells that are there. Columns with nothing in them are left out."""
        from openpyxl.utils.escape import unescape

        sheet = self._values[name]
        # Every public way to the cells would make the empty ones too.
        cells = [cell for _, cell in sorted(sheet._cells.items()) if cell.data_type != "e"]
        cells = [cell for cell in cells if cell.value is not None and str(cell.value).strip()]
        places = {column: place for place, column in enumerate(sorted({c.column for c in cells}))}
        content = SheetContent({n: [""] * len(places) for n in dict.fromkeys(c.row for c in cells)})
        for cell in cells:
            value = unescape(cell.value) if isinstance(cell.value, str) else cell.value
            content.rows[cell.row][places[cell.column]] = _text(value)
            if (link := cell.hyperlink) and link.target:
                content.links[cell.row, places[cell.column]] = _address(link.target, link.location)
        for merged in sheet.merged_cells.ranges:
            if merged.min_col in places:
                content.merged[merged.min_row, places[merged.min_col]] = merged.max_row
        for cell in self._cells_as_written(name) if self._has_details else ():
            if cell.column in places:
                content.apply(cell.row, places[cell.column], cell.number_format, _written(cell))
        return content

    def _add_old_details(self, content: SheetContent, name: str) -> None:
        """Add the number formats and links of a sheet of an .xls file."""
        book = self._old_book
        formats = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
        has_link = "http".encode("utf-16-le") in self._source.data
        if not (has_link or any(map(makes_code, formats))):
            return
        sheet = book.sheet_by_name(name)
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                content.apply(row + 1, column, formats[cell.xf_index], cell.value)
        for (row, column), link in sheet.hyperlink_map.items():
            if link.type == "url":
                content.links[row + 1, column] = _address(link.url_or_path, link.textmark)

    @cached_property
    def _formulas(self) -> Any:
        import openpyxl

        return openpyxl.load_workbook(self._file(), read_only=True)

    @cached_property
    def _values(self) -> Any:
        import openpyxl

        return openpyxl.load_workbook(self._file(), data_only=True)

    @cached_property
    def _old_book(self) -> Any:
        import xlrd

        return xlrd.open_workbook(
            file_contents=self._source.data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )


def _written(cell: Any) -> object:
    """Give what was typed in a cell. A formula counts as a number, unless it makes a link."""
    return 0 if cell.data_type == "f" and not _LINK_FORMULA.match(str(cell.value)) else cell.value


def _address(target: str, fragment: str | None) -> str:
    """Put a link's address together, as Excel stores what follows its # apart."""
    return f"{target}#{fragment}" if fragment and "#" not in target else target


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, date):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).replace("\r\n", "\n")
