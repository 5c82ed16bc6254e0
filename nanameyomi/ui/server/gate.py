"""What stands before the whole server: pages, deep links, the WebSocket, uploads and downloads.

It is middleware, so a route that is added later is guarded without being named here.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from nanameyomi import log
from nanameyomi.errors import UserError
from nanameyomi.ui.server import access
from nanameyomi.ui.server.log_in import LOG_OUT_PATH, LogIn, PasswordLogIn, check_configuration
from nanameyomi.ui.server.log_outs import LogOuts

_POLICY_VIOLATION = 1008  # a WebSocket's closing code


def middleware() -> list[Middleware]:
    """List the checks that every request passes, the outermost first."""
    log_ins: list[LogIn] = []
    try:
        if emails := check_configuration():
            # Imported only where it is used, since it leans on Streamlit's internals.
            from nanameyomi.ui.server.openid import OpenIdLogIn

            log_ins.append(OpenIdLogIn(emails))
    except UserError as error:
        raise SystemExit(str(error)) from None
    if password := access.password():
        log_ins.insert(0, PasswordLogIn(password))
    chain = [
        Middleware(ErrorLog),
        Middleware(KnownHost, st.get_option("server.allowedHosts") or ["*"]),
        Middleware(SameOrigin),
    ]
    return [*chain, Middleware(LogInGate, log_ins)] if log_ins else chain


class ErrorLog:
    """Logs the errors of routes. Those of pages never get here: `shell.show_error` has them."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            log.explain(error, "Request")
            raise


class KnownHost:
    """Refuses a request for a host name that the server was not told to answer to.

    Streamlit checks the Host header on its WebSocket only, and Starlette's check misreads `[::1]`.
    """

    def __init__(self, app: ASGIApp, patterns: Sequence[str]) -> None:
        self._app, self._patterns = app, [pattern.lower() for pattern in patterns]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan" and not self._is_known(HTTPConnection(scope)):
            is_page = scope["type"] == "http"
            app = PlainTextResponse("Invalid host header", 400) if is_page else WebSocketClose()
        await app(scope, receive, send)

    def _is_known(self, connection: HTTPConnection) -> bool:
        try:
            host = urlsplit("//" + connection.headers.get("host", "")).hostname or ""
        except ValueError:
            return False
        return any(fnmatchcase(host, pattern) for pattern in self._patterns)


class SameOrigin:
    """Refuses a WebSocket that a page of another origin opens.

    Streamlit itself would let any port of localhost connect, and would look up other origins
    online.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "websocket":
            headers = HTTPConnection(scope).headers
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                app = WebSocketClose()
        await app(scope, receive, send)


class LogInGate:
    """Passes only those who have every log-in, and the few addresses that logging in needs."""

    def __init__(self, app: ASGIApp, log_ins: Sequence[LogIn]) -> None:
        self._app, self._log_ins, self._log_outs = app, log_ins, LogOuts()
        self._open_routes = {("GET", path) for log_in in log_ins for path in log_in.open_paths}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope.get("method"), scope.get("path")
        if scope["type"] == "lifespan" or route in self._open_routes:
            return await self._app(scope, receive, send)
        tickets = {log_in: log_in.ticket(HTTPConnection(scope)) for log_in in self._log_ins}
        app = self._app
        if route == ("POST", LOG_OUT_PATH):
            app = self._log_out(tickets)
        elif scope["type"] == "http":
            if lacking := self._first_lacking(tickets):
                app = await lacking.answer(Request(scope, receive))
        elif self._first_lacking(tickets):
            app = WebSocketClose()
        else:
            receive = self._until_log_out(tickets, receive, send)
        await app(scope, receive, send)

    def _first_lacking(self, tickets: dict[LogIn, bytes | None]) -> LogIn | None:
        """Find the first log-in that the visitor has not made, or has ended."""
        for log_in, ticket in tickets.items():
            if ticket is None or ticket in self._log_outs:
                return log_in
        return None

    def _until_log_out(
        self, tickets: dict[LogIn, bytes | None], receive: Receive, send: Send
    ) -> Receive:
        """A log-out also ends the WebSockets of the browser's other tabs, at their next message."""

        async def checked() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and self._first_lacking(tickets):
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
            return message

        return checked

    def _log_out(self, tickets: dict[LogIn, bytes | None]) -> Response:
        response = RedirectResponse("/", 303)
        for log_in, ticket in tickets.items():
            if ticket is not None:
                self._log_outs.add(ticket)
                log_in.log_out(response)
        return response
