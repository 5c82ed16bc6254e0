"""Skim's filters and its fit on a low screen, and what the Similar page keeps."""

import pytest
from playwright.sync_api import expect

from nanameyomi import Corpus
from tests.browser.picking import pick
from tests.commands import run
from tests.driving import settle, wait_until
from tests.opening import selected


@pytest.fixture
def snapshot(build):
    return build(leaf_size=5)


def test_a_typed_date_is_applied_once_and_keeps_the_branch(server, open_page, snapshot):
    page = open_page(server, "/?node=1")
    settle(page)
    page.get_by_text("Filter").click()
    page.locator("[name=column] option").first.wait_for(state="attached")
    n_entries = page.evaluate("history.length")
    page.locator("[name=until]").focus()
    page.keyboard.type("12312026", delay=60)
    expect(page.locator(".bar .condition")).to_contain_text("2026-12-31")
    settle(page)
    expect(page.locator(".tree [aria-selected]")).to_have_id("node-1")
    assert page.evaluate("history.length") == n_entries + 1


def test_a_source_keeps_an_own_tree_and_a_search_says_that_it_closes_it(
    server, open_page, snapshot
):
    page = open_page(server, "/?own=1")
    settle(page)
    page.get_by_text("Filter").click()
    page.locator("select[name=value]").select_option("汐見日報")
    size = selected(snapshot, where=(("source", "汐見日報"),)).tree.size(1)
    expect(page.locator(".tree .root .count")).to_have_text(str(size))
    expect(page.locator(".bar .condition").last).to_contain_text("Own tree of")
    page.get_by_role("searchbox").fill("県")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("own tree")


# Plotly shrinks a tile's text with a transform, so its size on the screen has to be worked out.
SMALLEST_TILE_TEXT = """() => Math.min(...[...document.querySelectorAll("text.slicetext")]
    .filter((text) => text.textContent).map((text) => 15 * text.getCTM().a))"""


@pytest.mark.parametrize("width", [1280, 1024])
def test_a_low_screen_shows_a_noted_articles_text_and_readable_tiles(
    server, open_page, snapshot, width
):
    corpus = Corpus.open("news")
    corpus.marks.set_note(note="裏を取る\n" * 12, rows=[0])
    corpus.marks.set_tags(tags="朝刊", rows=[0])
    page = open_page(server, "/?node=0&article=0")
    page.set_viewport_size({"width": width, "height": 610})
    page.reload()
    settle(page)
    body, pane = (page.locator(part).first.bounding_box() for part in ("article .body", "article"))
    assert pane["y"] + pane["height"] - body["y"] >= 100
    assert page.evaluate(SMALLEST_TILE_TEXT) >= 10


def test_a_long_name_is_not_cut_short_in_a_narrow_tree(server, open_page, snapshot):
    Corpus.open("news").vocabulary.rename(1, "スマートフォン・ソフトウェア・アプリケーション")
    page = open_page(server, "/")
    page.set_viewport_size({"width": 1024, "height": 700})
    settle(page)
    name = page.locator("#node-1 .name")
    expect(name).to_contain_text("アプリケーション")
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    box, row = name.bounding_box(), page.locator("#node-1").bounding_box()
    assert box["x"] + box["width"] < row["x"] + row["width"]


def test_similar_keeps_its_corpus_and_draft_over_a_reload(server, open_page, build, sample_rows):
    for name in ("first", "second"):
        build(name=name)
    page = open_page(server, "/similar")
    pick(page.get_by_role("combobox"), "first")
    page.wait_for_url(f"**/similar?corpus={Corpus.open('first').id}")
    page.get_by_label("An article or a draft").fill(sample_rows[3]["text"])
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".exact li a").first).to_have_text(sample_rows[3]["title"])
    page.reload()
    expect(page.get_by_label("An article or a draft")).to_have_value(sample_rows[3]["text"])
    expect(page.locator(".exact li a").first).to_have_text(sample_rows[3]["title"])
    assert Corpus.open("first").id in page.locator(".exact li a").first.get_attribute("href")


def test_similar_keeps_what_is_pasted_before_its_script_has_come(
    server, open_page, snapshot, sample_rows
):
    page, held = open_page(server, "/corpora"), []
    page.route("**/pasted.js", lambda route: held.append(route))
    page.goto("/similar")
    wait_until(lambda: page.wait_for_timeout(20) or held)  # routes run only while the page is asked
    page.locator(".paste textarea").fill(sample_rows[3]["text"])
    held[0].continue_()
    expect(page.locator(".exact li a").first).to_have_text(sample_rows[3]["title"])


def test_similar_outlasts_a_smaller_replacement(
    server, open_page, snapshot, sample_rows, write_jsonl
):
    page = open_page(server, "/similar?like=149")
    page.locator(".exact li").first.wait_for()
    run("delete", "news")
    run("import", "news", write_jsonl(sample_rows[:20]))
    page.get_by_text("Paste", exact=True).click()
    page.get_by_label("An article or a draft").wait_for()
    page.get_by_text("Pick one").click()
    expect(page.locator(".findings")).to_contain_text("20")
