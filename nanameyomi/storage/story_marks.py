"""Keeps the threading of stories, and the editor's changes to it, in the file of the marks.

Like the marks, they go by row. So they outlast batches and rebuilds, travel in backups, hold no
words that an erasure would have to find, and can be written while an import runs.
"""

import sqlite3
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nanameyomi.once import ActionId
from nanameyomi.storage import marks

# Each is made when it is first written, since a file of format 1 has none of them.
_THREADS = "CREATE TABLE IF NOT EXISTS story_threads (id INTEGER PRIMARY KEY, labels BLOB NOT NULL)"
_EDITS = """CREATE TABLE IF NOT EXISTS story_edits (
    number INTEGER PRIMARY KEY AUTOINCREMENT, row INTEGER NOT NULL, joined_row INTEGER)"""
_FOLLOWED = """CREATE TABLE IF NOT EXISTS followed_stories (
    row INTEGER PRIMARY KEY, n_rows INTEGER NOT NULL)"""
_LABEL = np.dtype("<i4")


def load_labels(folder: Path) -> NDArray[np.int32]:
    """Give the story label of each of the first rows, as far as they have been threaded."""
    with marks.connect(folder) as stored:
        return _read_labels(stored)


def save_labels(folder: Path, labels: NDArray[np.int32], n_known: int) -> bool:
    """Store labels that extend the `n_known` stored ones, unless somebody else has done so."""
    with marks.transaction(folder, None) as stored:
        if len(_read_labels(stored)) != n_known:
            return False
        stored.execute(_THREADS)
        blob = labels.astype(_LABEL).tobytes()
        stored.execute("INSERT OR REPLACE INTO story_threads VALUES (0, ?)", (blob,))
    return True


def add_edit(folder: Path, row: int, joined_row: int | None, action_id: ActionId | None) -> int:
    """Store a `marks.StoryEdit`, and return its number."""
    with marks.transaction(folder, action_id) as stored:
        stored.execute(_EDITS)
        change = "INSERT INTO story_edits (row, joined_row) VALUES (?, ?)"
        return int(stored.execute(change, (row, joined_row)).lastrowid or 0)


def drop_edit(folder: Path, number: int, action_id: ActionId | None) -> None:
    with marks.transaction(folder, action_id) as stored:
        stored.execute(_EDITS)
        stored.execute("DELETE FROM story_edits WHERE number = ?", (number,))


def follow(folder: Path, row: int, n_rows: int, action_id: ActionId | None) -> None:
    """Follow the story of a row. The rows from `n_rows` on will be news in it."""
    with marks.transaction(folder, action_id) as stored:
        stored.execute(_FOLLOWED)
        stored.execute("INSERT OR IGNORE INTO followed_stories VALUES (?, ?)", (row, n_rows))


def unfollow(folder: Path, rows: list[int], action_id: ActionId | None) -> None:
    with marks.transaction(folder, action_id) as stored:
        stored.execute(_FOLLOWED)
        stored.executemany("DELETE FROM followed_stories WHERE row = ?", zip(rows))


def _read_labels(stored: sqlite3.Connection) -> NDArray[np.int32]:
    found = marks.read_if_there(stored, "story_threads")
    return np.frombuffer(found[0][1] if found else b"", _LABEL).astype(np.int32)
