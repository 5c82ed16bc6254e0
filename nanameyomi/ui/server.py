"""Starts the web app."""

import runpy
import sys

from nanameyomi.messages import Problem
from nanameyomi.paths import SITE

LOOPBACK_HOSTS = ("127.0.0.1", "localhost")


def serve(host: str | None, port: int | None, *, open_browser: bool) -> None:
    """Does what `python -m streamlit run app.py` does, so both read one config.toml."""
    host = host or LOOPBACK_HOSTS[0]
    if host not in LOOPBACK_HOSTS:
        raise Problem("not_loopback", host=host)
    sys.argv = ["streamlit", "run", str(SITE / "app.py"), f"--server.address={host}"]
    if port:
        sys.argv.append(f"--server.port={port}")
    if not open_browser:
        sys.argv.append("--server.headless=true")
    runpy.run_module("streamlit", run_name="__main__")
