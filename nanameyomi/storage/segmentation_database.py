"""One SQLite file for all that users teach the segmenter: models, corrections and thesauri."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from nanameyomi import once
from nanameyomi.errors import UserError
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


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    """Whatever is written is committed at the end of the block, or not at all."""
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
