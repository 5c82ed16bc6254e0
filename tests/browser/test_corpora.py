import csv

from playwright.sync_api import expect

from nanameyomi.corpus import library
from tests.driving import settle


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)


def press(scope, name):
    # While a page is redrawn, its old widgets stand beside the new ones for a moment.
    expect(scope.get_by_role("button", name=name)).to_have_count(1)
    scope.get_by_role("button", name=name).click()


def test_upload_build_click_down_to_an_article_and_reload(server, open_page, sample_rows, tmp_path):
    path = tmp_path / "朝刊.csv"
    with path.open("w", encoding="cp932", newline="") as file:
        rows = ([row["id"], row["title"], row["text"]] for row in sample_rows)
        csv.writer(file).writerows([["ID", "ひとこと", "本文"], *rows])

    page = open_page(server, "/corpora")
    upload(page, path)
    expect(page.get_by_text("朝刊.csv: 150 rows")).to_be_visible()
    page.get_by_role("combobox", name="Headline").click()
    page.get_by_role("option", name="ひとこと").click()
    page.get_by_role("spinbutton", name="Leaf size").fill("5")
    page.keyboard.press("Enter")
    press(page, "Build the tree")

    page.locator(".tree a.main").first.click()
    page.locator(".tree a.sub").first.click()
    expect(page.locator(".path a")).to_have_count(3)
    headline = page.locator(".headlines a").nth(1)
    title = headline.locator(".title").text_content()
    headline.click()
    (row,) = (row for row in sample_rows if row["title"] == title)
    for _ in ("before", "after"):
        expect(page.locator(".desk h1")).to_have_text(title)
        assert page.locator("article .body").text_content() == row["text"]
        expect(page.locator(".path a")).to_have_count(3)
        expect(page.locator("article mark.main").first).to_be_visible()
        expect(page.locator(".reason").first).to_contain_text("points")
        page.reload()


def test_a_first_visit_offers_the_sample_in_the_browsers_language(server, open_page):
    page = open_page(server, locale="ja-JP")
    press(page, "サンプルで試す")
    expect(page.locator(".tree a.root")).to_have_text("すべての記事150")
    expect(page.locator(".notice")).to_contain_text("150件を追加しました")
    page.get_by_role("link", name="コーパス").click()
    expect(page.get_by_text("保存済みのコーパス")).to_be_visible()
    page.get_by_role("link", name="読む").click()
    settle(page)

    page.get_by_text("English").click()
    expect(page.locator(".tree a.root")).to_contain_text("All articles")
    page.locator(".tree a.main").first.click()
    settle(page)
    page.reload()
    expect(page.locator(".tree a.root")).to_contain_text("All articles")
    page.get_by_role("link", name="Corpora").click()
    expect(page.get_by_text("Import articles")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Import articles")).to_be_visible()


def test_a_bad_file_is_explained_and_cannot_be_built(server, open_page, tmp_path):
    path = tmp_path / "broken.csv"
    path.write_text('id,text\n1,"open\n2,b\n3,"c"\n')
    page = open_page(server, "/corpora")
    upload(page, path)
    expect(page.get_by_role("alert")).to_contain_text(["broken.csv, line 2"])
    expect(page.get_by_role("button", name="Build the tree")).to_have_count(0)


def test_a_build_survives_a_reload_and_can_be_cancelled(server, open_page, large_file):
    large_file.write_bytes(
        b"".join(
            large_file.read_bytes().replace(b'"id": "', b'"id": "%d' % copy) for copy in range(4)
        )
    )
    page = open_page(server, "/corpora")
    upload(page, large_file)
    press(page, "Build the tree")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Finding keywords")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled. Nothing was changed.")).to_be_visible()
    assert library.list_corpora().entries == []


def test_adding_to_a_corpus_must_be_asked_for(server, open_page, build, write_jsonl):
    build()
    page = open_page(server, "/corpora")
    upload(page, write_jsonl([{"text": "灯台が完成した。"}]))
    page.get_by_label("Corpus name").fill("news")
    page.keyboard.press("Enter")
    press(page, "Build the tree")
    expect(page.get_by_role("alert")).to_contain_text(["already a corpus"])
    page.get_by_role("combobox", name="Import into").click()
    page.get_by_role("option", name="Add to news").click()
    expect(page.locator("[aria-label='Corpus name']:disabled")).to_have_value("news")
    press(page, "Add the articles")
    expect(page.locator(".tree a.root")).to_contain_text("151")


def test_rename_rebuild_and_delete(server, open_page, build):
    build()
    page = open_page(server, "/corpora")
    dialog = page.get_by_role("dialog")
    press(page, "Rename")
    dialog.get_by_label("Corpus name").fill("夕刊")
    press(dialog, "Save")
    expect(page.locator(".plain-name")).to_have_text(["夕刊"])
    expect(dialog).to_have_count(0)

    press(page, "Rebuild")
    dialog.get_by_text("Variance", exact=True).click()
    press(dialog, "Build the tree")
    expect(page.locator(".tree a.main").first).to_contain_text(" ≥ ")

    page.get_by_role("link", name="Corpora").click()
    page.get_by_text("the paper's Table 2").click()
    expect(page.get_by_role("row", name="Articles 150")).to_be_visible()
    press(page, "Delete")
    expect(dialog).to_contain_text("150 articles")
    assert library.find("夕刊")
    press(dialog, "Delete for good")
    expect(page.locator(".plain-name")).to_have_count(0)
    assert library.find("夕刊") is None


def test_markup_stays_text(server, open_page, write_jsonl):
    markup = f"![x]({server}/x.png) <img src=x.png> <b>太字</b> **太字** :red[赤]"
    row = {"id": markup, "title": markup, "text": markup, "date": markup, markup: markup}
    page = open_page(server, "/corpora")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    upload(page, write_jsonl([row], "**a** <b>.jsonl"))
    page.get_by_label("Corpus name").fill(markup)
    page.keyboard.press("Enter")
    press(page, "Build the tree")
    expect(page.get_by_role("note").filter(has_text="**a** <b>.jsonl, line 1")).to_be_visible()
    expect(page.locator(".plain-name").first).to_have_text(markup)
    page.get_by_role("button", name="Skim").first.click()
    for selector in ("h1", ".body", ".headlines .title", ".corpus option"):
        expect(page.locator(f".desk {selector}")).to_have_text(markup)
    assert [url for url in requests if "x.png" in url] == []
