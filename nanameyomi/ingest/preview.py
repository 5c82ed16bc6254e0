"""A look at files before they are imported."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from nanameyomi.ingest.articles import as_text, read_tables
from nanameyomi.ingest.columns import Columns, guess_columns
from nanameyomi.ingest.receipt import Receipt

_N_ROWS = 5
_CELL_LENGTH = 200


@dataclass
class Preview:
    """The files that have one set of columns."""

    layout: str
    columns: list[str]
    guess: Columns
    files: list[str]
    n_rows: int
    first_rows: list[dict[str, str]]


def preview_files(files: Iterable[tuple[str, Path]], encoding: str | None) -> list[Preview]:
    previews: dict[str, Preview] = {}
    receipt = Receipt()
    for table in read_tables(files, encoding, receipt):
        if table.layout not in previews:
            guess = guess_columns(table.columns, table.rows)
            previews[table.layout] = Preview(table.layout, table.columns, guess, [], 0, [])
        preview = previews[table.layout]
        preview.files.append(table.file)
        preview.n_rows += len(table.rows)
        preview.first_rows += [
            {column: as_text(row.get(column))[:_CELL_LENGTH] for column in table.columns}
            for row in table.rows[: _N_ROWS - len(preview.first_rows)]
        ]
    if not previews:
        raise receipt.why_empty()
    return list(previews.values())
