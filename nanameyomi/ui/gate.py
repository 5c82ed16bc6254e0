"""What stands before the whole server: pages, deep links, the WebSocket, uploads and downloads."""

import asyncio
import hmac
import secrets
from urllib.parse import parse_qs, quote, urlsplit

from itsdangerous import TimestampSigner
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from nanameyomi.paths import data_folder, replacing
from nanameyomi.ui.templating import TEMPLATES
from nanameyomi.ui.text import Text, language_of

_COOKIE = "nanameyomi"
_VALID_SECONDS = 14 * 86_400
_PAUSE_SECONDS = 1
_MAX_FORM = 4096


def _server_secret() -> bytes:
    """It is kept, so that open tabs can connect again after a restart and save their notes."""
    path = data_folder("server") / "secret"
    if not path.exists():
        with replacing(path) as file:
            file.write(secrets.token_bytes(32))
    return path.read_bytes()


class SameOrigin:
    """Streamlit lets a page on any port of localhost connect, and looks up other origins online."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "websocket":
            headers = HTTPConnection(scope).headers
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                app = WebSocketClose()
        await app(scope, receive, send)


class PasswordGate:
    """Any address shows the form, and leads on to itself. A new password logs everyone out."""

    def __init__(self, app: ASGIApp, password: str) -> None:
        self._app, self._password = app, password.encode()
        self._signer = TimestampSigner(_server_secret(), salt=self._password)
        self._one_try = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            cookie = HTTPConnection(scope).cookies.get(_COOKIE, "")
            if not self._signer.validate(cookie, _VALID_SECONDS):
                is_page = scope["type"] == "http"
                app = await self._answer(Request(scope, receive)) if is_page else WebSocketClose()
        await app(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        is_a_try = request.method == "POST"
        if is_a_try and await self._has_password(request):
            # One slash, or the browser would take the path for another site.
            path = "/" + quote(request.scope["path"].lstrip("/"))
            query = request.scope["query_string"].decode("latin-1")
            response = RedirectResponse(path + f"?{query}" * bool(query), 303)
            is_tls = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
            response.set_cookie(
                _COOKIE, self._signer.sign("in").decode(), httponly=True, secure=is_tls
            )
            return response
        text = Text(language_of(request.headers.get("accept-language")))
        form = TEMPLATES.get_template("password.html").render(text=text, has_failed=is_a_try)
        return HTMLResponse(form, 401, {"Cache-Control": "no-store"})

    async def _has_password(self, request: Request) -> bool:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _MAX_FORM:
                return False
        given = parse_qs(body.decode("latin-1")).get("password", [""])[0].encode()
        async with self._one_try:  # so that guessing in parallel is no faster
            if not (is_right := hmac.compare_digest(given, self._password)):
                await asyncio.sleep(_PAUSE_SECONDS)
        return is_right
