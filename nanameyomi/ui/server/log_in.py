"""What the gate asks of a way to log in, and the log-in by password."""

import asyncio
import hmac
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import parse_qs, quote

import streamlit as st
from itsdangerous import BadSignature, TimestampSigner
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from streamlit.errors import StreamlitSecretNotFoundError

from nanameyomi.messages import Translator
from nanameyomi.paths import data_folder, replacing
from nanameyomi.ui.common.templating import TEMPLATES
from nanameyomi.ui.common.translation import language_of
from nanameyomi.ui.server import access

LOG_OUT_PATH = "/log-out"

_COOKIE = "nanameyomi"
_VALID_SECONDS = 14 * 86_400
_PAUSE_SECONDS = 1
_MAX_FORM = 4096


class LogIn(Protocol):
    """A way to log in, such as a password or OpenID Connect."""

    open_paths: Sequence[str]  # what a browser must be able to GET in order to log in

    def ticket(self, connection: HTTPConnection) -> bytes | None:
        """Give the bytes that identify this visitor's log-in, or None if they may not come in."""

    async def answer(self, request: Request) -> Response:
        """Answer a visitor who may not come in with the form or, once it is sent, the next step."""

    def log_out(self, response: RedirectResponse) -> None:
        """Make the response clear this log-in from the browser."""


def check_configuration() -> list[str]:
    """Raise if the server is open to all, and list the e-mail addresses that may log in."""
    settings: dict[str, Any] = {}
    with suppress(StreamlitSecretNotFoundError):
        settings = st.secrets.to_dict()
    address, names = st.get_option("server.address"), st.get_option("server.allowedHosts")
    access.check_exposure(address, [*names], settings)
    return access.allowed_emails(settings)


def has_log_in() -> bool:
    return bool(access.password() or check_configuration())


def form(request: Request, status: int = 401, **details: Any) -> Response:
    """Answer with the log-in page, in the browser's language."""
    text = Translator(language_of(request.headers.get("accept-language")))
    page = TEMPLATES.get_template("server/log_in.html").render(text=text, **details)
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})


def is_form_sent(request: Request) -> bool:
    """Tell the log-in form from other posts, such as those of a tab whose log-in has ended."""
    content_type = request.headers.get("content-type", "")
    return request.method == "POST" and content_type.startswith("application/x-www-form-urlencoded")


class PasswordLogIn:
    """Shows the form at any address, and then leads there. A new password logs everyone out."""

    open_paths: Sequence[str] = ()

    def __init__(self, password: str) -> None:
        self._password = password.encode()
        self._signer = TimestampSigner(_server_secret(), salt=self._password)
        self._one_try = asyncio.Lock()

    def ticket(self, connection: HTTPConnection) -> bytes | None:
        try:
            return self._signer.unsign(connection.cookies.get(_COOKIE, ""), _VALID_SECONDS)
        except BadSignature:
            return None

    async def answer(self, request: Request) -> Response:
        is_a_try = is_form_sent(request)
        if not (is_a_try and await self._has_password(request)):
            return form(request, asks_password=True, has_failed=is_a_try, refused_email=None)
        # One slash, or the browser would take the path for another site.
        path = "/" + quote(request.scope["path"].lstrip("/"))
        query = request.scope["query_string"].decode("latin-1")
        response = RedirectResponse(path + f"?{query}" * bool(query), 303)
        is_tls = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
        cookie = self._signer.sign(secrets.token_hex(16)).decode()
        response.set_cookie(_COOKIE, cookie, httponly=True, secure=is_tls)
        return response

    def log_out(self, response: RedirectResponse) -> None:
        response.delete_cookie(_COOKIE)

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


def _server_secret() -> bytes:
    """Give the key that signs cookies. It is stored, so that log-ins outlast a restart."""
    path = data_folder("server") / "secret"
    if not path.exists():
        with replacing(path) as file:
            file.write(secrets.token_bytes(32))
    return path.read_bytes()
