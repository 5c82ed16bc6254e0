"""What the web server does beside running pages: static files, and the browser's actions."""

from importlib.resources import files
from os import stat_result
from typing import Any

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from nanameyomi.paths import UI
from nanameyomi.ui.server.protocol import ACTIONS_PATH, PLOTLY_PATH, SCRIPTS_PATH
from nanameyomi.ui.server.saving import take_actions
from nanameyomi.ui.server.streaming import DOWNLOADS_PATH, send_file


class _ScriptFiles(StaticFiles):
    """Serves a folder's JavaScript, and nothing else that lies beside it."""

    def lookup_path(self, path: str) -> tuple[str, stat_result | None]:
        return super().lookup_path(path) if path.endswith(".js") else ("", None)

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would run old scripts
        return response


def routes() -> list[BaseRoute]:
    """List the routes for actions, long downloads, the components' scripts and Plotly's."""
    return [
        Route(ACTIONS_PATH, take_actions, methods=["POST"]),
        Route(DOWNLOADS_PATH + "/{token}", send_file),
        Mount(SCRIPTS_PATH, _ScriptFiles(directory=UI)),
        Mount(PLOTLY_PATH, _ScriptFiles(directory=str(files("plotly") / "package_data"))),
    ]
