"""The route to which ui/common/outbox.js sends actions until it hears what became of each.

It is plain HTTP, because Streamlit drops what is sent to a session that it has lost.
"""

import asyncio
import json
from collections.abc import Callable
from typing import cast
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from nanameyomi import log
from nanameyomi.errors import UserError, explained
from nanameyomi.messages import LANGUAGES, Translator
from nanameyomi.once import ActionId, AlreadyApplied
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.briefing.actions import apply_draft_action
from nanameyomi.ui.segment.actions import apply_correction
from nanameyomi.ui.server.protocol import (
    VISITOR_HEADER,
    Action,
    ActionOutcome,
    SentAction,
    Translations,
)
from nanameyomi.ui.server.visitors import SERVER_LIBRARY, Visitor, find_visitor
from nanameyomi.ui.skim.actions import Notice, apply_skim_action

# A correction carries its whole text, and a batch may hold many corrections.
MAX_BYTES = 32 * 2**20

# Each sender has a lock, so that a resent action waits for its first copy, which may be slow.
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def take_actions(request: Request) -> Response:
    """Store a list of `SentAction`s, and give the outcome of each up to the first refusal.

    It must stop there: once a later action of its sender is stored, it would count as stored too.
    """
    site = request.headers.get("sec-fetch-site", "same-origin")
    if VISITOR_HEADER not in request.headers or site != "same-origin":
        return Response(status_code=403)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            return Response(status_code=413)
    try:
        batch: list[SentAction] = json.loads(body)
        sent = [
            (ActionId(str(item["sender"]), int(item["number"])), cast(Action, dict(item["action"])))
            for item in batch
        ]
    except (KeyError, TypeError, ValueError):
        return Response(status_code=400)

    visitor, outcomes = find_visitor(request.headers[VISITOR_HEADER]), []
    for action_id, action in sent:
        async with _turns.setdefault(action_id.sender, asyncio.Lock()):
            outcomes.append(await run_in_threadpool(_outcome, action, action_id, visitor))
        if "refusal" in outcomes[-1]:
            break
    return JSONResponse(outcomes)


def _outcome(action: Action, action_id: ActionId, visitor: Visitor | None) -> ActionOutcome:
    """Try to store an action, and turn any failure into a refusal that the reader can see."""
    try:
        with explained():
            notice = _apply(action, action_id, visitor)
    except AlreadyApplied:
        return {}
    except Exception as error:  # left to the server, it would be resent and hold up the rest
        message = log.explain(error, "Action")
        if is_read_only() and not isinstance(error, UserError):  # visitors are told no paths
            return {"refusal": _translations(lambda text: text("unexpected_error"))}
        return {"refusal": _translations(lambda text: text.of(message))}
    if notice is None:
        return {}
    words = _translations(lambda text: text(notice.key, **notice.details))
    return {"notice": {"text": words, "undo": notice.undo}}


def _apply(action: Action, action_id: ActionId, visitor: Visitor | None) -> Notice | None:
    """Hand an action to the page that it belongs to."""
    library = visitor.library if visitor else SERVER_LIBRARY
    match action["kind"]:
        case "draft_text" | "draft_setting" | "draft_reset":
            apply_draft_action(action, action_id, library)
            return None
        case "boundary" | "accept" | "discard":
            apply_correction(action, action_id)
            return None
    return apply_skim_action(action, action_id, library)


def _translations(say: Callable[[Translator], str]) -> Translations:
    return {language: say(Translator(language)) for language in LANGUAGES}
