"""Starts the web app."""

import os
import runpy
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nanameyomi import read_only
from nanameyomi.errors import UserError
from nanameyomi.paths import SITE
from nanameyomi.ui.server.access import LOOPBACK, check_exposure


def serve(
    host: str | None,
    port: int | None,
    names: Sequence[str],
    *,
    is_read_only: bool,
    open_browser: bool,
) -> None:
    """Run the app as `python -m streamlit run app.py` would, so both read one config.toml."""
    if is_read_only:
        os.environ[read_only.VARIABLE] = "1"
    host = host or LOOPBACK[0]
    hosts = [*names, *LOOPBACK] if names or host in LOOPBACK else ["*"]
    check_exposure(host, hosts, _secrets())  # the app checks too, but only once it is listening
    sys.argv = ["streamlit", "run", str(SITE / "app.py"), f"--server.address={host}"]
    sys.argv += (f"--server.allowedHosts={name}" for name in hosts)
    if port:
        sys.argv.append(f"--server.port={port}")
    if not open_browser:
        sys.argv.append("--server.headless=true")
    if host in ("0.0.0.0", "::"):  # or Streamlit would ask an outside service for its address
        sys.argv.append(f"--browser.serverAddress={names[0] if names else 'localhost'}")
    elif ":" in host:  # Streamlit would print and open an IPv6 address without its brackets
        sys.argv.append(f"--browser.serverAddress=[{host}]")
    runpy.run_module("streamlit", run_name="__main__")


def _secrets() -> dict[str, Any]:
    """Read the secrets where Streamlit will. Asking it now would fix its settings too early."""
    secrets: dict[str, Any] = {}
    for path in (
        folder / ".streamlit" / "secrets.toml" for folder in (Path.home(), Path.cwd(), SITE)
    ):
        try:
            secrets |= tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
        except ValueError as error:
            raise UserError("unreadable_file", file=str(path), reason=str(error)) from error
    return secrets
