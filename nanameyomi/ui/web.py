"""What the web server does beside running pages: static files, the Host check and warming up."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from nanameyomi.corpus.jobs import run_in_background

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
    hosts = st.get_option("server.allowedHosts")
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts or ["*"], www_redirect=False)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """After an install, the kernels compile while the first visitor is still choosing a file."""
    run_in_background("-c", "import clustering as c; [*map(c.compile_kernels, c.CRITERIA)]")
    yield
