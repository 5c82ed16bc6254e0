"""What the web server does beside running pages: static files, and the browser's actions."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from nanameyomi.ui.saving import take_actions

STATIC = Path(__file__).with_name("static")


class _AlwaysFresh(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would run old scripts
        return response


def routes() -> list[BaseRoute]:
    """The components' actions and scripts, and the plotly.js of the plotly package."""
    return [
        Route("/actions", take_actions, methods=["POST"]),
        Mount("/scripts", _AlwaysFresh(directory=STATIC)),
        Mount("/plotly", _AlwaysFresh(directory=str(files("plotly") / "package_data"))),
    ]
