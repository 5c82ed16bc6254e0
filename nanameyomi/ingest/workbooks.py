"""Reads an Excel workbook as a table for each sheet."""

import io
import re
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from nanameyomi.errors import UserError
from nanameyomi.ingest.columns import find_field, is_vague, named_columns
from nanameyomi.ingest.options import EVERY_LAYOUT, ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.sheets import SheetContent, SheetLoader
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, count_roles, from_grid

# A merged cell with a sentence in it is one article's text, and not a label for several.
_SENTENCE = re.compile(r"。|[a-z]{3}\.(?:\s|$)|.{100}", re.DOTALL)


def read_workbook(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Yield a table for each sheet. Those that look like covers or notes are set aside."""
    loader = SheetLoader(source)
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
        content = loader.load(book, sheet.name)
        _fill_merged(content)
        if records := [*content.rows.items()]:
            table = InputTable(f"{source.name} [{sheet.name}]", "row")
            table.is_aside = wanted is None and sheet.visible != SheetVisibleEnum.Visible
            tables.append(from_grid(table, records, receipt, has_header=options.has_header))
            _add_links(table, content)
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


def _fill_merged(content: SheetContent) -> None:
    """Give a cell that is merged over several rows, such as a date, to each that is not empty."""
    for (first, column), last in content.merged.items():
        if (value := content.cell(first, column)) and not _SENTENCE.search(value):
            for number in filter(content.rows.__contains__, range(first + 1, last + 1)):
                content.rows[number][column] = value


def _add_links(table: InputTable, content: SheetContent) -> None:
    """Keep the targets of links. The headline's, or else the first, becomes the article's url."""
    rows = dict(zip(table.numbers, table.rows, strict=True))
    url, title = find_field("url", table.columns) or "url", named_columns(table.columns)["title"]
    links = [
        (rows[number], name, target)
        for (number, column), target in sorted(content.links.items())
        if number in rows and (shown := content.cell(number, column))
        for name in [name for name, cell in rows[number].items() if cell == shown][:1]
    ]
    for row, name, target in sorted(links, key=lambda link: (link[1] != url, link[1] != title)):
        is_free = name == url or url not in row
        if is_free and target.startswith(("http://", "https://")):
            row[url] = target
        elif target.removeprefix("mailto:") not in row.values():
            row[f"{name}_url"] = target
