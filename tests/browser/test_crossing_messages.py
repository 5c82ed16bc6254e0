"""Messages that cross on the way, as they do on a busy computer or a slow line."""

from contextlib import suppress

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nanameyomi.ui.common.progress import POLL_SECONDS
from tests.browser.conftest import PATIENCE_MS
from tests.browser.test_corpora import press, upload
from tests.browser.test_segment_state import paste
from tests.driving import page_socket, settle

# The browser hears the server late, so it goes on asking for progress after the server has moved
# on. It also asks more often, so that one such request is sure to arrive at the worst moment.
SLOW_LINE = """
const repeat = setInterval;
window.setInterval = (action, ms) => repeat(action, Math.round(ms) === POLL_MS ? 25 : ms);
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (type, listener) {
  listen.call(this, type, (event) => setTimeout(listener, 1000, event));
};
""".replace("POLL_MS", str(round(1000 * POLL_SECONDS)))
N_ROUNDS, N_VIEWS = 40, 5


def test_skim_opens_although_the_last_page_still_asks_for_progress(server, open_page, write_jsonl):
    page = open_page(server, "/corpora")
    page.add_init_script(SLOW_LINE)
    page.reload()
    upload(page, write_jsonl([{"text": "灯台が完成した。"}, {"text": "港が開いた。"}]))
    press(page, "Build the tree")
    settle(page)
    page.locator(".headlines a").nth(1).click()
    expect(page.locator("article .body")).to_have_text("港が開いた。")


@pytest.mark.parametrize("kind", ["file_urls", "backend_operation"])
def test_an_upload_or_a_download_is_answered_although_a_run_starts(server, kind):
    rerun = BackMsg(rerun_script={"page_name": "corpora"})
    with page_socket(server) as stream:
        for number in range(N_ROUNDS):
            request = BackMsg(**{f"{kind}_request": {"request_id": str(number)}})
            stream.send(request.SerializeToString())
            stream.send(rerun.SerializeToString())
        n_answered = 0
        with suppress(TimeoutError):
            while n_answered < N_ROUNDS:
                message = ForwardMsg.FromString(stream.recv(PATIENCE_MS / 1000))
                n_answered += message.HasField(f"{kind}_response")
    assert n_answered == N_ROUNDS


def test_the_last_of_the_views_that_waited_for_a_script_is_shown(server, open_page):
    page, held = open_page(server, "/corpora"), []
    page.route("**/workbench.js", lambda route: held.append(route))
    page.get_by_role("link", name="Segment").click()
    for number in range(N_VIEWS):
        paste(page, f"{number}番の文だ。次の文だ。")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    held[0].continue_()
    expect(page.locator("[data-sentence='0']")).to_have_text(f"{N_VIEWS - 1}番の文だ。")
