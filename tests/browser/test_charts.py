import csv
import io
import struct
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect

from nanameyomi import Corpus
from tests.driving import settle

AWKWARD_NAME = "=1+1<b>&"


def saved(page, suffix):
    with page.expect_download() as download:
        page.click(f"dialog [data-save={suffix}]")
    assert download.value.suggested_filename.endswith(f".{suffix}")
    return Path(download.value.path()).read_bytes()


def saved_rows(page):
    content = saved(page, "csv")
    assert content.startswith(b"\xef\xbb\xbf")
    return [*csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]


def saved_text(page):
    return "".join(ElementTree.fromstring(saved(page, "svg")).itertext())


def enlarge(page):
    page.click(".chart-enlarger")
    page.wait_for_selector("dialog .main-svg")


def test_skims_charts_fill_the_screen_and_are_saved(server, open_page, build):
    build(leaf_size=5)
    corpus = Corpus.open("news")
    corpus.vocabulary.rename(1, AWKWARD_NAME)
    mains = corpus.branches(depth=1).query("depth == 1")
    page = open_page(server, "/?since=2000-01-01")
    settle(page)
    enlarge(page)
    assert page.locator("dialog .main-svg").first.bounding_box()["width"] > 1300
    for part in ("All articles", f"news · 2000-01-01 – · {len(corpus)} articles", AWKWARD_NAME):
        assert part in saved_text(page)
    assert struct.unpack(">II", saved(page, "png")[16:24]) == (1920, 1080)
    rows = saved_rows(page)
    assert rows[0]["name"] == f"'{AWKWARD_NAME}"
    assert [int(row["n_articles"]) for row in rows] == [*mains["n_articles"]][: len(rows)]

    page.locator("dialog .slice", has_text=AWKWARD_NAME).last.click()
    expect(page.locator("dialog hgroup b")).to_have_text(AWKWARD_NAME)
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)

    page.click("[value=trend]")
    page.wait_for_selector(".chart .barlayer .point")
    enlarge(page)
    assert sum(int(row["n_articles"]) for row in saved_rows(page)) == mains["n_articles"].iloc[0]


def test_a_texts_scores_are_saved(server, open_page):
    page = open_page(server, "/segment")
    page.wait_for_selector(".workbench .chart .main-svg")
    enlarge(page)
    assert "By sentence number" in saved_text(page)
    assert len(saved_rows(page)) == page.locator(".workbench [data-point]").count()
