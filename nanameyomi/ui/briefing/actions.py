"""Stores the changes that ui/briefing/draft.js makes, and ui/server/saving.py receives."""

import re

from nanameyomi import Library
from nanameyomi.once import ActionId
from nanameyomi.ui.briefing.protocol import DraftAction
from nanameyomi.ui.common.action_corpus import corpus_of_action

_TEXT_PARTS = re.compile(r"title|heading|headline|line-[0-9]{1,9}")
_SETTING_TYPES = {"length": int, "paths": bool, "unread": bool, "dropped": bool, "order": list}


def apply_draft_action(action: DraftAction, action_id: ActionId, library: Library) -> None:
    """Store an action. A `UserError` refuses it, and `AlreadyApplied` means that it is a repeat."""
    corpus = corpus_of_action(action["corpus"], library)
    corpus.marks.check_new(action_id)
    if action["kind"] == "draft_reset":
        corpus.briefings.reset(action["draft"], action_id=action_id)
        return
    part, value = action["part"], action["value"]
    if not _is_valid(part, value):  # once stored, it would stop the draft from ever being made
        raise ValueError(f"The part {part!r} of a briefing cannot be {value!r}.")
    seen = action["seen"] if action["kind"] == "draft_text" else None
    corpus.briefings.change(
        action["draft"], part, value, action["rows"], seen=seen, action_id=action_id
    )


def _is_valid(part: str, value: object) -> bool:
    if isinstance(value, list) and not all(type(row) is int for row in value):
        return False
    expected = str if _TEXT_PARTS.fullmatch(part) else _SETTING_TYPES.get(part)
    return value is None or type(value) is expected
