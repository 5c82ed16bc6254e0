"""Keeps what an editor has changed in the drafts of briefings, in the file of the marks.

A quoted sentence is never stored: it is taken from the article's current version whenever a draft
is made. Only the editor's changes are kept, each with the articles whose erasure must delete it.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nanameyomi.once import ActionId
from nanameyomi.storage import marks

WHOLE_DRAFT = -1  # the row of a change that belongs to no article, such as the title

# It is made when it is first written, since a file of format 1 lacks it.
_TABLE = """CREATE TABLE IF NOT EXISTS briefing_edits (
    number INTEGER PRIMARY KEY,  -- ascending in the order of the latest changes
    draft TEXT NOT NULL,
    part TEXT NOT NULL,
    row INTEGER NOT NULL,
    value TEXT NOT NULL,  -- JSON
    sources TEXT NOT NULL,  -- a JSON list of the rows that the value may quote
    UNIQUE (draft, part, row))"""


class DraftPart(NamedTuple):
    """Names something in a draft that can be changed, such as `DraftPart("headline", 12)`."""

    name: str
    row: int = WHOLE_DRAFT


DraftEdits = dict[DraftPart, Any]  # the oldest change first


def load(folder: Path, draft: str) -> DraftEdits:
    """Read a draft's changes. A drop is given as the rows that its item showed."""
    with marks.connect(folder) as stored:
        found = marks.read_if_there(stored, "briefing_edits")
    return {
        DraftPart(name, row): json.loads(sources if name == "dropped" else value)
        for _, key, name, row, value, sources in found
        if key == draft
    }


def store(
    folder: Path,
    draft: str,
    part: DraftPart,
    value: object,
    sources: Sequence[int] = (),
    seen: str | None = None,
    action_id: ActionId | None = None,
) -> None:
    """Change a part, or with None give it back to the automatic draft.

    If the writer had `seen` a text, only that is replaced, and what another tab wrote stays.
    """
    where = "FROM briefing_edits WHERE draft = ? AND part = ? AND row = ?"
    with marks.transaction(folder, action_id) as stored:
        stored.execute(_TABLE)
        if before := stored.execute(f"SELECT value, sources {where}", (draft, *part)).fetchone():
            sources = [*sources, *json.loads(before[1])]
            if seen is not None:
                value = _merged(json.loads(before[0]), seen, str(value))
        stored.execute(f"DELETE {where}", (draft, *part))
        if value is not None:
            cells = (draft, *part, json.dumps(value), json.dumps(sorted({part.row, *sources})))
            stored.execute("INSERT INTO briefing_edits VALUES (NULL, ?, ?, ?, ?, ?)", cells)


def clear(folder: Path, draft: str, action_id: ActionId | None = None) -> None:
    with marks.transaction(folder, action_id) as stored:
        stored.execute(_TABLE)
        stored.execute("DELETE FROM briefing_edits WHERE draft = ?", (draft,))


def erase(folder: Path, rows: set[int]) -> None:
    """Delete every change that may quote these rows. `marks.erase` then compacts the file."""
    with marks.transaction(folder, None) as stored:
        for number, *_, sources in marks.read_if_there(stored, "briefing_edits"):
            if not rows.isdisjoint(json.loads(sources)):
                stored.execute("DELETE FROM briefing_edits WHERE number = ?", (number,))


def _merged(stored: str, seen: str, typed: str) -> str:
    # The page shows a title or a headline without the spaces around it.
    if stored.strip() in (seen.strip(), typed.strip(), ""):
        return typed
    before, found, after = f" / {stored} / ".rpartition(f" / {seen} / ")
    parts = [before[3:], typed, after[:-3]] if found else [stored, typed]
    return " / ".join(filter(None, parts))
