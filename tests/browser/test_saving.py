"""Every mark and correction is stored once, on what the reader saw, or is shown as unsaved."""

import os
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from nanameyomi.paths import SITE
from nanameyomi.segments import corrections
from nanameyomi.storage import marks
from nanameyomi.storage.marks import Pick
from nanameyomi.ui.segment.sources import samples
from tests.browser.cable import Cable
from tests.browser.test_editor import from_the_menu, keys
from tests.browser.test_segment import idle
from tests.driving import SERVE, free_port, running_server, settle, wait_until
from tests.opening import reopen, selected


@pytest.fixture
def cable(server):
    with closing(Cable(server)) as cable:
        yield cable


def picks(corpus):
    return selected(corpus).marks.picks


def open_article(open_page, address, corpus, locale="en-US"):
    page = open_page(address, f"/?corpus={corpus.entry.id}&article=7", locale)
    settle(page)
    return page


def all_saved(page):
    expect(page.locator(".outbox")).to_have_text("")
    page.wait_for_selector(":is(.skim, .workbench):not([aria-busy=true])")


def open_row(page):
    return int(page.locator(".headlines [aria-selected]").get_attribute("data-article"))


def compose(page, *stages):
    """As an IME does: each key is announced as being processed, and changes the composition."""
    browser = page.context.new_cdp_session(page)
    for text in stages:
        key = {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}
        browser.send("Input.dispatchKeyEvent", key)
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        browser.send("Input.imeSetComposition", {"text": text, **caret})


def convert(page, text):
    """The Enter that settles a composition."""
    browser = page.context.new_cdp_session(page)
    key = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    browser.send("Input.dispatchKeyEvent", key)
    browser.send("Input.insertText", {"text": text})


def corrected_starts():
    """The first letter after each stored boundary."""
    (text,) = corrections.all_texts()
    return {text.text[offset] for offset in text.answers[""]}


def test_marks_made_during_and_after_a_restart(open_page, build):
    corpus, port = build(), free_port()
    with running_server(port=port) as server:
        page = open_article(open_page, server, corpus)
        keys(page, "n")
        page.keyboard.type("call")
        wait_until(lambda: picks(corpus) == {7: Pick(note="call")})
        all_saved(page)
    page.keyboard.type(" them")
    expect(page.locator(".outbox")).to_contain_text("Not saved yet")
    expect(page.get_by_role("dialog")).to_contain_text("Connection error")  # it takes the focus
    with running_server(port=port):
        wait_until(lambda: picks(corpus) == {7: Pick(note="call them")})
        all_saved(page)
        expect(page.locator("textarea[name=note]")).to_be_focused()
        page.keyboard.type(" today")
        keys(page, "Enter", "s")
        expect(page.locator(".headlines .star")).to_have_count(1)
        all_saved(page)
        assert picks(corpus) == {7: Pick(True, (), "call them today")}
        page.close()


def test_corrections_to_a_pasted_text_during_and_after_restarts(open_page):
    port = free_port()
    with running_server(port=port) as server:
        page = open_page(server, "/segment")
        page.get_by_role("button", name="Paste").click()
        page.get_by_role("textbox", name="Text to cut").fill("一だ。二だ。三だ。四だ。")
        page.get_by_role("button", name="Open the text").click()
        expect(page.locator(".gap")).to_have_count(3)
        expect(page.get_by_role("dialog")).to_have_count(0)
        idle(page)
        assert page.locator(".gap[aria-pressed=true]").count() == 0
    with running_server(port=port):
        page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        page.locator(".gap[data-point='0']").click()
        expect(page.locator(".status")).to_contain_text("Your boundaries are saved")
        all_saved(page)
        assert corrected_starts() == {"二"}
    keys(page, "ArrowRight", "ArrowRight", "Enter")
    expect(page.locator(".status")).to_contain_text("not saved yet")
    with running_server(port=port):
        all_saved(page)
        expect(page.locator(".status")).to_contain_text("Your boundaries are saved")
        expect(page.locator(".gap[aria-pressed=true]")).to_have_count(2)
        assert corrected_starts() == {"二", "四"}
        page.close()


@pytest.mark.parametrize("session_seconds", [120, 0], ids=["a short cut", "a sleeping laptop"])
def test_what_is_done_while_the_connection_is_cut(session_seconds, open_page, build):
    corpus = build()
    command = [*SERVE[:2], "streamlit", "run", "app.py", "--server.headless=true"]
    command += [f"--server.disconnectedSessionTTL={session_seconds}", "--server.port"]
    with running_server(command, cwd=SITE) as server, closing(Cable(server)) as cable:
        page = open_page(cable.address, "/?only=unread", "ja-JP")
        settle(page)
        titles, first = page.locator(".headlines .title").all_text_contents(), open_row(page)
        with cable.cut():
            keys(page, "s", "j", "n")
            page.keyboard.type("ask")
            second = open_row(page)
            expect(page.locator(".outbox")).to_contain_text("未保存の変更があります")
            assert picks(corpus) == {}
        all_saved(page)
        assert picks(corpus) == {first: Pick(is_starred=True), second: Pick(note="ask")}
        expect(page.locator(".skim h1")).to_have_text(titles[1])
        expect(page.locator(".headlines .title").first).to_have_text(f"★ {titles[0]}")
        page.close()


def test_a_lost_reply_stores_nothing_twice(cable, open_page, build):
    corpus = build()
    marks.set_note(corpus.entry.folder, 7, "first")
    page = open_article(open_page, cable.address, corpus)
    cable.loses_replies = True
    keys(page, "n", "Shift+Enter")
    page.keyboard.insert_text("second")
    keys(page, "Enter", "s")
    wait_until(lambda: picks(corpus)[7].is_starred)
    marks.set_star(corpus.entry.folder, 7, False)  # a colleague disagrees
    n_lost = cable.n_lost_replies
    wait_until(lambda: cable.n_lost_replies > n_lost + 1)
    cable.loses_replies = False
    all_saved(page)
    assert picks(corpus) == {7: Pick(note="first\nsecond")}


def test_unsaved_text_outlasts_its_tab_and_is_sent_from_any_page(cable, open_page, build):
    corpus = build()
    page = open_article(open_page, cable.address, corpus)
    with cable.cut():
        keys(page, "n")
        page.keyboard.type("half a thou")
        page.goto("about:blank")
    assert picks(corpus) == {}
    page.goto("/corpora")
    wait_until(lambda: picks(corpus) == {7: Pick(note="half a thou")})
    expect(page.locator(".outbox")).to_have_text("")
    page.get_by_role("link", name="Skim").click()
    settle(page)
    expect(page.locator(".tree .root .read")).to_contain_text(re.compile("[1-9]"))


def test_an_ended_log_in_is_named_and_loses_nothing(open_page, build):
    corpus, password = build(), "山と川と海と空と森"
    with running_server(env=os.environ | {"NANAMEYOMI_PASSWORD": password}) as server:
        page = open_page(server, f"/?corpus={corpus.entry.id}&article=7")
        page.locator("input[type=password]").fill(password)
        keys(page, "Enter")
        settle(page)
        page.context.clear_cookies()
        keys(page, "s")
        expect(page.locator(".outbox")).to_contain_text("Your log-in has ended")
        assert picks(corpus) == {}
        page.reload()
        page.locator("input[type=password]").fill(password)
        keys(page, "Enter")
        expect(page.locator(".headlines .star")).to_have_count(1)
        assert picks(corpus) == {7: Pick(is_starred=True)}
        page.close()


def test_a_refused_note_is_kept_and_can_be_tried_again(server, open_page, build):
    corpus = build()
    page = open_article(open_page, server, corpus)
    refusal = '[{"refusal": {"en": "The disk is full."}}]'
    page.route("**/actions", lambda route: route.fulfill(body=refusal))
    keys(page, "n")
    for words, kept in [("ask", "ask"), (" again", "ask again")]:
        page.keyboard.type(words)
        expect(page.locator(".outbox blockquote")).to_have_text([re.compile(f"{kept}$")])
    expect(page.locator(".outbox")).to_contain_text("Could not be saved. The disk is full.")
    page.reload()
    settle(page)
    page.unroute("**/actions")
    page.get_by_role("button", name="Try again").dblclick()
    expect(page.locator("textarea[name=note]")).to_have_value("ask again")
    all_saved(page)
    assert picks(corpus) == {7: Pick(note="ask again")}


def test_a_read_mark_is_counted_at_once_and_called_unsaved_until_it_is_stored(
    server, open_page, build
):
    corpus, held = build(), []
    page = open_page(server)
    settle(page)
    page.route("**/actions", lambda route: held.append(route))
    page.locator(".headlines a").nth(1).click()
    expect(page.locator(".tree .root .read")).to_contain_text(re.compile("[1-9]"))
    expect(page.locator(".outbox")).to_contain_text("Not saved yet")
    assert not selected(corpus).marks.is_read.any()
    held[-1].continue_()
    page.unroute("**/actions")
    all_saved(page)
    assert selected(corpus).marks.is_read[open_row(page)]


def test_a_tag_stays_with_its_corpus_when_back_is_pressed_at_once(server, open_page, build):
    corpus, other = build(), build(name="other")
    page = open_page(server, f"/?corpus={corpus.entry.id}")
    settle(page)
    page.locator(".corpus").select_option(label="other")
    page.wait_for_url(f"**/?corpus={other.entry.id}")
    settle(page)
    row = open_row(page)
    page.get_by_role("button", name="Tags").click()
    page.keyboard.insert_text("front")
    page.go_back()
    expect(page.locator(".corpus")).to_have_value(corpus.entry.id)
    all_saved(page)
    assert (picks(corpus), picks(other)) == ({}, {row: Pick(tags=("front",))})
    expect(page.locator(".corpus")).to_have_value(corpus.entry.id)
    expect(page.locator("input[name=tags]")).to_have_value("")


def test_typing_ahead_of_the_server_is_text_for_the_article_to_come(cable, open_page, build):
    corpus = build()
    page = open_page(cable.address, "/?node=1")
    settle(page)
    first = open_row(page)
    keys(page, "j")
    second = open_row(page)
    marks.set_tags(corpus.entry.folder, first, "old")
    page.locator("#node-0").click()
    settle(page)
    with cable.delayed():
        keys(page, "ArrowDown", "t")
        page.keyboard.type("sunday")
        keys(page, "Enter", "j", "n")
        page.keyboard.type("just ask")
        expect(page.locator(".outbox")).to_contain_text("Saving")
    expect(page.locator("#node-1")).to_have_attribute("aria-selected", "true")
    wait_until(lambda: len(picks(corpus)) == 2)
    page.keyboard.type(" us")
    all_saved(page)
    assert picks(corpus) == {first: Pick(tags=("old", "sunday")), second: Pick(note="just ask us")}


def test_an_ime_composes_undisturbed_and_only_its_result_is_stored(cable, open_page, build):
    corpus = build()
    page = open_page(cable.address, "/?node=1", "ja-JP")
    settle(page)
    row, title = open_row(page), page.locator(".skim h1").text_content()
    marks.set_note(corpus.entry.folder, row, "要確認")
    page.locator("#node-2").click()
    expect(page.locator(".skim h1")).not_to_have_text(title)
    page.locator("#node-0").click()
    settle(page)
    with cable.delayed():
        keys(page, "ArrowDown", "n")
        compose(page, "ｕ", "う", "うｒ", "うら")
    expect(page.locator(".skim h1")).to_have_text(title)
    compose(page, "うらをとる", "裏を取る")
    convert(page, "裏を取る")
    expect(page.locator("textarea[name=note]")).to_have_value("要確認\n裏を取る")
    keys(page, "Enter", "t")
    compose(page, "ちょうかん")
    page.wait_for_timeout(800)  # a pause in which typed text would be saved
    expect(page.locator(".outbox")).to_contain_text("保存中")
    assert picks(corpus)[row].tags == ()
    convert(page, "朝刊")
    all_saved(page)
    expect(page.locator("input[name=tags]")).to_be_focused()
    assert picks(corpus) == {row: Pick(False, ("朝刊",), "要確認\n裏を取る")}


def test_a_double_click_removes_one_article_and_a_branch_is_marked_back(server, open_page, build):
    page = open_article(open_page, server, build())
    remove = page.get_by_role("button", name="Remove", exact=True)
    remove.click()
    expect(page.locator(".tree .root .count")).to_have_text("149")
    remove.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    all_saved(page)
    assert reopen().entry.build.n_articles == 149

    page.locator("#node-1").click()
    settle(page)
    from_the_menu(page, "Mark all as read")
    expect(page.locator(".notice")).to_contain_text("Marked as read")
    assert selected(reopen()).marks.is_read.sum() == reopen().tree.size(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".notice")).to_have_text("Undone.")
    assert not selected(reopen()).marks.is_read.any()


def test_space_scrolls_and_a_double_click_does_not_discard(server, open_page):
    corrections.amend(samples()[0], [], {})
    page = open_page(server, "/segment")
    page.set_viewport_size({"width": 1440, "height": 600})
    idle(page)
    page.locator("[data-sentence='0']").click()
    keys(page, "Space")
    page.wait_for_function("document.querySelector('.sentences').scrollTop > 0")
    page.get_by_role("button", name="Discard my corrections").dblclick()
    all_saved(page)
    assert [text.answers for text in corrections.all_texts()] == [{"": ()}]
    page.get_by_role("button", name="Click again to discard").dblclick()
    all_saved(page)
    assert corrections.all_texts() == []


def test_a_demo_says_that_marks_are_temporary(open_page, build):
    corpus = build()
    with running_server([*SERVE[:-1], "--read-only", "--port"]) as server:
        page = open_article(open_page, server, corpus)
        expect(page.get_by_text("your marks are temporary")).to_be_visible()
        page.close()
