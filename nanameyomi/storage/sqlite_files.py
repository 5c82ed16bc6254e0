"""Opens, copies and checks the SQLite files of a corpus."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from nanameyomi.errors import DamagedFileError, UserError, describe_database_error
from nanameyomi.storage.leases import Lease

_WAIT_SECONDS = 30
_NO_SHARED_MEMORY = (sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMOPEN)


class _Connection(sqlite3.Connection):
    """Closes its cursors with itself. One that was left half read would keep the file open."""

    def __init__(self, file: Path) -> None:
        super().__init__(uri_of(file), _WAIT_SECONDS, uri=True)
        self._cursors_made: list[weakref.ref[sqlite3.Cursor]] = []

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        cursor = super().execute(sql, parameters)
        while self._cursors_made and self._cursors_made[-1]() is None:
            self._cursors_made.pop()
        self._cursors_made.append(weakref.ref(cursor))
        return cursor

    def close(self) -> None:
        for cursor in filter(None, (made() for made in self._cursors_made)):
            cursor.close()
        super().close()


def create(file: Path, schema: str) -> None:
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(schema)


@contextmanager
def transaction(file: Path) -> Iterator[sqlite3.Connection]:
    """Open a file. Whatever is written is committed at the end of the block, or not at all."""
    with closing(Lease(file.parent)):
        try:
            with closing(_connect(file)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            raise describe_database_error(file, error) from error


def copy(file: Path, target: Path) -> None:
    """Copy the file as it stands at one moment, whoever is writing to it."""
    with transaction(file) as source, closing(sqlite3.connect(target)) as copied:
        source.backup(copied)


def check_structure(file: Path) -> None:
    """Raise `DamagedFileError` unless every page and every index is in order."""
    with transaction(file) as connection:
        (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise DamagedFileError.at(file, finding.splitlines()[-1])


def compact(file: Path) -> None:
    """Write the file anew, so that neither it nor its log holds a trace of what was deleted."""
    with transaction(file) as connection:
        connection.execute("VACUUM")
        is_blocked, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_blocked:
        raise UserError("still_being_read", file=str(file))


def uri_of(file: PurePath) -> str:
    """Make an address that opens the file but never creates it.

    `Path.as_uri` would make a network share's server the address's host, which SQLite refuses.
    """
    path = file.as_posix()
    return f"file://{'' if path.startswith('/') else '/'}{quote(path, '/:')}?mode=rw"


def _connect(file: Path) -> sqlite3.Connection:
    connection = _Connection(file)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode not in _NO_SHARED_MEMORY:
            raise
        # A full disk has no room for the file that readers share. One reader alone needs none.
        connection = _Connection(file)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection
