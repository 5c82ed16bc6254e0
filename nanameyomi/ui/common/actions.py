"""What the keys and buttons of Skim and Segment store: marks, removals and corrections.

An action is a JSON object with a `kind`. It names its own target and needs nothing from the
session in which it was made, so it means the same whenever it arrives.
"""

import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.selection import select
from nanameyomi.api.snapshots import open_shared
from nanameyomi.build import upkeep
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId
from nanameyomi.segments import corrections
from nanameyomi.storage import database, marks
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError, list_corpora
from nanameyomi.storage.edit_records import Edit
from nanameyomi.ui.common.address import read_scope
from nanameyomi.ui.server.visitors import Visitor
from segmentation.labelled import LabelledText

Action = dict[str, Any]


@dataclass(frozen=True)
class Notice:
    """What Skim says about an action that it has stored."""

    key: str  # in words/
    details: dict[str, Any] = field(default_factory=dict)
    undo: Action | None = None


class _Target(NamedTuple):
    entry: CatalogEntry
    marks_folder: Path

    def rows(self, rows: list[int]) -> list[int]:
        if not all(type(row) is int and 0 <= row < self.entry.build.n_rows for row in rows):
            raise UserError("action_article_gone")
        return rows

    def action(self, kind: str, **details: Any) -> Action:
        return {"kind": kind, "corpus": self.entry.id, **details}


def digest_of(rows: NDArray[np.integer[Any]]) -> int:
    """Stands for a branch's articles, so that an action can say which ones were shown."""
    return zlib.crc32(rows.tobytes())


def undoing(entry: CatalogEntry, edit: Edit) -> Action:
    return {"kind": "undo_edit", "corpus": entry.id, "edit": asdict(edit)}


def apply(action: Action, action_id: ActionId, visitor: Visitor | None) -> Notice | None:
    """Raises a `UserError` to refuse it, and `AlreadyApplied` if it has been here before."""
    if "corpus" not in action:
        _correct(action, action_id)
        return None
    entry = next((entry for entry in list_corpora().entries if entry.id == action["corpus"]), None)
    if entry is None:
        raise UserError("action_corpus_gone")
    target = _Target(entry, visitor.marks_folder(entry) if visitor else entry.folder)
    if action["kind"] in ("read", "star", "tags", "note"):
        _mark(target, action, action_id)
        return None
    marks.check_new(target.marks_folder, action_id)  # first, as it would find its branch changed
    if action["kind"] in ("read_branch", "unread_branch", "undo_read"):
        return _mark_branch(target, action, action_id)
    notice = _change_corpus(target, action)
    marks.record(target.marks_folder, action_id)
    return notice


def _mark(target: _Target, action: Action, action_id: ActionId) -> None:
    folder, rows, value = target.marks_folder, target.rows(action["rows"]), action["value"]
    if action["kind"] == "read":
        return marks.set_read(folder, rows_read_by(action, target.entry), bool(value), action_id)
    with database.connect(target.entry.folder) as stored:
        if stored.presence.is_gone(rows[0]):
            raise UserError("action_article_gone")
        row = stored.presence.versions().first_stored(rows[0])
    if action["kind"] == "star":
        marks.set_star(folder, row, bool(value), action_id)
    else:
        write = marks.set_tags if action["kind"] == "tags" else marks.set_note
        write(folder, row, value, action["seen"], action_id)


def rows_read_by(action: Action, entry: CatalogEntry) -> list[int]:
    """With their other versions, but for any that were imported while the action waited."""
    n_rows = min(action["n_rows"], entry.build.n_rows)
    rows = [row for row in action["rows"] if 0 <= row < n_rows]
    with suppress(DamagedIndexError):  # marks do not wait for an index to be mended
        contents = open_shared(entry).contents
        rows += [version for row in rows for version in contents.versions(row) if version < n_rows]
    return rows


def _mark_branch(target: _Target, action: Action, action_id: ActionId) -> Notice:
    folder = target.marks_folder
    if action["kind"] == "undo_read":
        marks.set_read(folder, target.rows(action["rows"]), bool(action["value"]), action_id)
        return Notice("undone")
    is_read, rows = action["kind"] == "read_branch", _branch_rows(target, action)
    was_read = marks.load(folder, target.entry.build.n_rows).is_read
    changed = rows[was_read[rows] != is_read].tolist()
    marks.set_read(folder, changed, is_read, action_id)
    undo = target.action("undo_read", rows=changed, value=not is_read)
    return Notice("marked_read" if is_read else "marked_unread", {"n": len(changed)}, undo)


def _change_corpus(target: _Target, action: Action) -> Notice:
    """These commit apart from the action's id, and each changes nothing if it is made again."""
    match action["kind"]:
        case "restore":
            upkeep.restore(target.entry, target.rows(action["rows"]))
            return Notice("undone")
        case "undo_edit":
            upkeep.undo(target.entry, Edit.from_json(action["edit"]))
            return Notice("undone")
        case "remove":
            rows = target.rows(action["rows"])
        case "remove_branch":
            rows = _branch_rows(target, action).tolist()
        case unknown:
            raise ValueError(f"No action is called {unknown!r}.")
    upkeep.remove(target.entry, rows)
    return Notice("removed", {"n": len(rows)}, target.action("restore", rows=rows))


def _branch_rows(target: _Target, action: Action) -> NDArray[np.integer[Any]]:
    """The articles that the branch had on the screen, or a refusal if it now has others."""
    stored = marks.load(target.marks_folder, target.entry.build.n_rows)
    scope, kept = read_scope(action["scope"]), target.rows(action["kept"])
    tree = select(open_shared(target.entry), scope, stored, kept).tree
    node = action["node"]
    if not 0 <= node < len(tree) or digest_of(tree.rows(node)) != action["digest"]:
        raise UserError("action_branch_changed")
    return tree.rows(node)


def _correct(action: Action, action_id: ActionId) -> None:
    """The action carries its text, which may have been pasted and exist nowhere else."""
    source = action["source"]
    text = LabelledText(source["id"], source["title"], source["text"])
    match action["kind"]:
        case "discard":
            corrections.discard(text.text, action_id)
        case "accept":
            corrections.amend(text, action["seen"], {}, action_id)
        case "boundary":
            corrections.amend(text, action["seen"], {action["offset"]: action["value"]}, action_id)
        case unknown:
            raise ValueError(f"No action is called {unknown!r}.")
