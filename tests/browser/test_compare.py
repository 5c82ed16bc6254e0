from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.driving import settle


@pytest.fixture
def page(server, open_page, build):
    build(leaf_size=5)
    page = open_page(server, "/?since=2026-04-05")
    settle(page)
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".compare h2")).to_have_text("Branch × source")
    return page


def click_middle(page, box):
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_cell_opens_its_articles_and_back_and_reload_keep_the_view(page):
    expect(page.locator(".compare .condition")).to_have_text("2026-04-05 –")
    page.select_option("[name=by]", "column:category")
    page.select_option("[name=measure]", "count")
    expect(page.locator(".notes")).to_contain_text("a number of articles")
    cell = page.locator(".heatmap-label text").filter(has_not_text="%").first
    n_articles = int(cell.text_content().strip("()"))
    click_middle(page, cell.bounding_box())
    expect(page.locator(".skim .size")).to_contain_text(f"{n_articles} articles")
    expect(page.locator(".skim .bar")).to_contain_text("category = ")
    for come_back in (page.go_back, page.reload):
        come_back()
        page.wait_for_selector(".compare .heatmap-label")
        expect(page.locator(".compare h2")).to_have_text("Branch × category")
        expect(page.locator("[name=measure]")).to_have_value("count")
        expect(page.locator(".compare .condition")).to_have_text("2026-04-05 –")


def test_no_labels_of_the_network_touch_and_a_word_opens_its_articles(page):
    page.set_viewport_size({"width": 1024, "height": 700})
    page.get_by_role("link", name="Common words").click()
    labels = page.locator(".chart .annotation .bg")
    labels.first.wait_for()
    boxes = labels.evaluate_all("all => all.map(box => box.getBoundingClientRect().toJSON())")
    assert len(boxes) > 20
    for one, other in combinations(boxes, 2):
        is_beside = one["right"] <= other["left"] or other["right"] <= one["left"]
        assert is_beside or one["bottom"] <= other["top"] or other["bottom"] <= one["top"]
    word, n_articles = page.locator(".listings td").all_inner_texts()[:2]
    page.locator(".listings a").first.dblclick()
    expect(page.locator(".skim .bar")).to_contain_text(f"Word: {word}")
    expect(page.locator(".skim .size")).to_contain_text(f"{n_articles} articles")
