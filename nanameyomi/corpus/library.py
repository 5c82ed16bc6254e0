"""The corpora in the data folder. A corpus's folder has a random name, so names are never paths."""

import hashlib
import re
import secrets
import shutil
import sqlite3
import unicodedata
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from nanameyomi.corpus import database
from nanameyomi.corpus.database import FORMAT_VERSION, Build
from nanameyomi.messages import Problem
from nanameyomi.paths import data_folder
from nanameyomi.read_only import check_writable

MAX_NAME_LENGTH = 100
_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class Entry:
    folder: Path
    name: str
    build: Build

    @property
    def id(self) -> str:
        """Stays the same through renames and rebuilds, so links use it."""
        return self.folder.name


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]  # the latest build first
    unreadable: dict[str, Problem]  # by name, or by folder if the name is lost too


def list_corpora(place: str = "corpora") -> Listing:
    entries, unreadable = [], {}
    for file in data_folder(place).glob(f"*/{database.FILE_NAME}"):
        try:
            with database.connect(file.parent) as stored:
                name, found = stored.name(), stored.format_version()
                if found > FORMAT_VERSION:
                    unreadable[name] = Problem(
                        "newer_format", name=name, found=found, known=FORMAT_VERSION
                    )
                else:
                    entries.append(Entry(file.parent, name, stored.build()))
        except (sqlite3.Error, KeyError, TypeError, ValueError) as error:
            if file.exists():  # or it has just been deleted
                unreadable[str(file)] = Problem("damaged_corpus", file=str(file), reason=str(error))
    return Listing(
        sorted(entries, key=lambda entry: entry.build.finished, reverse=True), unreadable
    )


def find(name: str) -> Entry | None:
    name, listing = clean_name(name), list_corpora()
    if name in listing.unreadable:
        raise listing.unreadable[name]
    return next((entry for entry in listing.entries if entry.name == name), None)


def get(name: str) -> Entry:
    if entry := find(name):
        return entry
    raise Problem("no_such_corpus", name=name)


def name_now(entry: Entry) -> str:
    """For a page that was drawn a while ago: another corpus may since have taken its name."""
    for own in list_corpora().entries:
        if own.id == entry.id:
            return own.name
    raise Problem("corpus_left", name=entry.name)


def check_free(name: str) -> None:
    if find(name):
        raise Problem("name_taken", name=name)


def rename(name: str, new_name: str) -> None:
    new_name = clean_name(new_name)
    if new_name == clean_name(name):
        return
    with reserve(name), reserve(new_name):
        check_free(new_name)
        with database.connect(get(name).folder) as stored:
            stored.set_name(new_name)


def publish(folder: Path, wanted_id: str = "") -> None:
    """Make a finished new corpus visible."""
    database.open_to_readers(folder)
    folder.rename(free_folder("corpora", wanted_id))


def free_folder(place: str, wanted_id: str = "") -> Path:
    is_free = (
        re.fullmatch("[0-9a-f]{8}", wanted_id) and not (data_folder(place) / wanted_id).exists()
    )
    return data_folder(place) / (wanted_id if is_free else secrets.token_hex(4))


@contextmanager
def reserve(name: str, on_wait: Callable[[], None] | None = None) -> Iterator[Path]:
    """The sole right to change the corpus of this name, and a scratch path that is cleared after.

    With `on_wait` it waits its turn for as long as that returns, and without it only a moment.
    The system releases the lock of a killed process, and the next holder clears what it left.
    """
    check_writable()
    scratch = data_folder("work") / hashlib.sha256(clean_name(name).encode()).hexdigest()[:32]
    lock = FileLock(scratch.with_suffix(".lock"), timeout=_PATIENCE_SECONDS)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            if on_wait is None:
                raise Problem("corpus_busy", name=name) from None
            on_wait()
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def unused_name(wanted: str, taken: Container[str]) -> str:
    """The wanted name, or it with the first number that is free. It leaves room for that number."""
    stem = unicodedata.normalize("NFC", wanted[: MAX_NAME_LENGTH - 10]).strip()
    names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)


def clean_name(name: str) -> str:
    """One spelling of a name: macOS hands over file names with their accents taken apart."""
    name = unicodedata.normalize("NFC", name).strip()
    has_control = any(unicodedata.category(char) in ("Cc", "Cs") for char in name)
    if has_control or not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Problem("bad_name", max_length=MAX_NAME_LENGTH)
    return name
