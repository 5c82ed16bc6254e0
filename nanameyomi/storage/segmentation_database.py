"""One SQLite file for all that users teach the segmenter: models, corrections and thesauri."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Literal, NamedTuple

from nanameyomi import once
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId
from nanameyomi.paths import data_folder
from nanameyomi.read_only import check_writable, is_read_only

FORMAT_VERSION = 2
FILE_NAME = "segmentation.sqlite"

# It adds what is missing in one transaction, so it also brings format 1 up to date.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS models (name TEXT PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS thesauri (name TEXT PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS corrections (
    fingerprint TEXT PRIMARY KEY,  -- of the text
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    boundaries TEXT NOT NULL  -- a JSON list of offsets
);
{once.TABLE};  -- since format 2
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_SELECT_CORRECTIONS = "SELECT id, title, text, boundaries FROM corrections"

# These two tables are alike: each keeps the text of a file under a name.
DocumentTable = Literal["models", "thesauri"]


class StoredCorrection(NamedTuple):
    """A text with the offsets at which a user has said that its paragraphs begin."""

    id: str
    title: str
    text: str
    boundaries: tuple[int, ...]


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    """Open the file. What is written is committed at the end of the block, or not at all."""
    path = data_folder("segmentation") / FILE_NAME
    is_unmade = is_read_only() and not path.exists()
    with (
        closing(sqlite3.connect(":memory:" if is_unmade else path, timeout=30)) as connection,
        connection,
    ):
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found > FORMAT_VERSION:
            raise UserError("newer_format", name=FILE_NAME, found=found, known=FORMAT_VERSION)
        if not found or (found < FORMAT_VERSION and not is_read_only()):
            connection.executescript(_SCHEMA)
        yield connection
        if connection.in_transaction:  # something was written, and raising takes it back
            check_writable()


# Models and thesauri


def document_names(table: DocumentTable) -> list[str]:
    """List the names of the saved models or thesauri, from the oldest on."""
    with connect() as connection:
        return [name for (name,) in connection.execute(f"SELECT name FROM {table} ORDER BY rowid")]


def read_document(table: DocumentTable, name: str) -> str | None:
    """Read the text of a model's or thesaurus's file, or give None if none has this name."""
    with connect() as connection:
        row = connection.execute(f"SELECT document FROM {table} WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else None


def add_document(table: DocumentTable, name: str, document: str) -> bool:
    """Store a model or thesaurus unless its name is taken, and say whether it was stored."""
    with connect() as connection:
        statement = f"INSERT OR IGNORE INTO {table} VALUES (?, ?)"
        return connection.execute(statement, (name, document)).rowcount > 0


def delete_document(table: DocumentTable, name: str) -> bool:
    """Delete a model or thesaurus, and say whether there was one of this name."""
    with connect() as connection:
        return connection.execute(f"DELETE FROM {table} WHERE name = ?", (name,)).rowcount > 0


# Corrections


def all_corrections() -> list[StoredCorrection]:
    """List the corrections in the order in which their texts were first corrected."""
    with connect() as connection:
        rows = connection.execute(f"{_SELECT_CORRECTIONS} ORDER BY rowid")
        return [_to_correction(*row) for row in rows]


def find_correction(fingerprint: str) -> StoredCorrection | None:
    with connect() as connection:
        return _find_correction(connection, fingerprint)


def update_correction(
    fingerprint: str,
    update: Callable[[StoredCorrection | None], StoredCorrection],
    action_id: ActionId | None,
) -> None:
    """Store what `update` makes of a text's present correction. The first id and title stay.

    The write lock is held throughout, so two people who correct one text lose nothing.
    """
    with _writing(action_id) as connection:
        id_, title, text, boundaries = update(_find_correction(connection, fingerprint))
        connection.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?) ON CONFLICT (fingerprint)"
            " DO UPDATE SET text = excluded.text, boundaries = excluded.boundaries",
            (fingerprint, id_, title, text, json.dumps(boundaries)),
        )


def delete_corrections(fingerprints: Iterable[str], action_id: ActionId | None = None) -> None:
    with _writing(action_id) as connection:
        rows = ((fingerprint,) for fingerprint in fingerprints)
        connection.executemany("DELETE FROM corrections WHERE fingerprint = ?", rows)


def vacuum() -> None:
    """Rewrite the file, so that nothing that was ever deleted can be read from it."""
    with connect() as connection:
        connection.execute("VACUUM")


@contextmanager
def _writing(action_id: ActionId | None) -> Iterator[sqlite3.Connection]:
    # This comes first, since a read-only server leaves a file of format 1 without an actions table.
    check_writable()
    with connect() as connection:
        once.begin(connection, action_id)
        yield connection


def _find_correction(connection: sqlite3.Connection, fingerprint: str) -> StoredCorrection | None:
    query = f"{_SELECT_CORRECTIONS} WHERE fingerprint = ?"
    row = connection.execute(query, (fingerprint,)).fetchone()
    return _to_correction(*row) if row else None


def _to_correction(id_: str, title: str, text: str, boundaries: str) -> StoredCorrection:
    return StoredCorrection(id_, title, text, tuple(json.loads(boundaries)))
