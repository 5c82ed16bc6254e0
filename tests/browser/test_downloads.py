"""A long table is sent while it is being made."""

from playwright.sync_api import expect

from nanameyomi import Corpus


def test_a_long_table_is_the_file_that_python_writes(server, open_page, add, tmp_path):
    add([{"id": str(number), "text": f"灯台の記事、その{number}。"} for number in range(5001)])
    Corpus.open("news").export(path := tmp_path / "a.csv", language="ja")
    page = open_page(server, "/briefing", "ja-JP")
    link = page.get_by_role("link", name="CSV")
    expect(link).to_be_visible()
    with page.expect_download() as download:
        link.click()
    assert download.value.suggested_filename.startswith("記事")
    assert download.value.path().read_bytes() == path.read_bytes()
    stale = page.request.get("/downloads/" + "0" * 32)
    assert (stale.status, "Reload the page" in stale.text()) == (404, True)
