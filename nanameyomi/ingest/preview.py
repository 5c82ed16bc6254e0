"""Shows what files hold, and how they would be read, before they are imported."""

from dataclasses import dataclass, field
from typing import TypeGuard

from nanameyomi.ingest.articles import as_text
from nanameyomi.ingest.columns import Columns, guess_columns
from nanameyomi.ingest.dates import needs_order, parse_date
from nanameyomi.ingest.files import Files
from nanameyomi.ingest.formats import sample_tables
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.tables import InputTable

_N_ROWS, _CELL_LENGTH = 5, 200  # how much of the files is shown
# About this many rows show which columns hold dates, in cells short enough to be one.
_N_DATES, _DATE_LENGTH_LIMIT = 200, 30


@dataclass
class Preview:
    """A sample of the files that have one set of columns, with the guess at their roles."""

    layout: str
    columns: list[str]
    guess: Columns
    has_fixed_roles: bool
    is_aside: bool
    files: list[str] = field(default_factory=list)
    n_rows: int = 0
    first_rows: list[dict[str, str]] = field(default_factory=list)
    unordered: dict[str, str] = field(default_factory=dict)  # a date such as 01/02/24, by column
    split_choices: list[dict[str, int]] = field(default_factory=list)  # of each file that has any
    has_header: bool | None = None  # None unless the files are grids of cells

    def add(self, table: InputTable) -> None:
        self.files.append(table.file)
        if table.split_choices is not None:
            self.split_choices.append(table.split_choices)
        self.has_header = table.has_header
        self.first_rows += [
            {column: as_text(row.get(column))[:_CELL_LENGTH] for column in table.columns}
            for row in table.rows[: _N_ROWS - len(self.first_rows)]
        ]
        dated = {
            column
            for row in table.rows[:: 1 + len(table.rows) // _N_DATES]
            for column, value in row.items()
            if _is_short(value)
            and not value.isdigit()
            and (parse_date(value) or needs_order(value))
        } | {self.guess["date"] or ""}
        # Any row may be the first whose date needs an order.
        for _, row in table.entries():
            self.n_rows += 1
            for column in dated:
                if _is_short(value := row.get(column)) and needs_order(value):
                    self.unordered.setdefault(column, value)


def _is_short(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) < _DATE_LENGTH_LIMIT


def preview_files(files: Files, options: ReadOptions, receipt: Receipt) -> list[Preview]:
    previews: dict[str, Preview] = {}
    for table in sample_tables(files, options, receipt):
        if table.layout not in previews:
            usual = (
                {} if table.has_fixed_roles else options.columns_for(table.layout, table.columns)
            )
            free = [column for column in table.columns if column not in usual.values()]
            guess = guess_columns(free, table.rows) | (usual if any(usual.values()) else {})
            is_aside = table.is_aside and not (
                options.takes_aside(table.layout) and any(usual.values())
            )
            traits = table.has_fixed_roles, is_aside
            previews[table.layout] = Preview(table.layout, table.columns, guess, *traits)
        previews[table.layout].add(table)
    if not previews:
        raise receipt.why_empty()
    return list(previews.values())
