"""The Briefing page: from a corpus to one printed page, and the editor's changes on the way."""

import re
from functools import partial

import docx
import pypdfium2
import pytest
from playwright.sync_api import expect

from nanameyomi import Corpus
from tests.driving import free_port, running_server, settle, wait_until


@pytest.fixture
def news(build):
    build(leaf_size=5)
    return Corpus.open("news")


def saved(page):
    page.wait_for_selector(".outbox[data-state='']", state="attached")
    page.wait_for_selector(".draft:not([aria-busy=true]) .briefing article")


def headlines(page):
    return page.get_by_role("textbox", name="Headline")


def download_word(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    return [paragraph.text for paragraph in docx.Document(download.value.path()).paragraphs]


def test_three_clicks_lead_to_a_word_briefing_of_a_period(server, open_page, news, tmp_path):
    page = open_page(server)
    settle(page)
    page.get_by_role("link", name="Briefing").click()
    for month in ("2026-05", "2026-08"):
        page.get_by_text(month, exact=True).click()
        expect(page.locator(".briefing h1")).to_have_text(f"Briefing: news · {month}")
        paragraphs, period = download_word(page), {"since": f"{month}-01", "until": f"{month}-31"}
        assert paragraphs[2].startswith(news.stories(**period)["title"][0])
        news.export(path := tmp_path / f"{month}.docx", **period)
        assert paragraphs == [paragraph.text for paragraph in docx.Document(path).paragraphs]
    page.go_back()
    expect(page.locator(".briefing h1")).to_contain_text("2026-05")


def test_a_sentence_in_a_downloaded_briefing_opens_its_article(server, open_page, news):
    page = open_page(server, "/briefing")
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    (link,) = docx.Document(download.value.path()).paragraphs[3].hyperlinks
    assert link.url.startswith(server)
    page.goto(link.url)
    (article,) = news.snapshot().articles(
        [news.briefings.draft(news.select()).items[0].lines[0].row]
    )
    expect(page.locator(".skim h1")).to_have_text(article.title)


@pytest.mark.parametrize("n_stars", [0, 3, 11])
def test_the_default_prints_on_one_a4_page_and_fills_it(browser, news, tmp_path, n_stars):
    news.marks.star(rows=range(0, 13 * n_stars, 13))
    news.export(path := tmp_path / "briefing.html", language="ja")
    with browser.new_page() as page:
        page.set_content(path.read_text(encoding="utf-8"))
        (sheet,) = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert sheet.get_size() == pytest.approx((595, 842), abs=2)
    text = sheet.get_textpage()
    assert text.get_text_range().count("★") == n_stars
    assert text.get_rect(text.count_rects() - 1)[1] < 842 / 3


def test_it_starts_from_skim_and_its_address_outlasts_reload_and_back(
    server, open_page, news, build
):
    build(name="later")
    page = open_page(server, f"/?corpus={news.id}&since=2026-05-01&node=1")
    settle(page)
    page.get_by_role("link", name="Briefing").click()
    covers = re.compile(f"Covers news · 2026-05-01 .* filed under {news.snapshot().name(1)}")
    expect(page.locator(".covers")).to_have_text(covers)
    page.wait_for_url(re.compile("branch=1"))
    page.reload()
    expect(page.locator(".covers")).to_have_text(covers)
    headline = headlines(page).nth(1).text_content()
    page.get_by_role("link", name="Open the article").nth(1).click()
    expect(page.locator(".skim h1")).to_have_text(headline)
    page.go_back()
    expect(page.locator(".covers")).to_have_text(covers)


def test_changes_are_kept_and_the_download_has_the_very_last(server, open_page, news):
    page = open_page(server, "/briefing")
    saved(page)
    one, two, three, four, *_ = headlines(page).all_text_contents()
    page.get_by_role("button", name="Leave out").nth(1).dblclick()
    saved(page)
    page.get_by_role("button", name="Move up").nth(1).click()
    saved(page)
    page.get_by_label("Length").select_option("3")
    expect(headlines(page)).to_have_text([three, one, four])
    page.get_by_role("button", name="Add a heading above").first.click()
    page.keyboard.type("Top")
    page.get_by_role("textbox", name="Sentence").first.fill("In short.")
    page.get_by_role("textbox", name="Title").fill("For the chief")
    news.marks.set_note(note="from another tab", rows=[149])
    paragraphs = download_word(page)
    assert (paragraphs[0], paragraphs[2]) == ("For the chief", "Top")
    assert paragraphs[4].startswith("In short. [edited") and "Note from another tab" in paragraphs

    page.reload()
    expect(page.locator("li .is-edited")).to_have_text("In short.")
    page.get_by_role("button", name="Restore the original").click()
    expect(page.locator("li .is-edited")).to_have_count(0)
    page.get_by_role("button", name="Put back").click()
    expect(page.locator(".dropped p")).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").click()
    expect(headlines(page).nth(2)).to_have_text(two)  # after the noted article


def test_a_heading_stays_above_its_section_when_items_move_or_go(server, open_page, news):
    briefing = news.briefings.draft(news.select())
    rows = [item.row for item in briefing.items[:5]]
    news.briefings.change(briefing.key, "length", 5)
    news.briefings.change(briefing.key, "heading", "Others", [rows[1]])
    page = open_page(server, "/briefing")

    def is_stored(order, first):
        items = news.briefings.draft(news.select()).items[:4]
        expected = [(rows[place], "Others" * (place == first)) for place in order]
        return [(item.row, item.heading) for item in items] == expected

    for tool, place, order, first in [
        ("up", 2, [0, 2, 1, 3], 2),
        ("down", 2, [0, 1, 2, 3], 1),
        ("drop", 1, [0, 2, 3, 4], 2),
        ("up", 2, [0, 2, 3, 4], 3),
    ]:
        saved(page)
        page.locator(f'[data-row="{rows[place]}"] [data-do={tool}]').press("Enter")
        wait_until(partial(is_stored, order, first))
        expect(page.locator(f'[data-row="{rows[first]}"] h2:visible')).to_have_text("Others")


def test_composed_text_waits_as_unsaved_over_a_reload_and_is_stored_once(server, open_page, news):
    def stored_title():
        return news.briefings.draft(news.select()).title

    page = open_page(server, "/briefing")
    saved(page)
    # The server stores each action, but no reply arrives, so the browser sends it again and again.
    page.route("**/actions", lambda route: (route.fetch(), route.abort()))
    page.get_by_role("textbox", name="Title").click()
    page.keyboard.press("End")
    input_method = page.context.new_cdp_session(page)
    composing = {"text": "ぶちょう", "selectionStart": 4, "selectionEnd": 4}
    input_method.send("Input.imeSetComposition", composing)
    expect(page.locator(".outbox")).to_have_attribute("data-state", "saving")
    assert stored_title() == "Briefing: news"
    input_method.send("Input.insertText", {"text": "部長"})
    expect(page.locator(".outbox")).to_have_attribute("data-state", "stalled")
    page.reload()
    expect(page.locator(".outbox")).to_have_attribute("data-state", "stalled")
    expect(page.locator(".briefing h1")).to_have_text("Briefing: news部長")
    page.unroute_all(behavior="ignoreErrors")
    saved(page)
    assert stored_title() == "Briefing: news部長"


def test_text_typed_while_the_server_is_down_is_stored_after_its_restart(open_page, news):
    port = free_port()
    with running_server(port=port) as server:
        page = open_page(server, "/briefing")
        saved(page)
        page.get_by_role("textbox", name="Title").fill("For")
        saved(page)
    page.keyboard.type(" you")
    expect(page.locator(".outbox")).to_contain_text("Not saved yet")
    expect(page.get_by_role("dialog")).to_contain_text("Connection error")  # it takes the focus
    with running_server(port=port):
        expect(page.get_by_role("textbox", name="Title")).to_be_focused()
        page.keyboard.type(" all")
        saved(page)
        assert download_word(page)[0] == "For you all"
        page.close()
