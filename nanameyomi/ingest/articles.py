"""Rows to articles."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from language.lead import headline
from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.ingest.columns import (
    ROLES,
    Columns,
    columns_for,
    find_field,
    guess_columns,
    is_prose,
    named_columns,
)
from nanameyomi.ingest.dates import needs_order, time_of_day
from nanameyomi.ingest.files import Files
from nanameyomi.ingest.formats import read_tables
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.tables import Table
from nanameyomi.messages import Message

# The field that keeps a date cell which says more than the day, or no clear day.
DATE_AS_WRITTEN = "date_as_written"

_MADE_ID_BYTES = 6
_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9._:-]+(?:[/?#]\S*)?", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Article:
    id: str  # as its file gave it, so not always unique
    title: str
    text: str
    date: str | None  # ISO
    fields: dict[str, Any]  # the other columns

    def headline(self) -> str:
        return headline(self.title, self.text)

    def as_record(self) -> dict[str, Any]:
        """Its id, title, text and date, with its other columns beside them."""
        return {name: getattr(self, name) for name in ("id", "title", "text", "date")} | self.fields

    def has_made_id(self) -> bool:
        """Whether its file gave it no id, so that one was made from its content."""
        stem = self.id.partition("-")[0]
        return len(stem) == 2 * _MADE_ID_BYTES and stem == _made_id(self.title, self.text)

    def field(self, use: str) -> str:
        """Its source, url or translation; empty if it has none."""
        column = find_field(use, self.fields)
        return as_text(self.fields[column]) if column else ""

    def web_address(self) -> str:
        """Its url, if that is safe to link to."""
        url = self.field("url").strip()
        return url if _WEB_ADDRESS.fullmatch(url) else ""


def analysed_text(title: str, text: str) -> str:
    """Join an article's headline and text into the one string in which its terms are counted."""
    return f"{title}\n{text}"


def read_articles(files: Files, reading: ReadOptions, receipt: Receipt) -> Iterator[Article]:
    tables = read_tables(files, reading, receipt)
    return (article for _, article in articles_in(tables, reading, receipt))


def read_article_tables(
    files: Files, reading: ReadOptions, receipt: Receipt, in_memory: Iterable[Table] = ()
) -> Iterator[Iterator[Article]]:
    """Give the articles table by table: first those that are in memory, and then the files'."""
    filled = [table for table in in_memory if table.rows]
    receipt.n_parsed += sum(len(table.rows) for table in filled)
    for table in chain(filled, read_tables(files, reading, receipt)):
        yield (article for _, article in articles_in([table], reading, receipt))


def articles_in(
    tables: Iterable[Table], reading: ReadOptions, receipt: Receipt
) -> Iterator[tuple[Message, Article]]:
    """Each article, after its place."""
    for table in tables:
        if not (columns := _choose_columns(table, reading, receipt)):
            continue
        made_ids: Counter[str] = Counter()  # for each table, since daily files may overlap
        known = {*table.columns}
        for number, row in table.entries():
            if not known.issuperset(row):  # a key that the start of a long file did not have
                late = named_columns([column for column in row if column not in known])
                columns = {role: own or late[role] for role, own in columns.items()}
                known.update(row)
            place = table.place(number)
            if article := _make_article(row, columns, reading, made_ids, place, receipt):
                yield place, article


def _choose_columns(table: Table, reading: ReadOptions, receipt: Receipt) -> Columns | None:
    """None if the table is left out."""
    chosen = reading.columns_for(table.layout, table.columns)
    is_left_out = chosen.keys() == {*ROLES} and not any(chosen.values())
    if is_left_out or (table.is_aside and not reading.takes_aside(table.layout)):
        receipt.skip_file("sheet_aside" if table.is_aside else "left_out", file=table.file)
        return None
    if table.has_fixed_roles:
        return named_columns(table.columns)
    listed = ", ".join(f'"{column}"' for column in table.columns[:30])
    for column in chosen.values():
        if column and column not in table.columns:
            raise UserError("no_such_column", file=table.file, column=column, columns=listed)
    free = [column for column in table.columns if column not in chosen.values()]
    columns = guess_columns(free, table.rows) | chosen
    is_headlines = columns["title"] and not {*free} - {*columns.values()}
    if "text" not in chosen and not (columns["text"] or is_headlines):
        if any(is_prose(own) for row in table.rows[:100] for own in row.values()):
            raise UserError("no_text_column", file=table.file, columns=listed)
        receipt.skip_file("no_rows", file=table.file)
        return None
    _tell_guesses(
        {role: own for role, own in columns.items() if role not in chosen}, free, table, receipt
    )
    return columns


def _tell_guesses(guessed: Columns, free: list[str], table: Table, receipt: Receipt) -> None:
    for role in ("text", "date"):
        if column := guessed.get(role):
            if column not in (named := columns_for(role, free)):
                receipt.note(f"guessed_{role}_column", file=table.file, column=column)
            elif len(named) > 1:
                receipt.note(
                    f"several_{role}_columns", file=table.file, column=column, other=named[1]
                )


def _make_article(
    row: dict[str, Any],
    columns: Columns,
    reading: ReadOptions,
    made_ids: Counter[str],
    place: Message,
    receipt: Receipt,
) -> Article | None:
    if _has_surrogate(row):
        row = json.loads(_SURROGATE.sub("\ufffd", json.dumps(row, ensure_ascii=False)))
    cell = {role: as_text(row.get(column) if column else None) for role, column in columns.items()}
    if not (cell["text"].strip() or cell["title"].strip()):
        receipt.skip("empty_row", place=place)
        return None
    if len(cell["text"]) + len(cell["title"]) > limits.MAX_ARTICLE_LENGTH:
        receipt.skip("article_too_long", place=place, limit=limits.MAX_ARTICLE_LENGTH)
        return None

    _note_flaws(cell["title"], cell["text"], place, receipt, expects_text=bool(columns["text"]))

    # An unused column must not pass for the field whose name it has.
    fields = {
        f"{column} (column)" if column in ROLES else column: value
        for column, value in row.items()
        if column not in columns.values() and value not in (None, "")
    }
    date = reading.date(cell["date"]) if cell["date"].strip() else None
    is_unreadable = date is None and bool(cell["date"].strip())
    if is_unreadable:
        key = "ambiguous_date" if needs_order(cell["date"]) else "unreadable_date"
        receipt.note(key, place=place, value=cell["date"][:60])
    if is_unreadable or time_of_day(cell["date"]):
        fields[DATE_AS_WRITTEN] = cell["date"]

    identifier = cell["id"].strip()
    if not identifier:
        digest = _made_id(cell["title"], cell["text"])
        made_ids[digest] += 1
        identifier = digest if made_ids[digest] == 1 else f"{digest}-{made_ids[digest]}"
    return Article(identifier, cell["title"], cell["text"], date, fields)


def _made_id(title: str, text: str) -> str:
    """From the content, so that the same file brings the same ids every time."""
    return hashlib.blake2b(f"{title}\n{text}".encode(), digest_size=_MADE_ID_BYTES).hexdigest()


def _note_flaws(
    title: str, text: str, place: Message, receipt: Receipt, *, expects_text: bool
) -> None:
    if "\ufffd" in title or "\ufffd" in text:
        receipt.note("broken_character", place=place)
    if expects_text and not text:
        receipt.note("no_text", place=place)
    if "</p>" in text:
        receipt.note("looks_like_html", place=place)


def as_text(value: Any) -> str:
    """A cell of any JSON type as text. A list of strings is taken for paragraphs."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"  # pandas makes floats of whole numbers if one is missing
    return json.dumps(value, ensure_ascii=False)


def _has_surrogate(row: dict[str, Any]) -> bool:
    """JSON can spell half a character, which no file or database can hold."""
    try:
        "".join([*row, *map(as_text, row.values())]).encode("utf-16")
    except UnicodeEncodeError:
        return True
    return False
