"""Stores what Skim's keys and buttons do: marks, removals, and the undoing of them.

ui/skim/actions.js makes these actions, and ui/server/saving.py receives them.
"""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nanameyomi import Corpus, Library
from nanameyomi.api.types import Edit
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId
from nanameyomi.ui.common.action_corpus import corpus_of_action
from nanameyomi.ui.common.address import read_scope
from nanameyomi.ui.common.read_marks import rows_read_with
from nanameyomi.ui.skim.protocol import (
    BranchAction,
    ReadAction,
    RemovalAction,
    SkimAction,
    StarAction,
    StoryAction,
    TypingAction,
    UndoEditAction,
    UndoReadAction,
    UndoStoryAction,
)


@dataclass(frozen=True)
class Notice:
    """What Skim says about an action that it has stored, as a key of its wording with details."""

    key: str
    details: dict[str, Any] = field(default_factory=dict)
    undo: SkimAction | None = None


def apply_skim_action(action: SkimAction, action_id: ActionId, library: Library) -> Notice | None:
    """Store an action. A `UserError` refuses it, and `AlreadyApplied` means that it is a repeat."""
    corpus = corpus_of_action(action["corpus"], library)
    match action["kind"]:
        case "read" | "star" | "tags" | "note":
            _mark_article(corpus, action, action_id)
            return None
        case "follow":
            rows = _existing_rows(corpus, action["rows"])[:1]
            corpus.marks.follow(is_followed=bool(action["value"]), rows=rows, action_id=action_id)
            return None
    # A repeat must be recognised first, or it would be refused for finding its branch changed.
    corpus.marks.check_new(action_id)
    match action["kind"]:
        case "read_branch" | "unread_branch":
            return _mark_branch(corpus, action, action_id)
        case "join" | "take_out":
            return _change_story(corpus, action, action_id)
        case "undo_story_edit":
            corpus.story_edits.undo(int(action["edit"]), action_id=action_id)
            return Notice("undone")
        case "undo_read":
            rows = _existing_rows(corpus, action["rows"])
            _set_read(corpus, rows, bool(action["value"]), action_id)
            return Notice("undone")
    notice = _change_corpus(corpus, action)
    corpus.marks.record(action_id)
    return notice


def digest_of(rows: NDArray[np.integer[Any]]) -> int:
    """Hash a branch's rows, so that an action can say briefly which articles were shown."""
    return zlib.crc32(rows.tobytes())


def undoing(corpus: Corpus, edit: Edit) -> UndoEditAction:
    """Make the action that takes back an edit of the vocabulary."""
    return {"kind": "undo_edit", "corpus": corpus.id, "edit": edit.to_json()}


def _mark_article(
    corpus: Corpus, action: ReadAction | StarAction | TypingAction, action_id: ActionId
) -> None:
    marks, rows = corpus.marks, _existing_rows(corpus, action["rows"])[:1]
    match action["kind"]:
        case "read":
            rows = rows_read_with(corpus, action["rows"], action["n_rows"])
            _set_read(corpus, rows, bool(action["value"]), action_id)
        case "star":
            marks.star(is_starred=bool(action["value"]), rows=rows, action_id=action_id)
        case "tags":
            marks.set_tags(
                tags=action["value"], rows=rows, seen=action["seen"], action_id=action_id
            )
        case "note":
            marks.set_note(
                note=action["value"], rows=rows, seen=action["seen"], action_id=action_id
            )


def _mark_branch(corpus: Corpus, action: BranchAction, action_id: ActionId) -> Notice:
    is_read, rows = action["kind"] == "read_branch", _branch_rows(corpus, action)
    changed = rows[corpus.marks.load().is_read[rows] != is_read].tolist()
    _set_read(corpus, changed, is_read, action_id)
    undo = UndoReadAction(kind="undo_read", corpus=corpus.id, rows=changed, value=not is_read)
    return Notice("marked_read" if is_read else "marked_unread", {"n": len(changed)}, undo)


def _change_story(corpus: Corpus, action: StoryAction, action_id: ActionId) -> Notice:
    rows, edits = _existing_rows(corpus, action["rows"]), corpus.story_edits
    if action["kind"] == "join":
        edit = edits.join(rows=(rows[0], rows[-1]), action_id=action_id)
    else:
        edit = edits.take_out(row=rows[0], action_id=action_id)
    undo = UndoStoryAction(kind="undo_story_edit", corpus=corpus.id, edit=edit.number)
    return Notice("joined" if action["kind"] == "join" else "taken_out", undo=undo)


def _set_read(corpus: Corpus, rows: list[int], is_read: bool, action_id: ActionId) -> None:
    corpus.marks.set_read(is_read=is_read, rows=rows, rewrites=False, action_id=action_id)


def _change_corpus(corpus: Corpus, action: SkimAction) -> Notice:
    """Remove, restore or undo an edit.

    These changes commit before the action's id is recorded. That is safe, because making one of
    them a second time changes nothing.
    """
    match action["kind"]:
        case "restore":
            corpus.restore(rows=_existing_rows(corpus, action["rows"]))
            return Notice("undone")
        case "undo_edit":
            corpus.vocabulary.undo(Edit.from_json(action["edit"]))
            return Notice("undone")
        case "remove":
            rows = _existing_rows(corpus, action["rows"])
        case "remove_branch":
            rows = _branch_rows(corpus, action).tolist()
        case unknown:
            raise ValueError(f"No action is called {unknown!r}.")
    corpus.remove(rows=rows)
    undo = RemovalAction(kind="restore", corpus=corpus.id, rows=rows)
    return Notice("removed", {"n": len(rows)}, undo)


def _branch_rows(corpus: Corpus, action: BranchAction) -> NDArray[np.integer[Any]]:
    """Find the articles that the branch had on the screen, and refuse if it now has others."""
    tree = corpus.select(read_scope(action["scope"]), _existing_rows(corpus, action["kept"])).tree
    node = action["node"]
    if not 0 <= node < len(tree) or digest_of(tree.rows(node)) != action["digest"]:
        raise UserError("action_branch_changed")
    return tree.rows(node)


def _existing_rows(corpus: Corpus, rows: list[int]) -> list[int]:
    """Return the rows as they are, or refuse the action if the corpus lacks any of them."""
    if not all(type(row) is int and 0 <= row < corpus.entry.build.n_rows for row in rows):
        raise UserError("action_article_gone")
    return rows
