"""What the editor has read, starred, tagged and noted.

Marks go by row, which no rebuild changes. They have their own SQLite file, so that marking never
waits for an import's transaction.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nanameyomi.corpus import database

FILE_NAME = "marks.sqlite"

_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE read (row INTEGER PRIMARY KEY);
CREATE TABLE picks (
    row INTEGER PRIMARY KEY,
    is_starred INTEGER NOT NULL DEFAULT 0,
    tags TEXT NOT NULL DEFAULT '[]',  -- a JSON list
    note TEXT NOT NULL DEFAULT ''
);
"""


@dataclass(frozen=True)
class Pick:
    is_starred: bool = False
    tags: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Marks:
    is_read: NDArray[np.bool_]
    picks: dict[int, Pick]  # of the articles that have a star, a tag or a note

    def pick(self, row: int) -> Pick:
        return self.picks.get(row, Pick())

    def tags(self) -> list[str]:
        return sorted({tag for pick in self.picks.values() for tag in pick.tags})

    def picked(self, *, starred: bool = False, tag: str = "") -> NDArray[np.bool_]:
        mask = np.zeros(len(self.is_read), np.bool_)
        for row, pick in self.picks.items():
            mask[row] = (pick.is_starred or not starred) and (tag in pick.tags or not tag)
        return mask


def create(folder: Path) -> None:
    database.create_file(folder / FILE_NAME, _SCHEMA)


def load(folder: Path, n_rows: int) -> Marks:
    is_read = np.zeros(n_rows, np.bool_)
    with database.transaction(folder / FILE_NAME) as stored:
        query = "SELECT json_group_array(row) FROM read WHERE row < ?"
        is_read[json.loads(stored.execute(query, (n_rows,)).fetchone()[0])] = True
        query = "SELECT * FROM picks WHERE row < ? AND (is_starred OR tags != '[]' OR note != '')"
        picks = {
            row: Pick(bool(is_starred), tuple(json.loads(tags)), note)
            for row, is_starred, tags, note in stored.execute(query, (n_rows,))
        }
    return Marks(is_read, picks)


def set_read(folder: Path, rows: Iterable[int], is_read: bool) -> None:
    change = (
        "INSERT OR IGNORE INTO read VALUES (?)" if is_read else "DELETE FROM read WHERE row = ?"
    )
    with database.transaction(folder / FILE_NAME) as stored:
        stored.executemany(change, ((int(row),) for row in rows))


def set_star(folder: Path, row: int, is_starred: bool) -> None:
    _set(folder, row, "is_starred", is_starred)


def clean_tag(written: str) -> str:
    return unicodedata.normalize("NFKC", written).lstrip("#")


def set_tags(folder: Path, row: int, written: str) -> None:
    """Tags are parted by commas or spaces."""
    tags = dict.fromkeys(filter(None, map(clean_tag, re.split(r"[\s,，、､]+", written))))
    _set(folder, row, "tags", json.dumps(list(tags)))


def set_note(folder: Path, row: int, note: str) -> None:
    _set(folder, row, "note", note if note.strip() else "")


def _set(folder: Path, row: int, column: str, value: object) -> None:
    """One column alone, so that two tabs do not undo each other's other marks."""
    with database.transaction(folder / FILE_NAME) as stored:
        stored.execute(
            f"INSERT INTO picks (row, {column}) VALUES (:row, :value)"
            f" ON CONFLICT (row) DO UPDATE SET {column} = :value",
            {"row": row, "value": value},
        )
