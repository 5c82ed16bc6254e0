"""The rules for starting, and the gates alone. Nothing here listens on any address."""

import runpy
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from nanameyomi import log
from nanameyomi.build import edits, removal
from nanameyomi.build.jobs import builds
from nanameyomi.cli import main
from nanameyomi.errors import UserError
from nanameyomi.segments import models
from nanameyomi.storage import bin, catalog, writing
from nanameyomi.ui.server import access, gate, log_in
from nanameyomi.ui.server.gate import ErrorLog, KnownHost, LogInGate, SameOrigin
from nanameyomi.ui.server.log_in import PasswordLogIn

AUTH = '[auth]\nclient_id = "x"\n'
INVITED = '[nanameyomi]\nallowed_emails = ["*@skim.example"]\n'


@pytest.mark.parametrize(
    ("options", "password", "secrets", "refusal"),
    [
        ("", "", "", None),
        ("--host ::1", "", "", None),
        ("--host 0.0.0.0", "", "", "needs a log-in"),
        ("--host 0.0.0.0 --read-only", "", "", "needs a log-in"),
        ("--host 0.0.0.0", "short", "", "at least 8"),
        ("--host 0.0.0.0", "long enough", "", None),
        ("--host 0.0.0.0", "", AUTH, "allowed_emails"),
        ("--host 0.0.0.0", "", INVITED, "no [auth]"),
        ("--host 0.0.0.0", "", AUTH + INVITED, None),
        ("--server-name skim.example", "", "", "needs a log-in"),
        ("--server-name skim.example --read-only", "", "", None),
    ],
)
def test_a_server_for_others_needs_a_log_in(
    options, password, secrets, refusal, monkeypatch, tmp_path
):
    started = []
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: started.extend(sys.argv))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("NANAMEYOMI_PASSWORD", password)
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "")
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(secrets)
    result = CliRunner().invoke(main, ["serve", *options.split()])
    assert bool(started) == (result.exit_code == 0) == (refusal is None)
    assert (refusal or "") in result.stderr
    assert ("--browser.serverAddress=[::1]" in started) == ("::1" in options)
    assert ("--browser.serverAddress=localhost" in started) == (
        bool(started) and "0.0.0.0" in options
    )


def test_streamlit_run_is_held_to_the_same_rule(monkeypatch):
    options = {"server.address": None, "server.allowedHosts": ["localhost"]}
    monkeypatch.setattr(log_in.st, "get_option", options.get)
    with pytest.raises(SystemExit, match="needs a log-in"):
        gate.middleware()


@pytest.mark.parametrize(
    ("user", "is_allowed"),
    [
        ({"is_logged_in": True, "email": "A@Skim.example", "email_verified": True}, True),
        ({"is_logged_in": True, "email": "a@skim.example", "email_verified": False}, False),
        ({"is_logged_in": True, "email": "a@skim.example.org"}, False),
        ({"is_logged_in": True}, False),
        ({"email": "a@skim.example"}, False),
    ],
)
def test_only_listed_addresses_come_in(user, is_allowed):
    assert access.is_allowed(user, ["*@skim.example"]) == is_allowed


def can_connect(client, **headers):
    try:
        with client.websocket_connect("/stream", headers=headers):
            return True
    except WebSocketDisconnect:
        return False


def small_app():
    async def echo(socket):
        await socket.accept()
        async for text in socket.iter_text():
            await socket.send_text(text)

    routes = [
        WebSocketRoute("/stream", echo),
        Route("/", lambda request: Response("inside"), methods=["GET", "POST"]),
        Route("/faulty", lambda request: 1 / 0),
    ]
    return Starlette(routes=routes)


def behind_password():
    return SameOrigin(LogInGate(small_app(), [PasswordLogIn("合言葉は山と川だ")]))


def test_a_log_out_ends_that_log_in_everywhere_and_no_other():
    app = behind_password()
    leaving, staying = TestClient(app), TestClient(app)
    for client in (leaving, staying):
        assert client.post("/", data={"password": "合言葉は山と川だ"}).text == "inside"
    copied, kept = dict(leaving.cookies), dict(staying.cookies)
    with leaving.websocket_connect("/stream") as other_tab:
        other_tab.send_text("before")
        assert other_tab.receive_text() == "before"
        assert leaving.post("/log-out").status_code == 401 and not leaving.cookies
        other_tab.send_text("after")
        with pytest.raises(WebSocketDisconnect):
            other_tab.receive_text()
    for server in (app, behind_password()):  # the second has been restarted
        assert TestClient(server, cookies=copied).get("/").status_code == 401
        assert not can_connect(TestClient(server, cookies=copied))
        assert TestClient(server, cookies=kept).get("/").text == "inside"


def test_a_post_that_is_not_the_form_is_no_try_at_the_password():
    answer = TestClient(behind_password()).post("/", json={"note": "unsaved"})
    assert answer.status_code == 401 and "not the password" not in answer.text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("[::1]:8501", 200),
        ("[::1]", 200),
        ("LocalHost:1", 200),
        ("a.skim.example", 200),
        ("[::2]:8501", 400),
        ("[::1", 400),
        ("localhost.invalid", 400),
        ("", 400),
    ],
)
def test_only_known_hosts_are_answered(host, status):
    client = TestClient(KnownHost(small_app(), ["localhost", "::1", "*.skim.example"]))
    assert client.get("/", headers={"host": host}).status_code == status


def test_an_error_in_a_route_is_logged():
    client = TestClient(ErrorLog(small_app()), raise_server_exceptions=False)
    assert client.get("/faulty").status_code == 500
    assert "ZeroDivisionError" in log.path().read_text(encoding="utf-8")


def test_the_websocket_takes_the_password_and_its_own_origin_only():
    app = behind_password()
    client = TestClient(app, follow_redirects=False)
    assert not can_connect(client) and not can_connect(client, cookie="nanameyomi=in.a.b")
    assert client.post("/", data={"password": "合言葉"}).status_code == 401
    answer = client.post(
        "http://testserver//elsewhere.invalid/a?b=1", data={"password": "合言葉は山と川だ"}
    )
    assert answer.headers["location"] == "/elsewhere.invalid/a?b=1"
    assert can_connect(client, origin="http://testserver")
    assert not can_connect(client, origin="http://testserver:1")
    behind_tls = TestClient(app, follow_redirects=False, headers={"x-forwarded-proto": "https"})
    assert (
        "Secure"
        in behind_tls.post("/", data={"password": "合言葉は山と川だ"}).headers["set-cookie"]
    )


def test_read_only_holds_below_the_pages(build, monkeypatch):
    entry = build().entry
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "1")
    for change in (
        build,
        lambda: bin.delete_for_good([]),
        lambda: bin.delete("news"),
        lambda: writing.rename("news", "b"),
        lambda: removal.remove("news", [0]),
        lambda: edits.edit_words("news", "ban", ["台風"]),
        lambda: builds.start_rebuild("news", {}),
        lambda: models.save("mine", models.get("hand")),
    ):
        with pytest.raises(UserError, match="read-only"):
            change()
    assert (catalog.get("news"), "mine" in models.names()) == (entry, False)
