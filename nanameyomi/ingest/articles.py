"""Rows to articles."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nanameyomi.ingest.columns import ROLES, Columns, find_field, guess_columns, named_columns
from nanameyomi.ingest.dates import parse_date, time_of_day
from nanameyomi.ingest.files import find_sources
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.tables import Table, read_table
from nanameyomi.messages import Problem

EVERY_LAYOUT = ""
# The field that keeps a date cell which says more than the day, or no clear day.
DATE_AS_WRITTEN = "date_as_written"

_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9._:-]+(?:[/?#]\S*)?", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Article:
    id: str  # as its file gave it, so not always unique
    title: str
    text: str
    date: str | None  # ISO
    fields: dict[str, Any]  # the other columns

    def field(self, use: str) -> str:
        """Its source, url or translation; empty if it has none."""
        return as_text(self.fields.get(find_field(use, self.fields) or ""))

    def web_address(self) -> str:
        """Its url, if that is safe to link to."""
        url = self.field("url").strip()
        return url if _WEB_ADDRESS.fullmatch(url) else ""


@dataclass(frozen=True)
class Reading:
    """The user's corrections to what would be guessed."""

    encoding: str | None = None
    # By `Table.layout`, or `EVERY_LAYOUT`. A role that is None has no column.
    columns: dict[str, Columns] = field(default_factory=dict)


def read_tables(
    files: Iterable[tuple[str, Path]], encoding: str | None, receipt: Receipt
) -> Iterator[Table]:
    """The tables in named paths. One without rows is an error, unless it was packed with others."""
    for source in find_sources(files, receipt):
        text = source.read(encoding)
        n_notes = len(receipt.notes)
        table = read_table(source.name, source.suffix, text, receipt) if text.strip() else None
        del text  # as large as the table, which the caller now works through
        if table and table.rows:
            yield table
        elif source.is_member:
            receipt.note("no_rows", file=source.name)
        elif table and len(receipt.notes) > n_notes:
            raise receipt.why_empty(n_notes)
        else:
            raise Problem("no_rows" if table else "empty_file", file=source.name)


def read_articles(
    files: Iterable[tuple[str, Path]], reading: Reading, receipt: Receipt
) -> Iterator[Article]:
    tables = read_tables(files, reading.encoding, receipt)
    return (article for _, article in articles_in(tables, reading, receipt))


def articles_in(
    tables: Iterable[Table], reading: Reading, receipt: Receipt
) -> Iterator[tuple[dict[str, Any], Article]]:
    """Each article, after its file and line."""
    for table in tables:
        made_ids: Counter[str] = Counter()  # for each table, since daily files may overlap
        columns = _choose_columns(table, reading, receipt)
        for line, row in zip(table.lines, table.rows, strict=True):
            place = {"file": table.file, "line": line}
            if article := _make_article(row, columns, made_ids, place, receipt):
                yield place, article


def _choose_columns(table: Table, reading: Reading, receipt: Receipt) -> Columns:
    chosen = reading.columns.get(table.layout, reading.columns.get(EVERY_LAYOUT, {}))
    listed = ", ".join(f'"{column}"' for column in table.columns)
    for column in filter(None, chosen.values()):
        if column not in table.columns:
            raise Problem("no_such_column", file=table.file, column=column, columns=listed)
    free = [column for column in table.columns if column not in chosen.values()]
    columns = guess_columns(free, table.rows) | chosen
    if "text" not in chosen and not named_columns(free)["text"]:
        if columns["text"]:
            receipt.note("guessed_text_column", file=table.file, column=columns["text"])
        elif not columns["title"] or set(free) - set(columns.values()):
            raise Problem("no_text_column", file=table.file, columns=listed)
    return columns


def _make_article(
    row: dict[str, Any],
    columns: Columns,
    made_ids: Counter[str],
    place: dict[str, Any],
    receipt: Receipt,
) -> Article | None:
    if _has_surrogate(row):
        receipt.note("broken_character", **place)
        row = json.loads(_SURROGATE.sub("\ufffd", json.dumps(row, ensure_ascii=False)))
    cell = {role: as_text(row.get(column) if column else None) for role, column in columns.items()}
    if not (cell["text"].strip() or cell["title"].strip()):
        receipt.skip("empty_row", **place)
        return None

    # An unused column must not pass for the field whose name it has.
    fields = {
        f"{column} (column)" if column in ROLES else column: value
        for column, value in row.items()
        if column not in columns.values() and value not in (None, "")
    }
    date = parse_date(cell["date"]) if cell["date"].strip() else None
    is_unreadable = date is None and bool(cell["date"].strip())
    if is_unreadable:
        receipt.note("unreadable_date", **place, value=cell["date"][:60])
    if is_unreadable or time_of_day(cell["date"]):
        fields[DATE_AS_WRITTEN] = cell["date"]

    identifier = cell["id"].strip()
    if not identifier:
        # Made from the content, so that the same file brings the same ids every time.
        content = (cell["title"] + "\n" + cell["text"]).encode()
        digest = hashlib.blake2b(content, digest_size=6).hexdigest()
        made_ids[digest] += 1
        identifier = digest if made_ids[digest] == 1 else f"{digest}-{made_ids[digest]}"
    return Article(identifier, cell["title"], cell["text"], date, fields)


def as_text(value: Any) -> str:
    """A cell of any JSON type as text. A list of strings is taken for paragraphs."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    return json.dumps(value, ensure_ascii=False)


def _has_surrogate(row: dict[str, Any]) -> bool:
    """JSON can spell half a character, which no file or database can hold."""
    try:
        "".join([*row, *map(as_text, row.values())]).encode("utf-16")
    except UnicodeEncodeError:
        return True
    return False
