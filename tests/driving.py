"""Runs the real server and a real browser, for the tests and the click benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
from websockets.sync.client import connect

SERVE = [sys.executable, "-m", "nanameyomi", "serve", "--no-browser", "--port"]


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=find_chromium())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_server(command=SERVE, port=None, host="127.0.0.1", **options):
    """Runs a command that takes a port as its last argument, and yields the address."""
    port = port or free_port()
    process = psutil.Popen([*command, str(port)], stdout=subprocess.DEVNULL, **options)
    try:
        wait_until(lambda: process.poll() is not None or _is_listening(host, port))
        assert process.poll() is None, "the server did not start"
        yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


def page_socket(address):
    """Opens the WebSocket that a page uses, past any proxy that the environment names."""
    server = urlsplit(address)
    return connect(
        f"ws://{server.netloc}/_stcore/stream",
        sock=socket.create_connection((server.hostname, server.port)),
        max_size=None,
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def settle(page):
    """Wait until Skim shows all that was asked of it, and its marks are stored."""
    page.wait_for_selector(".skim:not([aria-busy=true]) .chart .main-svg")
    page.wait_for_selector(".outbox[data-state='']", state="attached")


def _is_listening(host, port):
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as client:
        return client.connect_ex((host, port)) == 0
