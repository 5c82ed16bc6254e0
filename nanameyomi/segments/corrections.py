"""The boundaries that users have set on the page. They are training data."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from nanameyomi import once
from nanameyomi.once import ActionId
from nanameyomi.read_only import check_writable
from nanameyomi.storage import segmentation_database
from segmentation.analysis import fingerprint
from segmentation.labelled import UNNAMED, LabelledText, move_offsets

_SELECT = "SELECT id, title, text, boundaries FROM corrections"


def all_texts() -> list[LabelledText]:
    with segmentation_database.connect() as stored:
        return [_text(*row) for row in stored.execute(f"{_SELECT} ORDER BY rowid")]


def find(text: str) -> LabelledText | None:
    with segmentation_database.connect() as stored:
        return _find(stored, text)


def amend(
    text: LabelledText,
    seen: Iterable[int],
    changes: Mapping[int, bool],
    action_id: ActionId | None = None,
) -> None:
    """Set or clear the boundaries at these offsets, and keep those that others have set.

    A text's first correction starts from the boundaries that the user had `seen`.
    """
    with _writing(action_id) as stored:
        if found := _find(stored, text.text):
            seen = move_offsets(found.answers[UNNAMED], found.text, text.text).tolist()
        offsets = sorted(int(offset) for offset in {*seen, *changes} if changes.get(offset, True))
        stored.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?) ON CONFLICT (fingerprint)"
            " DO UPDATE SET text = excluded.text, boundaries = excluded.boundaries",
            (text.fingerprint, text.id, text.title, text.text, json.dumps(offsets)),
        )


def discard(text: str, action_id: ActionId | None = None) -> None:
    with _writing(action_id) as stored:
        stored.execute("DELETE FROM corrections WHERE fingerprint = ?", (fingerprint(text),))


def erase(texts: Iterable[str]) -> None:
    """Discard these texts' corrections, and leave no trace of any discarded one in the file."""
    with _writing(None) as stored:
        doomed = ((fingerprint(text),) for text in texts)
        stored.executemany("DELETE FROM corrections WHERE fingerprint = ?", doomed)
    with segmentation_database.connect() as stored:
        stored.execute("VACUUM")


@contextmanager
def _writing(action_id: ActionId | None) -> Iterator[sqlite3.Connection]:
    check_writable()  # first, as a read-only server leaves a file of format 1 as it is
    with segmentation_database.connect() as stored:
        once.begin(stored, action_id)
        yield stored


def _find(stored: sqlite3.Connection, text: str) -> LabelledText | None:
    row = stored.execute(f"{_SELECT} WHERE fingerprint = ?", (fingerprint(text),)).fetchone()
    return _text(*row) if row else None


def _text(id_: str, title: str, text: str, boundaries: str) -> LabelledText:
    return LabelledText(id_, title, text, {UNNAMED: tuple(json.loads(boundaries))})
