"""The ways to start the app, and what each leaves open."""

import os
import socket
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from nanameyomi import log
from nanameyomi.paths import SITE
from tests.driving import SERVE, running_server

STREAMLIT_RUN = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    str(SITE / "app.py"),
    "--server.headless=true",
    "--server.port",
]


def status_of(address, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request(method, path, headers=headers)
    return connection.getresponse().status


@pytest.mark.parametrize("command", [SERVE, STREAMLIT_RUN], ids=["nanameyomi", "streamlit"])
def test_the_server_is_for_this_computer_only(command, tmp_path):
    with running_server(command, cwd=tmp_path) as address:
        listening = {
            connection.laddr.ip
            for child in psutil.Process().children()
            if command[-1] in child.cmdline()
            for connection in child.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        assert listening == {"127.0.0.1"}
        assert status_of(address, "/") == status_of(address, "/", Host="localhost:1") == 200
        for path in ("/", "/scripts/skim/skim.js", "/_stcore/stream"):
            assert status_of(address, path, Host="rebound.invalid") == 400


def test_the_ipv6_loopback_address_serves_pages(open_page):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This computer has no IPv6.")
    with running_server([*SERVE[:-1], "--host", "::1", "--port"], host="::1") as address:
        assert status_of(address, "/") == 200
        page = open_page(address)
        expect(page.get_by_role("button", name="Try the sample")).to_be_visible()
        page.close()


def test_an_error_in_a_page_names_the_log_which_has_the_traceback(open_page):
    faulty = (
        "from nanameyomi.ui.common import welcome; welcome.offer_sample = lambda *_, **__: 1 / 0;"
        "from nanameyomi.cli import main; main()"
    )
    with running_server([sys.executable, "-c", faulty, *SERVE[3:]], cwd=SITE) as address:
        page = open_page(address)
        expect(page.get_by_role("alert")).to_contain_text(str(log.path()))
        page.close()
    assert "in show_welcome" in log.path().read_text(encoding="utf-8")


def test_a_wheel_does_the_same_job_outside_the_checkout(open_page, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=SITE, check=True)
    installed = tmp_path / "site-packages"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    packages = {path.name for path in installed.iterdir() if path.suffix != ".dist-info"}
    assert packages == {"nanameyomi", "clustering", "language", "segmentation"}

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}}
    where = [sys.executable, "-c", "from nanameyomi.paths import SITE; print(SITE)"]
    assert str(installed) in subprocess.check_output(where, text=True, **options)
    with running_server(**options) as address:
        page = open_page(address)
        page.get_by_role("button", name="Try the sample").click()
        expect(page.locator(".chart g.slice").last).to_be_visible()
