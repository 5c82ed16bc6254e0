"""A server for a team or a demo, on loopback only."""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from joserfc import jwk, jwt
from playwright.sync_api import expect

from nanameyomi.paths import SITE
from nanameyomi.segments import corrections
from nanameyomi.storage import marks
from tests.browser.test_corpora import press
from tests.browser.test_launching import status_of
from tests.driving import SERVE, free_port, running_server, settle
from tests.opening import selected

PAGES = [f"/{path.stem}" for path in sorted((SITE / "pages").glob("*.py"))]
ROUTES = ["/", "/scripts/skim/skim.js", "/plotly/plotly.min.js", "/media/x", "/favicon.png"]
ROUTES += [f"/_stcore/{name}" for name in ("stream", "metrics", "health", "host-config")]
ROUTES += ["/auth/login/../../_stcore/metrics", "/a-route-of-tomorrow"]
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def cookies_of(context):
    return "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in context.cookies())


def assert_nothing_answers(server, cookies="", status=401):
    for path in [*PAGES, *ROUTES]:
        assert status_of(server, path, Cookie=cookies) == status, path
    assert status_of(server, "/_stcore/upload_file/a/b", "PUT", Cookie=cookies) == status
    assert status_of(server, "/_stcore/stream", Cookie=cookies, **HANDSHAKE) == 403


def log_out_and_try_the_old_cookies(server, page):
    cookies = cookies_of(page.context)
    assert status_of(server, "/_stcore/metrics", Cookie=cookies) == 200
    assert status_of(server, "/_stcore/stream", Cookie=cookies, **HANDSHAKE) == 101
    page.locator(".log-out button").click()
    expect(page.locator("body > form")).to_be_visible()
    assert_nothing_answers(server, cookies)


def test_a_password_guards_every_address_and_leads_on_to_the_link(open_page, build):
    corpus = build()
    with running_server(env=os.environ | {"NANAMEYOMI_PASSWORD": "山と川の合言葉だ"}) as server:
        assert_nothing_answers(server)
        page = open_page(server, f"/?corpus={corpus.entry.id}&article=7", "ja-JP")
        page.get_by_label("パスワード").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("パスワードが違います。")
        page.get_by_label("パスワード").fill("山と川の合言葉だ")
        page.keyboard.press("Enter")
        expect(page.locator(".skim h1")).to_have_text(corpus.articles([7])[0].title)
        log_out_and_try_the_old_cookies(server, page)
        page.close()


class Provider(BaseHTTPRequestHandler):
    """The least of OpenID Connect. It logs in whoever `server.email` says."""

    key = jwk.RSAKey.generate_key(2048, auto_kid=True)

    def do_GET(self):
        base, address = self.server.base, urlsplit(self.path)
        if address.path == "/authorize":
            query = self.server.query = dict(parse_qsl(address.query))
            back = urlencode({"code": "code", "state": query["state"]})
            return self.answer({}, 302, Location=f"{query['redirect_uri']}?{back}")
        endpoints = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "jwks_uri": "keys",
        }
        about = {name: f"{base}/{path}" for name, path in endpoints.items()} | {"issuer": base}
        self.answer({"keys": [self.key.as_dict()]} if address.path == "/keys" else about)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        now, server = int(time.time()), self.server
        claims = {"iss": server.base, "aud": "skim", "sub": "1", "iat": now, "exp": now + 600}
        claims |= {"nonce": server.query["nonce"], "email": server.email, "email_verified": True}
        token = jwt.encode({"alg": "RS256", "kid": self.key.kid}, claims, self.key)
        self.answer({"access_token": "token", "token_type": "Bearer", "id_token": token})

    def answer(self, value, status=200, **headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


@pytest.fixture
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.base = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_openid_connect_guards_every_address_and_admits_only_those_listed(
    provider, browser, build, tmp_path
):
    build(name="社外秘")
    port = free_port()
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f"""
        [auth]
        redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
        cookie_secret = "{"x" * 40}"
        client_id = "skim"
        client_secret = "secret"
        server_metadata_url = "{provider.base}/about"
        [nanameyomi]
        allowed_emails = ["*@skim.example"]
    """)
    with (
        running_server(port=port, cwd=tmp_path) as server,
        browser.new_context(locale="en") as context,
    ):
        assert_nothing_answers(server)
        page = context.new_page()
        for path in PAGES:  # the first visit after a start is a deep link
            page.goto(server + path)
            expect(page.get_by_role("button", name="Log in")).to_be_visible()
            assert "社外秘" not in page.content()
        provider.email = "stranger@elsewhere.example"
        press(page, "Log in")
        expect(page.get_by_role("alert")).to_contain_text("stranger@elsewhere.example may not")
        assert_nothing_answers(server, cookies_of(context), 403)
        press(page, "Log out")
        provider.email = "editor@skim.example"
        press(page, "Log in")
        expect(page.locator(".skim .corpus")).to_have_text("社外秘")
        log_out_and_try_the_old_cookies(server, page)
        assert "_streamlit_user" not in cookies_of(context)
        press(page, "Log in")
        expect(page.locator(".skim .corpus")).to_have_text("社外秘")


def test_a_demo_can_be_marked_and_keeps_nothing(open_page, build):
    corpus = build()
    marks.set_star(corpus.entry.folder, 149, True)
    with running_server([*SERVE[:-1], "--read-only", "--port"]) as server:
        page = open_page(server)
        settle(page)
        expect(page.get_by_role("button", name="Remove", exact=True)).to_have_count(0)
        page.keyboard.press("s")
        page.get_by_role("link", name="Briefing").click()
        expect(page.locator(".briefing article", has_text="★")).to_have_count(2)
        page.reload()
        expect(page.locator(".briefing article", has_text="★")).to_have_count(1)

        page.get_by_role("link", name="Segment").click()
        page.locator(".gap[data-point='0']").click()
        expect(page.get_by_text("nothing can be saved")).to_be_visible()
        page.get_by_role("link", name="Corpora").click()
        expect(page.locator("[data-testid=stButton]")).to_have_text(["Skim"])
        expect(page.locator("input[type=file]")).to_have_count(0)
        page.close()
    stored = selected(corpus).marks
    assert ([*stored.picks], stored.is_read.any(), corrections.all_texts()) == ([149], False, [])


def test_two_tabs_keep_their_own_places_and_each_others_notes(server, open_page, build):
    corpus, _ = build(), build(name="other")
    tabs = [open_page(server, f"/?corpus={corpus.entry.id}&article=7") for _ in range(2)]
    for page in tabs:
        settle(page)
    for page, words in zip(tabs, ["first", "second"], strict=True):
        for key in "tn":
            page.keyboard.press(key)
            page.keyboard.type(words)
            page.keyboard.press("Enter")
        settle(page)
    tabs[0].locator(".corpus").select_option(label="other")
    settle(tabs[0])
    tabs[1].keyboard.press("s")
    settle(tabs[1])
    assert selected(corpus).marks.picks == {
        7: marks.Pick(True, ("first", "second"), "first\nsecond")
    }
