"""The errors that users are told of, and failures of the disk put into their words."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from nanameyomi.messages import Message

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota, or a log that cannot grow, only as a write that failed.
_SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_SQLITE_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# With less room than this, a file that cannot be opened or made is put down to the full disk.
_NEARLY_FULL_BYTES = 2**16


class UserError(Exception):
    """Tells of something that the user can put right. It is shown without a traceback."""

    def __init__(self, key: str, **details: Any) -> None:
        super().__init__(key)
        self.message = Message(key, details)

    def __str__(self) -> str:
        return self.message.text()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would call `__init__` again, which takes other arguments in every subclass."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class DamagedFileError(UserError):
    """Tells that a file which cannot be derived from others is missing or has changed."""

    @staticmethod
    def at(file: Path, reason: object) -> "DamagedFileError":
        return DamagedFileError("damaged_file_of_corpus", file=str(file), reason=str(reason))


@contextmanager
def explained() -> Iterator[None]:
    """Turn what the system raises into a `UserError`."""
    try:
        yield
    except (BrokenExecutor, MemoryError) as error:
        raise UserError("worker_died") from error
    except (OSError, sqlite3.Error) as error:
        raise describe_system_error(error) from error


def describe_database_error(file: Path, error: sqlite3.Error) -> UserError:
    """Tell damage from a disk that is only full, since their remedies are opposite."""
    # SQLite gives no code of its own to a table that is gone, as in a file that was emptied.
    is_emptied = str(error).startswith(("no such table", "Could not decode"))
    if _code(error) & 0xFF in _SQLITE_DAMAGE or is_emptied:
        return DamagedFileError.at(file, error)
    if not file.exists():
        return DamagedFileError.at(file, "it is missing")
    with suppress(OSError):
        if shutil.disk_usage(file.parent).free < _NEARLY_FULL_BYTES:
            return UserError("disk_full", reason=str(error))
    return describe_system_error(error)


def describe_system_error(error: OSError | sqlite3.Error) -> UserError:
    is_full = (
        error.errno in _NO_ROOM if isinstance(error, OSError) else _code(error) in _SQLITE_NO_ROOM
    )
    return UserError("disk_full" if is_full else "system_error", reason=str(error))


def _code(error: sqlite3.Error) -> int:
    """An error that Python raised, and SQLite did not, has the code zero."""
    return getattr(error, "sqlite_errorcode", 0)
