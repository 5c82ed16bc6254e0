"""Sends a file while it is being made, where Streamlit's download would first hold it whole."""

import secrets
from collections.abc import Callable, Iterable
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from nanameyomi.messages import LANGUAGES, Translator

DOWNLOADS_PATH = "/downloads"


class StreamedFile:
    """A file that a page offers. Its address cannot be guessed, and works while it is held."""

    def __init__(self, name: str, make: Callable[[], Iterable[bytes]]) -> None:
        self.name, self.make = name, make
        token = secrets.token_hex(16)
        self.address = f"{DOWNLOADS_PATH}/{token}"
        _offered[token] = self


_offered: WeakValueDictionary[str, StreamedFile] = WeakValueDictionary()


async def send_file(request: Request) -> Response:
    """Send an offered file. A failure on the way cuts the connection, which browsers report."""
    if not (file := _offered.get(request.path_params["token"])):
        told = (Translator(language)("download_expired") for language in LANGUAGES)
        return PlainTextResponse("\n".join(told), 404)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}",
        "Cache-Control": "no-store",
    }
    return StreamingResponse(await run_in_threadpool(file.make), 200, headers, "text/csv")
