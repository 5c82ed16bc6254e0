"""The boundaries that users have set on the page. They are training data."""

import json
from collections.abc import Iterable

from nanameyomi.segments import database
from segmentation.analysis import fingerprint
from segmentation.labelled import UNNAMED, LabelledText

_SELECT = "SELECT id, title, text, boundaries FROM corrections"


def all_texts() -> list[LabelledText]:
    with database.connect() as stored:
        return [_text(*row) for row in stored.execute(f"{_SELECT} ORDER BY rowid")]


def find(text: str) -> LabelledText | None:
    with database.connect() as stored:
        row = stored.execute(f"{_SELECT} WHERE fingerprint = ?", (fingerprint(text),)).fetchone()
    return _text(*row) if row else None


def save(text: LabelledText, offsets: Iterable[int]) -> None:
    values = (fingerprint(text.text), text.id, text.title, text.text, json.dumps(sorted(offsets)))
    with database.connect() as stored:
        stored.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?) ON CONFLICT (fingerprint)"
            " DO UPDATE SET text = excluded.text, boundaries = excluded.boundaries",
            values,
        )


def discard(text: str) -> None:
    with database.connect() as stored:
        stored.execute("DELETE FROM corrections WHERE fingerprint = ?", (fingerprint(text),))


def _text(id_: str, title: str, text: str, boundaries: str) -> LabelledText:
    return LabelledText(id_, title, text, {UNNAMED: tuple(json.loads(boundaries))})
