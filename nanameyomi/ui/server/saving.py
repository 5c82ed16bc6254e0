"""The route to which ui/common/outbox.js sends actions until it hears what became of each.

It is plain HTTP, because Streamlit drops what is sent to a session that it has lost.
"""

import asyncio
import json
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from nanameyomi import log
from nanameyomi.errors import UserError, explained
from nanameyomi.messages import LANGUAGES, Translator
from nanameyomi.once import ActionId, AlreadyApplied
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common import actions
from nanameyomi.ui.server.visitors import Visitor, find_visitor

MAX_BYTES = 32 * 2**20
# Another site's page cannot send this header without a permission that the server never gives.
_HEADER = "x-nanameyomi-visitor"

# By sender. An action that is resent waits for its first copy, which may be a long removal.
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def take_actions(request: Request) -> Response:
    """Takes a list of {sender, number, action}, and answers each up to the first that is refused.

    It must stop there: once a later action of its sender is stored, it would count as stored too.
    """
    site = request.headers.get("sec-fetch-site", "same-origin")
    if _HEADER not in request.headers or site != "same-origin":
        return Response(status_code=403)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            return Response(status_code=413)
    try:
        sent = [
            (ActionId(str(item["sender"]), int(item["number"])), dict(item["action"]))
            for item in json.loads(body)
        ]
    except (KeyError, TypeError, ValueError):
        return Response(status_code=400)

    visitor, outcomes = find_visitor(request.headers[_HEADER]), []
    for action_id, action in sent:
        async with _turns.setdefault(action_id.sender, asyncio.Lock()):
            outcomes.append(await run_in_threadpool(_outcome, action, action_id, visitor))
        if "refusal" in outcomes[-1]:
            break
    return JSONResponse(outcomes)


def _outcome(
    action: actions.Action, action_id: ActionId, visitor: Visitor | None
) -> dict[str, Any]:
    """It has a `refusal` unless the action is now stored."""
    try:
        with explained():
            notice = actions.apply(action, action_id, visitor)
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


def _translations(say: Callable[[Translator], str]) -> dict[str, str]:
    return {language: say(Translator(language)) for language in LANGUAGES}
