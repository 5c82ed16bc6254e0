"""What the web server does beside running pages: static files, and who is let in."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from nanameyomi.messages import Problem
from nanameyomi.ui import access
from nanameyomi.ui.gate import PasswordGate, SameOrigin
from nanameyomi.ui.log_in import check_configuration

STATIC = Path(__file__).with_name("static")


class _AlwaysFresh(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would run old scripts
        return response


def routes() -> list[BaseRoute]:
    """The components' scripts, and the plotly.js that comes with the plotly package."""
    return [
        Mount("/scripts", _AlwaysFresh(directory=STATIC)),
        Mount("/plotly", _AlwaysFresh(directory=str(files("plotly") / "package_data"))),
    ]


def middleware() -> list[Middleware]:
    """Streamlit checks Host on its WebSocket only. This checks every request."""
    try:
        check_configuration()
    except Problem as problem:
        raise SystemExit(str(problem)) from None
    hosts = st.get_option("server.allowedHosts") or ["*"]
    chain = [
        Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
        Middleware(SameOrigin),
    ]
    if password := access.password():
        chain.append(Middleware(PasswordGate, password))
    return chain
