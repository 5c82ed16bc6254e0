"""What the editor has read, starred, tagged and noted.

Marks go by row, which no rebuild changes. They have their own SQLite file, so that marking never
waits for an import's transaction. A change with an `action_id` is made once: see `once`.
"""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from nanameyomi import once
from nanameyomi.errors import DamagedFileError
from nanameyomi.once import ActionId
from nanameyomi.read_only import check_writable
from nanameyomi.storage import sqlite_files
from nanameyomi.storage.presence import Versions

FILE_NAME = "marks.sqlite"

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS read (row INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS picks (
    row INTEGER PRIMARY KEY,
    is_starred INTEGER NOT NULL DEFAULT 0,
    tags TEXT NOT NULL DEFAULT '[]',  -- a JSON list
    note TEXT NOT NULL DEFAULT ''
);
{once.TABLE};
COMMIT;
"""


@dataclass(frozen=True)
class Pick:
    """Holds the marks by which an editor picks an article out for the briefing."""

    is_starred: bool = False
    tags: tuple[str, ...] = ()
    note: str = ""


class StoryEdit(NamedTuple):
    """Joins the story of `row` to that of `joined_row` or, without one, takes the article out."""

    number: int
    row: int
    joined_row: int | None


@dataclass(frozen=True)
class Marks:
    """Holds all of a corpus's marks, by row, as they were at one moment."""

    is_read: NDArray[np.bool_]
    picks: dict[int, Pick]  # of the articles that have a star, a tag or a note
    story_edits: tuple[StoryEdit, ...] = ()
    # A row of each followed story, and how many rows the corpus had when it was followed.
    followed: dict[int, int] = field(default_factory=dict)

    def pick(self, row: int) -> Pick:
        return self.picks.get(row, Pick())

    def following(self, versions: Versions) -> "Marks":
        """Move each pick to its article's current version. It is stored under the first."""
        picks = {versions.current(row): pick for row, pick in self.picks.items()}
        return replace(self, picks=picks)

    def resized(self, n_rows: int) -> "Marks":
        """Fit them to a build that a batch has extended meanwhile. Its articles are unread."""
        is_read = self.is_read[:n_rows]
        return replace(self, is_read=np.pad(is_read, (0, n_rows - len(is_read))))

    def tags(self) -> list[str]:
        return sorted({tag for pick in self.picks.values() for tag in pick.tags})

    def picked(self, *, starred: bool = False, tag: str = "") -> NDArray[np.bool_]:
        """Tell for each row whether it has any pick, or else a star or this tag."""
        mask = np.zeros(len(self.is_read), np.bool_)
        for row, pick in self.picks.items():
            mask[row] = (pick.is_starred or not starred) and (tag in pick.tags or not tag)
        return mask


class PrivateCopy:
    """Holds a temporary copy of a corpus's marks, which even a read-only server may change."""

    def __init__(self, original: Path) -> None:
        self._directory = TemporaryDirectory()
        self.folder = Path(self._directory.name)
        copy(original, self.folder)
        _private_copies[self.folder] = self


_private_copies: WeakValueDictionary[Path, PrivateCopy] = WeakValueDictionary()


def create(folder: Path) -> None:
    sqlite_files.create(folder / FILE_NAME, _SCHEMA)


def copy(folder: Path, target: Path) -> None:
    with _naming_damage():
        sqlite_files.copy(folder / FILE_NAME, target / FILE_NAME)


def verify(folder: Path) -> None:
    with _naming_damage():
        sqlite_files.check_structure(folder / FILE_NAME)
    load(folder, 0)  # an emptied file has a sound structure, but no tables


def is_missing(folder: Path) -> bool:
    return not (folder / FILE_NAME).exists()


def erase(folder: Path, rows: Iterable[int]) -> None:
    """Drop these rows' tags and notes, which may quote them, and leave no trace in the file."""
    with transaction(folder, None) as stored:
        stored.executemany("DELETE FROM picks WHERE row = ?", zip(rows))
    sqlite_files.compact(folder / FILE_NAME)


def load(folder: Path, n_rows: int) -> Marks:
    is_read = np.zeros(n_rows, np.bool_)
    with connect(folder) as stored:
        query = "SELECT json_group_array(row) FROM read WHERE row < ?"
        is_read[json.loads(stored.execute(query, (n_rows,)).fetchone()[0])] = True
        query = "SELECT * FROM picks WHERE row < ? AND (is_starred OR tags != '[]' OR note != '')"
        picks = {
            row: Pick(bool(is_starred), tuple(json.loads(tags)), note)
            for row, is_starred, tags, note in stored.execute(query, (n_rows,))
        }
        story_edits = tuple(map(StoryEdit._make, read_if_there(stored, "story_edits")))
        followed = dict(read_if_there(stored, "followed_stories"))
    return Marks(is_read, picks, story_edits, followed)


def read_if_there(stored: sqlite3.Connection, table: str) -> list[Any]:
    """Read one of the tables of `story_marks`, which are only made when they are needed."""
    is_there = stored.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    return stored.execute(f"SELECT * FROM {table} ORDER BY 1").fetchall() if is_there else []


def set_read(
    folder: Path, rows: Iterable[int], is_read: bool, action_id: ActionId | None = None
) -> None:
    change = (
        "INSERT OR IGNORE INTO read VALUES (?)" if is_read else "DELETE FROM read WHERE row = ?"
    )
    with transaction(folder, action_id) as stored:
        stored.executemany(change, ((int(row),) for row in rows))


def set_star(folder: Path, row: int, is_starred: bool, action_id: ActionId | None = None) -> None:
    _change(folder, row, "is_starred", lambda stored: is_starred, action_id)


def clean_tag(written: str) -> str:
    return unicodedata.normalize("NFKC", written).lstrip("#")


def set_tags(
    folder: Path, row: int, written: str, seen: str | None = "", action_id: ActionId | None = None
) -> None:
    """Replace the tags that the writer had `seen`, or all if that is None. Other people's stay."""

    def merged(stored: str) -> str:
        typed = _split_tags(written)
        before = json.loads(stored) if seen is None else _split_tags(seen)
        others = [tag for tag in json.loads(stored) if tag not in before + typed]
        return json.dumps(others + typed)

    _change(folder, row, "tags", merged, action_id)


def set_note(
    folder: Path, row: int, note: str, seen: str | None = "", action_id: ActionId | None = None
) -> None:
    """Replace the note that the writer had `seen`, or all if that is None. Other people's stays."""

    def merged(stored: str) -> str:
        if seen is None:
            return note
        # In whole lines, or a word of one note would be taken for the other.
        before, found, after = f"\n{stored}\n".rpartition(f"\n{seen}\n")
        is_seen = bool(found and seen.strip())
        parts = [before[1:], note, after[:-1]] if is_seen else [*dict.fromkeys([stored, note])]
        return "\n".join(part for part in parts if part.strip())

    _change(folder, row, "note", merged, action_id)


def check_new(folder: Path, action_id: ActionId) -> None:
    """Raise `AlreadyApplied` if this file has recorded the action."""
    with transaction(folder, None) as stored:
        once.check_new(stored, action_id)


def record(folder: Path, action_id: ActionId) -> None:
    """Remember an action whose change is in another file, and does no harm if it is made twice."""
    with transaction(folder, action_id):
        pass


def _split_tags(written: str) -> list[str]:
    return [*dict.fromkeys(filter(None, map(clean_tag, re.split(r"[\s,，、､]+", written))))]


def _change(
    folder: Path, row: int, column: str, change: Callable[[Any], object], action_id: ActionId | None
) -> None:
    """Change one column alone, so that two tabs do not undo each other's other marks."""
    with transaction(folder, action_id) as stored:
        stored.execute("INSERT OR IGNORE INTO picks (row) VALUES (?)", (row,))
        (value,) = stored.execute(f"SELECT {column} FROM picks WHERE row = ?", (row,)).fetchone()
        stored.execute(f"UPDATE picks SET {column} = ? WHERE row = ?", (change(value), row))


@contextmanager
def transaction(folder: Path, action_id: ActionId | None) -> Iterator[sqlite3.Connection]:
    """Every change of marks is one of these transactions."""
    if folder not in _private_copies:
        check_writable()
    with connect(folder) as stored:
        stored.execute(once.TABLE)  # which a file of format 1 lacks
        once.begin(stored, action_id)
        yield stored


@contextmanager
def connect(folder: Path) -> Iterator[sqlite3.Connection]:
    with _naming_damage(), sqlite_files.transaction(folder / FILE_NAME) as stored:
        yield stored


@contextmanager
def _naming_damage() -> Iterator[None]:
    """Marks cannot be derived, so a damaged or missing file is left for its owner to replace."""
    try:
        yield
    except DamagedFileError as damage:
        raise DamagedFileError("damaged_marks", **damage.message.details) from damage
