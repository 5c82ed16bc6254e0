"""What the desk's keys and buttons change: marks, and which articles are there."""

from functools import partial
from typing import Any

import numpy as np

from nanameyomi.corpus import marks, upkeep
from nanameyomi.corpus.library import Entry, name_now
from nanameyomi.corpus.selection import Selection
from nanameyomi.messages import Problem
from nanameyomi.ui.text import current_text
from nanameyomi.ui.visit import Visit


def take_request(visit: Visit, shown: Selection, request: dict[str, Any]) -> None:
    """Actions apply to what was shown. They run before the page, so no rerun can lose them."""
    visit.request = dict(request)
    if "place" in request:
        visit.move(request["place"])
    for action in request.get("actions", []):
        try:
            _act(visit, shown, **action)
        except Problem as problem:
            visit.tell(current_text().of(problem))


def _act(
    visit: Visit, shown: Selection, kind: str, row: int = 0, value: Any = None, seen: str = ""
) -> None:
    entry = shown.corpus.entry
    folder = visit.marks_folder(entry)
    if kind == "read":
        visit.opened.add(row)
        marks.set_read(folder, shown.corpus.contents.versions(row), value)
    elif kind == "star":
        marks.set_star(folder, row, value)
    elif kind in ("tags", "note"):
        (marks.set_tags if kind == "tags" else marks.set_note)(folder, row, value, seen)
    elif kind == "remove":
        _remove(visit, entry, [row])
    elif kind == "remove_branch":
        _remove(visit, entry, shown.tree.rows(value).tolist())
    elif kind in ("read_branch", "unread_branch"):
        _mark_branch(visit, shown, value, is_read=kind == "read_branch")
    elif kind == "undo" and visit.undo:
        visit.undo()
        visit.tell(current_text()("undone"))


def _remove(visit: Visit, entry: Entry, rows: list[int]) -> None:
    upkeep.remove(name_now(entry), rows)
    visit.tell(
        current_text()("removed", n=len(rows)), lambda: upkeep.restore(name_now(entry), rows)
    )


def _mark_branch(visit: Visit, shown: Selection, node: int, *, is_read: bool) -> None:
    entry, rows = shown.corpus.entry, shown.tree.rows(node)
    rows = np.extract(visit.load_marks(entry).is_read[rows] != is_read, rows)
    marks.set_read(folder := visit.marks_folder(entry), rows, is_read)
    notice = current_text()("marked_read" if is_read else "marked_unread", n=len(rows))
    visit.tell(notice, partial(marks.set_read, folder, rows, not is_read))
