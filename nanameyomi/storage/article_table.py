"""The stored articles. A row is written once, and changes only when it is erased."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from nanameyomi.errors import DamagedFileError
from nanameyomi.ingest import Article, analysed_text
from nanameyomi.ingest.identity import WordingHash
from nanameyomi.search.containing import contains

_COLUMNS = "id, title, text, date, fields"
_SELECT = f"SELECT row, checksum, {_COLUMNS} FROM articles"
_NOT_UNDONE = "NOT EXISTS (SELECT 1 FROM gone WHERE row = articles.row AND NOT is_erased)"
_IS_GONE = "row IN (SELECT row FROM gone)"
_HEADLINES_AT_ONCE = 1000  # so that a finder which wants only the first few rows can stop early

Found = Iterator[tuple[int, Article]]  # each after its row


class ArticleTable:
    """Reads and writes articles by row, and checks each one against its checksum as it is read."""

    def __init__(self, connection: sqlite3.Connection, file: Path) -> None:
        self._connection, self._file = connection, file
        self._seen_columns: set[str] = set()

    def __len__(self) -> int:
        query = "SELECT coalesce(max(row) + 1, 0) FROM articles"
        return int(self._connection.execute(query).fetchone()[0])

    def __getitem__(self, row: int) -> Article:
        for _, article in self._find("row = ?", row):
            return article
        raise DamagedFileError.at(self._file, f"row {row} is missing")

    def add(self, row: int, article: Article, wording: WordingHash) -> None:
        values = _values(article)
        self._connection.execute(
            f"INSERT INTO articles (row, checksum, text_hash, title_hash, {_COLUMNS})"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (row, checksum_of(values), *wording, *values),
        )
        if not self._seen_columns.issuperset(article.fields):
            self._seen_columns.update(article.fields)
            named = ((name, row) for name in article.fields)
            self._connection.executemany("INSERT OR IGNORE INTO columns VALUES (?, ?)", named)

    def blank(self, row: int, kept_id: str) -> None:
        """Wipe a row, apart from its day and the hashes by which a re-import is recognised."""
        values = _values(Article(kept_id, "", "", self[row].date, {}))
        self._connection.execute(
            f"UPDATE articles SET (checksum, {_COLUMNS}) = (?, ?, ?, ?, ?, ?) WHERE row = ?",
            (checksum_of(values), *values, row),
        )

    def verify(self, n_rows: int) -> None:
        """Raise `DamagedFileError` unless there are so many rows, each as it was written."""
        if (n_found := sum(1 for _ in self._checked(self._connection.execute(_SELECT)))) != n_rows:
            raise DamagedFileError.at(self._file, f"it has {n_found} of {n_rows} rows")

    def with_id(self, id_: str) -> Found:
        """Find the rows with this id, the latest first, including those of undone batches."""
        return self._find("id = ? ORDER BY row DESC", id_)

    def with_wording(self, wording: WordingHash, before_row: int) -> Found:
        """Find the earlier rows with this wording, including erased ones."""
        condition = "text_hash = ? AND title_hash = ? AND +row < ?"
        return self._find(f"{condition} AND {_NOT_UNDONE}", *wording, before_row)

    def with_id_and_wording(self, id_: str, wording: WordingHash) -> Found:
        condition = "id = ? AND text_hash = ? AND title_hash = ?"
        return self._find(f"{condition} AND {_NOT_UNDONE}", id_, *wording)

    def rows_with_hashes(self, text_hash: int, title_hash: int | None) -> list[int]:
        """Find the rows that still hold this text, under any headline if none is given."""
        query = """SELECT row FROM articles
            WHERE text_hash = ? AND title_hash = coalesce(?, title_hash)
            AND row NOT IN (SELECT row FROM gone WHERE is_erased)"""
        return [row for (row,) in self._connection.execute(query, (text_hash, title_hash))]

    def in_order(self) -> Found:
        return self._find("true ORDER BY row")

    def analysed_texts(self, rows: Iterable[int]) -> list[str]:
        """Return the `analysed_text` of each of these rows. That of a row that is gone is blank."""
        return [analysed_text(*next(self.texts(row), ("", ""))) for row in rows]

    def texts(self, first_row: int) -> Iterator[tuple[str, str]]:
        """Give the title and text of every row from this one on. A row that is gone has neither."""
        query = f"""SELECT iif({_IS_GONE}, '', title), iif({_IS_GONE}, '', text)
            FROM articles WHERE row >= ? ORDER BY row"""
        return self._connection.execute(query, (first_row,))

    def openings(self, rows: Iterable[int], length: int) -> Iterator[tuple[str, str]]:
        """Yield the title and the first characters of the text of each of these ascending rows."""
        query = """SELECT title, substr(text, 1, ?) FROM articles
            WHERE row IN (SELECT value FROM json_each(?)) ORDER BY row"""
        return self._connection.execute(query, (length, json.dumps([*map(int, rows)])))

    def title_lengths(self, rows: list[int]) -> list[int]:
        """Count the characters of each row's title. A row that is no longer stored has none."""
        query = (
            "SELECT coalesce(length(title), 0) FROM json_each(?) AS wanted"
            " LEFT JOIN articles ON row = wanted.value ORDER BY wanted.key"
        )
        return [length for (length,) in self._connection.execute(query, (json.dumps(rows),))]

    def dates(self, first_row: int) -> list[str | None]:
        query = "SELECT date FROM articles WHERE row >= ? ORDER BY row"
        return [date for (date,) in self._connection.execute(query, (first_row,))]

    def column_names(self) -> list[str]:
        query = "SELECT name FROM columns ORDER BY rowid"
        return [name for (name,) in self._connection.execute(query)]

    def fields(self, n_rows: int) -> list[dict[str, Any]]:
        """Give the other columns of the first rows. A row that is gone has none."""
        query = f"SELECT iif({_IS_GONE}, '{{}}', fields) FROM articles WHERE row < ? ORDER BY row"
        found = self._connection.execute(query, (n_rows,))
        return list(json.loads(f"[{','.join(fields for (fields,) in found)}]"))

    def shapes(self, n_rows: int) -> Iterator[tuple[int, str, int]]:
        """Give each of the first rows, its fields' names as one string, and its size in bytes."""
        query = """SELECT row, (SELECT json_group_array(key) FROM json_each(fields)),
            length(CAST(id || title || text || fields AS BLOB)) FROM articles WHERE row < ?"""
        return self._connection.execute(query, (n_rows,))

    def ids(self) -> list[str]:
        """List the id of every row, in order."""
        return [id_ for (id_,) in self._connection.execute("SELECT id FROM articles ORDER BY row")]

    def rows_with_words(self, words: str) -> Iterator[int]:
        """Those with these words in the headline or as the id, or in the text if untitled."""
        query = "SELECT row, id = ?, iif(title = '', text, title) FROM articles ORDER BY row"
        cursor = self._connection.execute(query, (words,))
        while batch := cursor.fetchmany(_HEADLINES_AT_ONCE):
            rows, has_id, headlines = zip(*batch, strict=True)
            yield from compress(rows, contains(headlines, words) | np.array(has_id, np.bool_))

    def _find(self, condition: str, *values: object) -> Found:
        found = self._connection.execute(f"{_SELECT} WHERE {condition}", values)
        for row, (id_, title, text, date, fields) in self._checked(found):
            yield row, Article(id_, title, text, date, json.loads(fields))

    def _checked(self, found: Iterable[tuple[Any, ...]]) -> Iterator[tuple[int, list[Any]]]:
        for row, checksum, *values in found:
            if checksum_of(values) != checksum:
                raise DamagedFileError.at(self._file, f"row {row} has changed")
            yield row, values


def checksum_of(values: Iterable[object]) -> int:
    """Sum a row's columns from its id on, since SQLite would not notice a changed byte."""
    return zlib.crc32("\0".join(map(str, values)).encode("utf-16-le"))


def _values(article: Article) -> tuple[str | None, ...]:
    fields = json.dumps(article.fields, ensure_ascii=False)
    return article.id, article.title, article.text, article.date, fields
