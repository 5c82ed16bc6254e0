"""A corpus's SQLite file: its articles, its name, and which index folders are current.

The index is written beside it first, and one transaction then stores new articles and points to
that index. So a corpus is whole, old or new, at every moment.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nanameyomi.errors import DamagedFileError
from nanameyomi.storage import sqlite_files
from nanameyomi.storage.article_table import ArticleTable
from nanameyomi.storage.batch_table import BatchTable
from nanameyomi.storage.manifest import Manifest
from nanameyomi.storage.presence import Presence
from nanameyomi.storage.stored_names import to_json

# Covers the tables, the marks' too, the index's arrays, and the analysis that made the counts.
FORMAT_VERSION = 2
FILE_NAME = "corpus.sqlite"

# `presence` explains the tables from `removed` to `gone`, and `overlaps` the fingerprints.
_TABLES = """
CREATE TABLE properties (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON
CREATE TABLE articles (
    row INTEGER PRIMARY KEY,  -- from 0 in import order: the article's row in the counts
    checksum INTEGER NOT NULL,  -- of the columns from `id` on
    text_hash INTEGER NOT NULL,  -- these two are `identity.Wording`
    title_hash INTEGER NOT NULL,
    id TEXT NOT NULL,
    date TEXT,
    title TEXT NOT NULL,
    fields TEXT NOT NULL,  -- a JSON object
    text TEXT NOT NULL
);
CREATE INDEX articles_by_id ON articles (id);
CREATE INDEX articles_by_wording ON articles (text_hash, title_hash, id);
CREATE TABLE columns (name TEXT PRIMARY KEY, first_row INTEGER NOT NULL);  -- of any `fields`
CREATE TABLE removed (row INTEGER PRIMARY KEY);
CREATE TABLE versions (row INTEGER PRIMARY KEY, first_row INTEGER NOT NULL);
CREATE TABLE gone (row INTEGER PRIMARY KEY, is_erased INTEGER NOT NULL);
CREATE TABLE erased_wordings (text_hash INTEGER NOT NULL, title_hash INTEGER);
CREATE TABLE batches (
    first_row INTEGER PRIMARY KEY,
    n_rows INTEGER NOT NULL,
    added TEXT NOT NULL,  -- ISO, with its zone
    files TEXT NOT NULL,  -- a JSON list of names
    read_options TEXT NOT NULL  -- a JSON object: all that the corpus remembers from then on
);
CREATE TABLE fingerprints (first_row INTEGER NOT NULL, wordings BLOB NOT NULL, whole INTEGER);
"""


class Database:
    """Stands for an open `corpus.sqlite`, with an object for each group of its tables."""

    def __init__(self, connection: sqlite3.Connection, file: Path) -> None:
        self._connection, self._file = connection, file
        self.articles = ArticleTable(connection, file)
        self.presence = Presence(connection)
        self.batches = BatchTable(connection)

    def commit(self) -> None:
        self._connection.commit()

    def create_tables(self) -> None:
        """Create them one by one, since a script would end the open transaction."""
        for statement in _TABLES.split(";"):
            self._connection.execute(statement)
        self._connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self.set("earlier_ids", [])
        self.set("n_erasures_scrubbed", 0)
        self.set("n_rows_of_unknown_tables", 0)

    def format_version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def name(self) -> str:
        return str(self.get("name"))

    def set_name(self, name: str) -> None:
        self.set("name", name)

    def earlier_ids(self) -> tuple[str, ...]:
        """Give the ids of the corpora that this one is a restored backup of."""
        return tuple(self.get("earlier_ids"))

    def build(self) -> Manifest:
        try:
            return Manifest.from_json(self.get("build"))
        except (KeyError, TypeError, ValueError) as error:
            raise DamagedFileError.at(self._file, error) from error

    def set_build(self, build: Manifest) -> None:
        self.set("build", to_json(build))

    def get(self, key: str) -> Any:
        query = "SELECT value FROM properties WHERE key = ?"
        try:
            return json.loads(self._connection.execute(query, (key,)).fetchone()[0])
        except (TypeError, ValueError) as error:
            raise DamagedFileError.at(self._file, f"its {key} cannot be read") from error

    def set(self, key: str, value: Any) -> None:
        self._connection.execute("REPLACE INTO properties VALUES (?, ?)", (key, json.dumps(value)))


def create(folder: Path) -> None:
    sqlite_files.create(folder / FILE_NAME, "PRAGMA page_size = 16384; VACUUM")
    with connect(folder) as stored:
        stored.create_tables()


def open_to_readers(folder: Path) -> None:
    """Turn on SQLite's log, so that reading never waits for a build.

    A new corpus does without it, since the log would double what its first build writes.
    """
    with sqlite_files.transaction(folder / FILE_NAME) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


@contextmanager
def connect(folder: Path) -> Iterator[Database]:
    with sqlite_files.transaction(folder / FILE_NAME) as connection:
        connection.execute("PRAGMA cache_size = -32000")  # in KB, for the indexes of a large one
        yield Database(connection, folder / FILE_NAME)
