"""Lets a folder be deleted only while no process has a file in it open or mapped.

Windows refuses to delete such a file, and would leave half of the folder behind. So whoever reads
a stored folder holds a lease on it, and whoever deletes one first makes sure that nobody does.

A lease is a shared lock on an empty SQLite file. SQLite has such locks on every system, between
threads as well as processes, and the system drops those of a process that is killed.
"""

import gc
import shutil
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

from nanameyomi.paths import data_folder

_WAIT_SECONDS = 60


class Lease:
    """Keeps a folder from deletion until it is closed, or until nothing refers to it any more."""

    def __init__(self, folder: Path) -> None:
        self._connection: sqlite3.Connection | None = None
        # Where no lock can be made, as on a read-only disk, nothing can be deleted either.
        with suppress(OSError, sqlite3.Error):
            if file := _lock_file(folder):
                self._connection = sqlite3.connect(file, _WAIT_SECONDS, check_same_thread=False)
                self._connection.executescript("BEGIN; SELECT * FROM sqlite_master")

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def __del__(self) -> None:
        self.close()  # the connection refers to itself, so it would wait for a collection


def delete_all_unless_leased(
    folders: Iterable[Path], delete: Callable[[Path], None] = shutil.rmtree
) -> None:
    """Delete those that nobody is using. The others stay for a later call."""
    if leased := [folder for folder in folders if not delete_unless_leased(folder, delete)]:
        # A snapshot refers to itself through its caches, so one that this process has dropped
        # keeps its leases until a collection.
        gc.collect()
        for folder in leased:
            delete_unless_leased(folder, delete)


def delete_unless_leased(folder: Path, delete: Callable[[Path], None] = shutil.rmtree) -> bool:
    """Delete a folder if nobody is using it, and return whether it is gone."""
    file = _lock_file(folder)
    assert file, "only stored folders are leased"
    with suppress(OSError, sqlite3.OperationalError):
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            # Without a journal the lock writes nothing, so it works on a full disk too.
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            delete(folder)
        if not folder.exists():
            file.unlink()
    return not folder.exists()


def _lock_file(folder: Path) -> Path | None:
    """A folder that is no part of a stored corpus, such as a temporary copy, has none."""
    if not folder.is_relative_to(corpora := data_folder("corpora")):
        return None
    return data_folder("work") / ".".join([*folder.relative_to(corpora).parts, "lease"])
