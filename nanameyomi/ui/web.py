"""What the web server does beside running pages: static files."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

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
