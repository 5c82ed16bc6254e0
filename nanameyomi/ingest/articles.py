"""Turns the rows of tables into articles, and tells the receipt of any flaw in them."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from language.lead import headline
from language.parallel_lines import parallel_lines
from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.ingest.columns import (
    ROLES,
    USES,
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
from nanameyomi.ingest.tables import InputTable, NumberedRow
from nanameyomi.messages import Message

# The field that keeps a date cell which says more than the day, or no clear day.
DATE_AS_WRITTEN = "date_as_written"

_MADE_ID_BYTES = 6
_ROWS_SAMPLED = 100  # enough to tell whether a table without a text column holds any prose
# These keep a message short when it names a table's columns or quotes a cell.
_COLUMNS_LISTED, _QUOTED_LENGTH = 30, 60
_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9._:-]+(?:[/?#]\S*)?", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Article:
    """One article, as it is read from a file and as it is stored."""

    id: str  # as its file gave it, so not always unique
    title: str
    text: str
    date: str | None  # ISO
    fields: dict[str, Any]  # the other columns

    def headline(self) -> str:
        return headline(self.title, self.text)

    def as_record(self) -> dict[str, Any]:
        """Give the id, title, text and date as a dict, with the other columns beside them."""
        return {name: getattr(self, name) for name in ("id", "title", "text", "date")} | self.fields

    def has_made_id(self) -> bool:
        """Tell whether its file gave it no id, so that one was made from its content."""
        stem = self.id.partition("-")[0]
        return len(stem) == 2 * _MADE_ID_BYTES and stem == _made_id(self.title, self.text)

    def field(self, use: str) -> str:
        """Give the article's "source", "url" or "translation", or "" if it has none."""
        column = find_field(use, self.fields)
        return as_text(self.fields[column]) if column else ""

    def web_address(self) -> str:
        """Give the article's url if that is safe to link to, and otherwise ""."""
        url = self.field("url").strip()
        return url if _WEB_ADDRESS.fullmatch(url) else ""


def analysed_text(title: str, text: str) -> str:
    """Join an article's headline and text into the one string in which its terms are counted."""
    return f"{title}\n{text}"


def read_articles(files: Files, options: ReadOptions, receipt: Receipt) -> Iterator[Article]:
    tables = read_tables(files, options, receipt)
    return (article for _, article in articles_in(tables, options, receipt))


def read_article_tables(
    files: Files, options: ReadOptions, receipt: Receipt, in_memory: Iterable[InputTable] = ()
) -> Iterator[Iterator[Article]]:
    """Give the articles table by table: first those that are in memory, and then the files'."""
    filled = [table for table in in_memory if table.rows]
    receipt.n_parsed += sum(len(table.rows) for table in filled)
    for table in chain(filled, read_tables(files, options, receipt)):
        yield (article for _, article in articles_in([table], options, receipt))


def articles_in(
    tables: Iterable[InputTable], options: ReadOptions, receipt: Receipt
) -> Iterator[tuple[Message, Article]]:
    """Yield each article of the tables, together with its place in its file."""
    for table in tables:
        if not (columns := _choose_columns(table, options, receipt)):
            continue
        made_ids: Counter[str] = Counter()  # for each table, since daily files may overlap
        known = {*table.columns}
        uses = {use: columns.pop(use, None) for use in USES}
        is_translated = uses["translation"] or find_field("translation", table.columns)
        for number, row in _with_uses(table, uses):
            if not known.issuperset(row):  # a key that the start of a long file did not have
                late = named_columns([column for column in row if column not in known])
                columns = {role: column or late[role] for role, column in columns.items()}
                known.update(row)
            place = table.place(number)
            if article := _make_article(row, columns, options, made_ids, place, receipt):
                if is_translated:
                    _note_if_unaligned(article, place, receipt)
                yield place, article


def _with_uses(table: InputTable, uses: Columns) -> Iterable[NumberedRow]:
    """Give the rows, with the columns that the user chose for a use under that use's name."""
    names = {column: use for use, column in uses.items() if column and column != use}
    if not names:
        return table.entries()
    names = {use: f"other {use}" for use in names.values()} | names
    return (
        (number, {names.get(column, column): value for column, value in row.items()})
        for number, row in table.entries()
    )


def _note_if_unaligned(article: Article, place: Message, receipt: Receipt) -> None:
    translation = article.field("translation")
    if translation.strip() and not parallel_lines(article.text, translation):
        receipt.note("unaligned_translation", place=place)


def _choose_columns(table: InputTable, options: ReadOptions, receipt: Receipt) -> Columns | None:
    """Decide which column plays each role. The result is None if the table is left out."""
    chosen = options.columns_for(table.layout, table.columns)
    is_left_out = chosen.keys() == {*ROLES} and not any(chosen.values())
    if is_left_out or (table.is_aside and not options.takes_aside(table.layout)):
        receipt.skip_file("sheet_aside" if table.is_aside else "left_out", file=table.file)
        return None
    if table.has_fixed_roles:
        return named_columns(table.columns)
    listed = ", ".join(f'"{column}"' for column in table.columns[:_COLUMNS_LISTED])
    for column in chosen.values():
        if column and column not in table.columns:
            raise UserError("no_such_column", file=table.file, column=column, columns=listed)
    free = [column for column in table.columns if column not in chosen.values()]
    columns = guess_columns(free, table.rows) | chosen
    is_headlines = columns["title"] and not {*free} - {*columns.values()}
    if "text" not in chosen and not (columns["text"] or is_headlines):
        if any(is_prose(cell) for row in table.rows[:_ROWS_SAMPLED] for cell in row.values()):
            raise UserError("no_text_column", file=table.file, columns=listed)
        receipt.skip_file("no_rows", file=table.file)
        return None
    _tell_guesses(
        {role: column for role, column in columns.items() if role not in chosen},
        free,
        table,
        receipt,
    )
    return columns


def _tell_guesses(guessed: Columns, free: list[str], table: InputTable, receipt: Receipt) -> None:
    """Note in the receipt each text or date column that was not the only obvious choice."""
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
    options: ReadOptions,
    made_ids: Counter[str],
    place: Message,
    receipt: Receipt,
) -> Article | None:
    if _has_surrogate(row):
        row = json.loads(_SURROGATE.sub("\ufffd", json.dumps(row, ensure_ascii=False)))
    cell = {role: as_text(row.get(column) if column else None) for role, column in columns.items()}
    for role in ("title", "date"):
        if cell[role].startswith("{") and isinstance(wrapped := row[columns[role] or ""], dict):
            # Some services wrap a value, as in {"main": "…", "kicker": null} or {"$date": "…"}.
            cell[role] = as_text(next(filter(None, wrapped.values()), None))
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
    date = options.date(cell["date"]) if cell["date"].strip() else None
    is_unreadable = date is None and bool(cell["date"].strip())
    if is_unreadable:
        key = "ambiguous_date" if needs_order(cell["date"]) else "unreadable_date"
        receipt.note(key, place=place, value=cell["date"][:_QUOTED_LENGTH])
    if is_unreadable or time_of_day(cell["date"]):
        fields[DATE_AS_WRITTEN] = cell["date"]

    identifier = cell["id"].strip()
    if not identifier:
        digest = _made_id(cell["title"], cell["text"])
        made_ids[digest] += 1
        identifier = digest if made_ids[digest] == 1 else f"{digest}-{made_ids[digest]}"
    return Article(identifier, cell["title"], cell["text"], date, fields)


def _made_id(title: str, text: str) -> str:
    """Make an id from the content, so that the same file brings the same ids every time."""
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
    """Turn a cell of any JSON type into text. A list of strings is taken for paragraphs."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"  # pandas makes floats of whole numbers if one is missing
    return json.dumps(value, ensure_ascii=False)


def _has_surrogate(row: dict[str, Any]) -> bool:
    """Tell whether a row has half a character, which JSON can spell but no database can hold."""
    try:
        "".join([*row, *map(as_text, row.values())]).encode("utf-16")
    except UnicodeEncodeError:
        return True
    return False
