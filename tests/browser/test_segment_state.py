"""What the Segment page keeps, and what it shows as current."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

import nanameyomi
from nanameyomi.segments import models
from tests.browser.picking import pick
from tests.browser.test_segment import go_to, idle
from tests.driving import free_port, running_server, wait_until


def choose(page, box, option):
    pick(page.get_by_role("combobox", name=box), option, exact=True)
    expect(page.get_by_role("combobox", name=box)).to_have_value(option)


def paste(page, text):
    page.get_by_role("button", name="Paste", exact=True).click()
    page.get_by_role("textbox", name="Text to cut").fill(text)
    page.get_by_role("button", name="Open the text").click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def save_weights(page, name):
    page.get_by_role("button", name="Save the weights").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(name)
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Save the weights")).to_be_hidden()
    return models.get(name).weights


def open_cell(page, table, position):
    """Open a cell of Streamlit's table for typing, and return its box.

    The table misses a double click unless it has drawn the first click by the time of the second,
    and has both within half a second. On a busy machine that may take more than one try.
    """
    box = page.locator(".gdg-input")

    def is_open():
        table.dblclick(position=position, delay=50)
        with suppress(PlaywrightTimeout):
            box.wait_for(timeout=5_000)
        return box.is_visible()

    wait_until(is_open)
    return box


@pytest.fixture
def thesaurus(tmp_path):
    (tmp_path / "words.csv").write_text("雨,天気\n風,天気\n", encoding="utf-8")
    return nanameyomi.load_thesaurus(tmp_path / "words.csv")


def test_text_model_thesaurus_and_weights_outlast_a_reload_and_a_restart(open_page, thesaurus):
    port = free_port()
    with running_server(port=port) as address:
        page = open_page(address, "/segment")
        paste(page, "雨が降る。しかし風は弱い。さて寝る。")
        choose(page, "Model", "Model: The paper's cues, preset weights")
        page.get_by_role("button", name="Options").click()
        choose(page, "Thesaurus for lexical chains", thesaurus)
        page.get_by_role("button", name="Options").click()
        page.locator("[data-sentence='1']").click()
        weight = page.locator("input[data-cue='next/conjunction/contrast']")
        for typed in ("3", "7"):
            weight.fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator(".cue", has=weight)).to_contain_text(f"+{typed}.00")
        page.wait_for_function("sessionStorage['nanameyomi-segment'].includes('[7')")

        page.reload()
        expect(page.locator("[data-sentence='0']")).to_have_text("雨が降る。")
        page.locator("[data-sentence='1']").click()
        expect(weight).to_have_value("7")
        page.get_by_role("button", name="Options").click()
        expect(page.get_by_role("combobox", name="Thesaurus")).to_have_value(thesaurus)
        go_to(page, "Train")
        expect(page.get_by_text("(edited, not saved)")).to_be_visible()
        page.wait_for_function("sessionStorage['nanameyomi-segment'].includes('train')")
    with running_server(port=port):
        page.reload()
        expect(page.get_by_text("(edited, not saved)")).to_be_visible()
        assert save_weights(page, "kept")["next/conjunction/contrast"] == (7,)
        page.close()


def test_the_page_is_restored_although_its_first_request_is_lost(server, open_page):
    page, lost = open_page(server, "/segment"), []

    def connect(socket):
        to_server = socket.connect_to_server()

        def pass_on(message):
            if not lost and b"offered_sets" in message:
                lost.append(message)
            else:
                to_server.send(message)

        socket.on_message(pass_on)

    paste(page, "雨が降る。しかし風は弱い。")
    page.wait_for_function("sessionStorage['nanameyomi-segment']?.includes('雨が降る')")
    page.route_web_socket("**/_stcore/stream", connect)
    page.reload()
    expect(page.locator("[data-sentence='0']")).to_have_text("雨が降る。")
    assert lost


def test_a_thesaurus_is_deleted_under_options(server, open_page, thesaurus):
    page = open_page(server, "/segment")
    page.get_by_role("button", name="Options").click()
    choose(page, "Thesaurus for lexical chains", thesaurus)
    page.get_by_role("button", name="Delete this thesaurus").click()
    page.get_by_role("button", name="Delete for good").click()
    wait_until(lambda: nanameyomi.list_thesauri() == [])


def test_typing_after_tab_replaces_a_weight_in_either_width(server, open_page):
    page = open_page(server, "/segment")
    idle(page)
    choose(page, "Model", "Model: The paper's cues, preset weights")
    inputs = page.locator(".inspector input:visible")
    expect(page.locator(".inspector input[data-cue='next/wa']")).to_be_visible()
    cues = [inputs.nth(place).get_attribute("data-cue") for place in range(3)]
    inputs.first.fill("2")
    for typed in ("4", "－１５"):
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Save the weights")).to_be_visible()
        idle(page)
        page.keyboard.insert_text(typed)
    page.keyboard.press("Enter")
    idle(page)
    inputs.first.fill("abc")
    page.keyboard.press("Enter")
    weights = save_weights(page, "typed")
    assert [weights[cue] for cue in cues] == [(2,), (4,), (-15,)]


def test_the_table_of_weights_stays_where_it_was_after_an_edit(server, open_page):
    page = open_page(server, "/segment")
    go_to(page, "Train")
    scroller = page.locator(".dvn-scroller")
    scroller.evaluate("table => table.scrollTo(0, 2800)")
    keyboard = page.context.new_cdp_session(page)
    for row, typed, weight in ((3, "11", 11), (5, "－１２", -12), (7, "１３", 13)):
        open_cell(page, scroller, {"x": 330, "y": 45 + 28 * row}).select_text()
        if weight == 13:  # through an input method
            ends = {"selectionStart": 2, "selectionEnd": 2}
            keyboard.send("Input.imeSetComposition", {"text": typed, **ends})
        page.keyboard.insert_text(typed)
        page.keyboard.press("Enter")
        page.wait_for_function(f"sessionStorage['nanameyomi-segment'].includes('[{weight}')")
        assert scroller.evaluate("table => table.scrollTop") == 2800
    rows = [*save_weights(page, "typed").values()]
    assert (rows[103][0], rows[105][0], rows[107][0]) == (11, -12, 13)


def test_results_are_outdated_once_the_texts_change(server, open_page):
    page = open_page(server, "/segment")
    go_to(page, "Compare")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_text("Test figures", exact=True)).to_be_visible()
    expect(page.get_by_role("heading", name="Results", exact=True)).to_be_visible()
    paste(page, "雨だ。\n---\n晴れだ。")
    expect(page.get_by_role("heading", name="Earlier results")).to_be_visible()
    page.get_by_role("button", name="Samples (model-written)").click()
    page.get_by_role("button", name="Pasted and uploaded").click()
    expect(page.get_by_role("heading", name="Results", exact=True)).to_be_visible()


def test_a_model_named_default_does_not_hide_the_built_in_one(server, open_page):
    models.save("Default", models.get("hand"))
    page = open_page(server, "/segment")
    go_to(page, "Train")
    choose(page, "Model", "Model: Default (mine)")
    expect(page.get_by_role("button", name="Delete", exact=True)).to_be_visible()
    choose(page, "Model", "Model: Default")
    expect(page.get_by_role("button", name="Delete", exact=True)).to_be_hidden()
