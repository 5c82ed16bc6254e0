"""A corpus's SQLite file: its articles, its name, and which index folders are current.

The index is written beside it first, and one transaction then stores new articles and points to
that index. So a corpus is whole, old or new, at every moment.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nanameyomi.corpus.edits import Edit
from nanameyomi.corpus.settings import Settings
from nanameyomi.ingest import Article

# Covers the tables, the marks' too, the index's arrays, and the analysis that made the counts.
FORMAT_VERSION = 1
FILE_NAME = "corpus.sqlite"
INDEX_FOLDER = re.compile("index-[0-9a-f]+")

_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE properties (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON
CREATE TABLE articles (
    row INTEGER PRIMARY KEY,  -- from 0 in import order: the article's row in the counts
    digest BLOB NOT NULL UNIQUE,  -- of all the columns below
    id TEXT NOT NULL,
    date TEXT,
    title TEXT NOT NULL,
    fields TEXT NOT NULL,  -- a JSON object
    text TEXT NOT NULL
);
CREATE INDEX articles_by_id ON articles (id, title);
CREATE TABLE columns (name TEXT PRIMARY KEY);  -- all that any `fields` has
CREATE TABLE removed (row INTEGER PRIMARY KEY);
"""
_COLUMNS = "id, title, text, date, fields"


@dataclass(frozen=True)
class Folders:
    """Where each member of an `index.Index` is."""

    terms: str
    rewrites: str
    fitted: str
    tree: str
    search: tuple[str, ...]

    def names(self) -> list[str]:
        return [self.terms, self.rewrites, self.fitted, self.tree, *self.search]


@dataclass(frozen=True)
class Build:
    """The current index and how it was made."""

    folders: Folders
    settings: Settings
    edits: tuple[Edit, ...]
    n_rows: int  # removed articles included
    n_analysed: int  # rows that were analysed together; later ones came in batches
    n_articles: int
    n_terms: int
    n_main_branches: int
    finished: str  # ISO, with its zone

    # The latest day on which articles were added, and the first row that came on it.
    added_on: str | None
    first_new: int

    # Of the time when the tree was last fitted.
    n_fitted: int  # rows
    fitted_edits: tuple[Edit, ...]
    seconds: float
    effort: dict[str, Any] | None = field(hash=False)  # `clustering.Effort`


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._seen_columns: set[str] = set()

    def commit(self) -> None:
        self._connection.commit()

    def format_version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def name(self) -> str:
        return str(self._get("name"))

    def set_name(self, name: str) -> None:
        self._set("name", name)

    def build(self) -> Build:
        stored = self._get("build")
        folders = Folders(**stored["folders"] | {"search": tuple(stored["folders"]["search"])})
        if not all(map(INDEX_FOLDER.fullmatch, folders.names())):
            raise ValueError("an index folder has a foreign name")
        edits = {key: tuple(map(Edit.from_json, stored[key])) for key in ("edits", "fitted_edits")}
        settings = Settings(**stored["settings"])
        return Build(**stored | edits | {"folders": folders, "settings": settings})

    def set_build(self, build: Build) -> None:
        self._set("build", asdict(build))

    def add(self, article: Article) -> bool:
        """Append an article. False if an identical one is stored."""
        values = (article.id, article.title, article.text, article.date)
        cursor = self._connection.execute(
            f"INSERT OR IGNORE INTO articles (row, digest, {_COLUMNS})"
            " VALUES ((SELECT coalesce(max(row) + 1, 0) FROM articles), ?, ?, ?, ?, ?, ?)",
            (_digest(article), *values, json.dumps(article.fields, ensure_ascii=False)),
        )
        if cursor.rowcount and not self._seen_columns.issuperset(article.fields):
            self._seen_columns.update(article.fields)
            self._connection.executemany(
                "INSERT OR IGNORE INTO columns VALUES (?)", zip(article.fields)
            )
        return cursor.rowcount == 1

    def earlier_self(self, article: Article, *, before_row: int) -> int | None:
        """A row with its id, headline, text, day and source. Other columns come and go."""
        query = """SELECT row FROM articles
            WHERE id = ? AND title = ? AND text = ? AND date IS ? AND row < ?"""
        values = article.id, article.title, article.text, article.date, before_row
        rows = [row for (row,) in self._connection.execute(query, values)]
        source = article.field("source")
        return next((row for row in rows if self.article(row).field("source") == source), None)

    def reused_ids(self, *, from_row: int) -> list[str]:
        """The id of each article from this row on that an earlier article has too."""
        query = """SELECT id FROM articles AS later WHERE row >= ? AND EXISTS
            (SELECT 1 FROM articles WHERE id = later.id AND row < later.row)"""
        return [id_ for (id_,) in self._connection.execute(query, (from_row,))]

    def n_rows(self) -> int:
        return int(
            self._connection.execute("SELECT coalesce(max(row) + 1, 0) FROM articles").fetchone()[0]
        )

    def removed_rows(self) -> list[int]:
        return [row for (row,) in self._connection.execute("SELECT row FROM removed ORDER BY row")]

    def has(self, article: Article) -> bool:
        query = "SELECT 1 FROM articles WHERE digest = ?"
        return self._connection.execute(query, (_digest(article),)).fetchone() is not None

    def set_removed(self, rows: Iterable[int], is_removed: bool) -> None:
        add = "INSERT OR IGNORE INTO removed SELECT row FROM articles WHERE row = ?"
        change = add if is_removed else "DELETE FROM removed WHERE row = ?"
        self._connection.executemany(change, ((int(row),) for row in rows))

    def rows_with_id(self, id_: str) -> list[int]:
        query = "SELECT row FROM articles WHERE id = ? ORDER BY row"
        return [row for (row,) in self._connection.execute(query, (id_,))]

    def texts(self, first_row: int) -> Iterator[tuple[str, str]]:
        """The title and text of every row from this one on."""
        query = "SELECT title, text FROM articles WHERE row >= ? ORDER BY row"
        return self._connection.execute(query, (first_row,))

    def dates(self, first_row: int) -> list[str | None]:
        query = "SELECT date FROM articles WHERE row >= ? ORDER BY row"
        return [date for (date,) in self._connection.execute(query, (first_row,))]

    def column_names(self) -> list[str]:
        return [
            name for (name,) in self._connection.execute("SELECT name FROM columns ORDER BY rowid")
        ]

    def fields(self, n_rows: int) -> list[dict[str, Any]]:
        """Of the first rows."""
        found = self._connection.execute(
            "SELECT fields FROM articles WHERE row < ? ORDER BY row", (n_rows,)
        )
        return list(json.loads(f"[{','.join(own for (own,) in found)}]"))

    def ids(self) -> list[str]:
        """By row."""
        return [id_ for (id_,) in self._connection.execute("SELECT id FROM articles ORDER BY row")]

    def find_rows(self, words: str, limit: int) -> list[int]:
        """The first articles with these words in the headline or id, or in the text if untitled."""
        query = """SELECT row FROM articles
            WHERE (id = :words OR instr(lower(iif(title = '', text, title)), lower(:words)))
            AND row NOT IN removed
            ORDER BY row LIMIT :limit"""
        found = self._connection.execute(query, {"words": words, "limit": limit})
        return [row for (row,) in found]

    def articles(self) -> Iterator[Article]:
        """Those that are not removed."""
        query = f"SELECT {_COLUMNS} FROM articles WHERE row NOT IN removed ORDER BY row"
        return map(_article, self._connection.execute(query))

    def article(self, row: int) -> Article:
        query = f"SELECT {_COLUMNS} FROM articles WHERE row = ?"
        return _article(self._connection.execute(query, (row,)).fetchone())

    def _get(self, key: str) -> Any:
        query = "SELECT value FROM properties WHERE key = ?"
        return json.loads(self._connection.execute(query, (key,)).fetchone()[0])

    def _set(self, key: str, value: Any) -> None:
        self._connection.execute("REPLACE INTO properties VALUES (?, ?)", (key, json.dumps(value)))


def create(folder: Path) -> None:
    folder.mkdir()
    create_file(folder / FILE_NAME, _SCHEMA)


def open_to_readers(folder: Path) -> None:
    """From now on, reading never waits for a build. The log would have doubled the first one."""
    with transaction(folder / FILE_NAME) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


def create_file(file: Path, schema: str) -> None:
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(schema)


def copy(file: Path, target: Path) -> None:
    """As it stands at one moment, whoever is writing to it."""
    with transaction(file) as source, closing(sqlite3.connect(target)) as copied:
        source.backup(copied)


@contextmanager
def transaction(file: Path) -> Iterator[sqlite3.Connection]:
    """Whatever is written is committed at the end of the block, or not at all."""
    address = f"{file.as_uri()}?mode=rw"  # never creates the file
    with closing(sqlite3.connect(address, uri=True, timeout=30)) as connection, connection:
        yield connection


@contextmanager
def connect(folder: Path) -> Iterator[Database]:
    with transaction(folder / FILE_NAME) as connection:
        connection.execute("PRAGMA cache_size = -32000")  # in KB, for the indexes of a large one
        yield Database(connection)


def _digest(article: Article) -> bytes:
    values = (article.id, article.title, article.text, article.date)
    content = "\0".join([*map(str, values), json.dumps(article.fields, sort_keys=True)])
    return hashlib.sha256(content.encode()).digest()[:16]


def _article(columns: tuple[Any, ...]) -> Article:
    id_, title, text, date, fields = columns
    return Article(id_, title, text, date, json.loads(fields))
