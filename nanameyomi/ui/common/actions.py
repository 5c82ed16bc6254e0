"""What the keys and buttons of Skim and Segment store: marks, removals and corrections.

An action is a JSON object with a `kind`. It names its own target and needs nothing from the
session in which it was made, so it means the same whenever it arrives.
"""

import zlib
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nanameyomi import Corpus
from nanameyomi.api.types import Edit
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId
from nanameyomi.segments import corrections
from nanameyomi.ui.common.address import read_scope
from nanameyomi.ui.server.visitors import SERVER_LIBRARY, Visitor
from segmentation.labelled import LabelledText

Action = dict[str, Any]


@dataclass(frozen=True)
class Notice:
    """What Skim says about an action that it has stored."""

    key: str  # in words/
    details: dict[str, Any] = field(default_factory=dict)
    undo: Action | None = None


def digest_of(rows: NDArray[np.integer[Any]]) -> int:
    """Stands for a branch's articles, so that an action can say which ones were shown."""
    return zlib.crc32(rows.tobytes())


def undoing(corpus: Corpus, edit: Edit) -> Action:
    return _action_on(corpus, "undo_edit", edit=edit.to_json())


def apply(action: Action, action_id: ActionId, visitor: Visitor | None) -> Notice | None:
    """Raises a `UserError` to refuse it, and `AlreadyApplied` if it has been here before."""
    if "corpus" not in action:
        _correct(action, action_id)
        return None
    library = visitor.library if visitor else SERVER_LIBRARY
    corpus = next((found for found in library.corpora() if found.id == action["corpus"]), None)
    if corpus is None:
        raise UserError("action_corpus_gone")
    if action["kind"] in ("read", "star", "tags", "note"):
        _mark(corpus, action, action_id)
        return None
    corpus.marks.check_new(action_id)  # first, as it would find its branch changed
    if action["kind"] in ("read_branch", "unread_branch", "undo_read"):
        return _mark_branch(corpus, action, action_id)
    notice = _change_corpus(corpus, action)
    corpus.marks.record(action_id)
    return notice


def _mark(corpus: Corpus, action: Action, action_id: ActionId) -> None:
    marks, rows, value = corpus.marks, _checked(corpus, action["rows"]), action["value"]
    match action["kind"]:
        case "read":
            rows = rows_read_by(action, corpus)
            marks.set_read(is_read=bool(value), rows=rows, rewrites=False, action_id=action_id)
        case "star":
            marks.star(is_starred=bool(value), rows=rows[:1], action_id=action_id)
        case "tags":
            marks.set_tags(tags=value, rows=rows[:1], seen=action["seen"], action_id=action_id)
        case "note":
            marks.set_note(note=value, rows=rows[:1], seen=action["seen"], action_id=action_id)


def rows_read_by(action: Action, corpus: Corpus) -> list[int]:
    """Add the articles' rewrites, apart from any that were imported while the action waited."""
    n_rows = min(action["n_rows"], corpus.entry.build.n_rows)
    rows = corpus.marks.with_rewrites(row for row in action["rows"] if 0 <= row < n_rows)
    return [row for row in rows if row < n_rows]


def _mark_branch(corpus: Corpus, action: Action, action_id: ActionId) -> Notice:
    set_read = partial(corpus.marks.set_read, rewrites=False, action_id=action_id)
    if action["kind"] == "undo_read":
        set_read(is_read=bool(action["value"]), rows=_checked(corpus, action["rows"]))
        return Notice("undone")
    is_read, rows = action["kind"] == "read_branch", _branch_rows(corpus, action)
    changed = rows[corpus.marks.load().is_read[rows] != is_read].tolist()
    set_read(is_read=is_read, rows=changed)
    undo = _action_on(corpus, "undo_read", rows=changed, value=not is_read)
    return Notice("marked_read" if is_read else "marked_unread", {"n": len(changed)}, undo)


def _change_corpus(corpus: Corpus, action: Action) -> Notice:
    """These commit apart from the action's id, and each changes nothing if it is made again."""
    match action["kind"]:
        case "restore":
            corpus.restore(rows=_checked(corpus, action["rows"]))
            return Notice("undone")
        case "undo_edit":
            corpus.vocabulary.undo(Edit.from_json(action["edit"]))
            return Notice("undone")
        case "remove":
            rows = _checked(corpus, action["rows"])
        case "remove_branch":
            rows = _branch_rows(corpus, action).tolist()
        case unknown:
            raise ValueError(f"No action is called {unknown!r}.")
    corpus.remove(rows=rows)
    return Notice("removed", {"n": len(rows)}, _action_on(corpus, "restore", rows=rows))


def _branch_rows(corpus: Corpus, action: Action) -> NDArray[np.integer[Any]]:
    """Find the articles that the branch had on the screen, and refuse if it now has others."""
    tree = corpus.select(read_scope(action["scope"]), _checked(corpus, action["kept"])).tree
    node = action["node"]
    if not 0 <= node < len(tree) or digest_of(tree.rows(node)) != action["digest"]:
        raise UserError("action_branch_changed")
    return tree.rows(node)


def _checked(corpus: Corpus, rows: list[int]) -> list[int]:
    if not all(type(row) is int and 0 <= row < corpus.entry.build.n_rows for row in rows):
        raise UserError("action_article_gone")
    return rows


def _action_on(corpus: Corpus, kind: str, **details: Any) -> Action:
    return {"kind": kind, "corpus": corpus.id, **details}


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
