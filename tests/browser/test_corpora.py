import csv
import shutil

from playwright.sync_api import expect

from nanameyomi.build.importing import rebuild
from nanameyomi.storage import bin, catalog, marks
from tests.browser.picking import pick
from tests.build.test_erasure import CORRECTED, LIBEL, traces
from tests.commands import lines, succeed
from tests.driving import settle
from tests.making import as_pdf, as_xlsx
from tests.opening import reopen, selected


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)


def press(scope, name):
    # While a page is redrawn, its old widgets stand beside the new ones for a moment.
    expect(scope.get_by_role("button", name=name)).to_have_count(1)
    scope.get_by_role("button", name=name).click()


def test_counting_leads_only_is_chosen_in_the_form_and_kept(build, server, open_page):
    build()
    page = open_page(server, "/corpora")
    press(page, "Rebuild")
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("Count the headline and lead only").click()
    expect(dialog.get_by_role("checkbox")).to_be_checked()
    press(dialog, "Build the tree")
    expect(page.locator(".tree a.main").first).to_be_visible()
    page = open_page(server, "/corpora")
    expect(page.get_by_text("leaves of 20 · headline and lead only")).to_be_visible()
    press(page, "Rebuild")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_be_checked()


def test_upload_build_click_down_to_an_article_and_reload(server, open_page, sample_rows, tmp_path):
    path = tmp_path / "朝刊.csv"
    with path.open("w", encoding="cp932", newline="") as file:
        rows = ([row["id"], row["title"], row["text"]] for row in sample_rows)
        csv.writer(file).writerows([["ID", "ひとこと", "本文"], *rows])

    page = open_page(server, "/corpora")
    upload(page, path)
    expect(page.get_by_text("朝刊.csv: 150 rows")).to_be_visible()
    pick(page.get_by_role("combobox", name="Headline"), "ひとこと")
    page.get_by_role("spinbutton", name="Leaf size").fill("5")
    page.keyboard.press("Enter")
    press(page, "Build the tree")

    page.locator(".tree a.main", has_text="地震").click()
    page.locator(".tree a.sub").first.click()
    expect(page.locator(".path a")).to_have_count(3)
    headline = page.locator(".headlines a").nth(1)
    title = headline.locator(".title").text_content()
    headline.click()
    (row,) = (row for row in sample_rows if row["title"] == title)
    for _ in ("before", "after"):
        expect(page.locator(".skim h1")).to_have_text(title)
        assert page.locator("article .body").text_content() == row["text"]
        expect(page.locator(".path a")).to_have_count(3)
        expect(page.locator("article mark.main").first).to_be_visible()
        expect(page.locator(".reason .words").first).to_be_visible()
        page.reload()


def test_a_first_visit_offers_the_sample_in_the_browsers_language(server, open_page):
    page = open_page(server, locale="ja-JP")
    press(page, "サンプルで試す")
    expect(page.locator(".tree a.root")).to_have_text("すべての記事150")
    expect(page.locator(".notice")).to_contain_text("150件を取り込みました")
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
    path.write_text('id,text\n1,"open,\nand never closed\n')
    page = open_page(server, "/corpora")
    upload(page, path)
    expect(page.get_by_role("alert")).to_contain_text(["broken.csv, row 2"])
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
    assert catalog.list_corpora().entries == []


def test_adding_to_a_corpus_must_be_asked_for(server, open_page, build, write_jsonl):
    build()
    page = open_page(server, "/corpora")
    upload(page, write_jsonl([{"text": "灯台が完成した。"}]))
    page.get_by_label("Corpus name").fill("news")
    page.keyboard.press("Enter")
    press(page, "Build the tree")
    expect(page.get_by_role("alert")).to_contain_text(["already a corpus"])
    pick(page.get_by_role("combobox", name="Import into"), "Add to news")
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
    page.get_by_text("Tanaka's Table 2").click()
    expect(page.get_by_role("row", name="Articles 150")).to_be_visible()
    press(page, "Delete")
    expect(dialog).to_contain_text("Its 150 articles")
    assert catalog.find("夕刊")
    press(dialog, "Move to the bin")
    expect(page.locator(".plain-name")).to_have_count(0)
    press(page, "Restore")
    expect(page.locator(".plain-name")).to_have_text(["夕刊"])
    for name in ("Delete", "Move to the bin", "Empty the bin", "Delete for good"):
        press(page, name)
    expect(page.get_by_role("heading", name="Bin", exact=True)).to_have_count(0)
    assert (catalog.find("夕刊"), bin.entries()) == (None, [])


def test_a_backup_is_downloaded_and_opened_as_a_new_corpus(server, open_page, build, tmp_path):
    marks.set_star(build().entry.folder, 3, True)
    page = open_page(server, "/corpora")
    press(page, "Back up")
    with page.expect_download() as download:
        press(page, "Download")
    download.value.save_as(path := tmp_path / "copy.nanameyomi")
    page.keyboard.press("Escape")
    upload(page, path)
    press(page, "Open the backup")
    expect(page.locator(".skim .corpus option:checked")).to_have_text("copy")
    assert [*selected(reopen("copy")).marks.picks] == [3]


def test_lost_derived_files_are_made_again_on_opening(server, open_page, build):
    for index in build().entry.folder.glob("index-*"):
        shutil.rmtree(index)
    page = open_page(server, "/briefing")
    expect(page.get_by_text("being built again")).to_be_visible()
    expect(page.locator(".tree a.root")).to_contain_text("150")
    settle(page)
    for path in catalog.get("news").folder.glob("index-*/*.npy"):  # while they are mapped
        path.write_bytes(b"")
    page.locator(".headlines a").nth(1).click()
    expect(page.get_by_text("being built again")).to_be_visible()
    expect(page.locator(".tree .root .read")).to_have_text("✓1 /")


def test_a_corpus_that_is_deleted_under_a_reader_stops_the_page(server, open_page, build):
    other, entry = build(name="other"), build().entry
    page = open_page(server, f"/?corpus={entry.id}")
    settle(page)
    bin.delete("news")
    page.keyboard.press("s")
    expect(page.get_by_role("alert")).to_contain_text("has been deleted")
    page.keyboard.press("s")
    assert selected(other).marks.picks == {}


def test_mixed_files_ask_what_is_unclear_and_give_a_receipt(server, open_page, tmp_path):
    sheets = {
        "記事": [["本文", "日付"], ["灯台だ。", "03/04/2025"], [None, "x"]],
        "注意": [["備考"], ["秘密だ。"]],
    }
    files = {
        "a.xlsx": as_xlsx(sheets),
        "b.pdf": as_pdf(["図書館が開いた。"]),
        "c.pdf": as_pdf(None),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    page = open_page(server, "/corpora")
    upload(page, [tmp_path / name for name in files])
    expect(page.get_by_text("c.pdf is a scanned PDF")).to_be_visible()
    expect(page.get_by_text("could be several days")).to_be_visible()
    expect(page.get_by_role("button", name="Build the tree")).to_have_count(0)
    pick(page.get_by_role("combobox", name="Order of dates"), "Day, month, year")
    press(page, "Build the tree")
    with page.expect_download() as download:
        press(page, "Save the receipt")
    receipt = download.value.path().read_text(encoding="utf-8-sig")
    for line in ("Rows read: 3. Added: 2.", "sheets skipped: 2", "a.xlsx [記事], row 3"):
        assert line in receipt
    articles = reopen("a").articles([0, 1])
    assert [(article.text, article.date) for article in articles] == [
        ("灯台だ。", "2025-04-03"),
        ("図書館が開いた。", None),
    ]


def choose(page, box, option):
    pick(page.get_by_role("combobox", name=box), option)
    expect(page.get_by_role("combobox", name=box)).to_have_value(option)


def test_a_batch_goes_where_it_was_aimed_whatever_happens_meanwhile(
    server, open_page, build, write_jsonl
):
    first, second, third = (build(name=name).entry for name in "abc")
    page = open_page(server, "/corpora")
    press(page.locator(f".st-key-corpus-{first.id}"), "Add a batch")
    upload(page, write_jsonl([{"ひとこと": "灯台", "text": "灯台が完成した。"}]))
    expect(page.get_by_role("combobox", name="Import into")).to_have_value("Add to a")
    choose(page, "Import into", "Add to b")
    choose(page, "Headline", "ひとこと")
    page.get_by_text("日本語").click()
    expect(page.get_by_role("combobox", name="取り込み先")).to_have_value("「b」に追加")
    rebuild(first)  # which changes the order of the corpora
    rebuild(third)
    press(page, "記事を追加する")
    expect(page.locator(".tree a.root")).to_contain_text("151")
    assert [catalog.get(entry).build.n_articles for entry in (first, second)] == [150, 151]
    assert lines("articles", "b")[-1]["title"] == "灯台"

    page.get_by_role("link", name="コーパス").click()
    press(page.locator(f".st-key-corpus-{second.id}"), "記事を追加")
    upload(page, write_jsonl([{"ひとこと": "港", "text": "港が開いた。"}]))
    expect(page.get_by_role("combobox", name="見出し")).to_have_value("ひとこと")


def test_a_correction_is_shown_unread_with_its_star_and_can_be_undone(
    server, open_page, add, sample_rows
):
    entry = add([LIBEL, *sample_rows[:30]]).entry
    marks.set_read(entry.folder, [0], True)
    marks.set_star(entry.folder, 0, True)
    add([CORRECTED])
    assert not selected(reopen()).marks.is_read[31]
    page = open_page(server, f"/?corpus={entry.id}&article=0")
    expect(page.locator("article .body")).to_contain_text("会社顧問")
    expect(page.locator("button[name=star]")).to_have_attribute("aria-pressed", "true")
    page.get_by_text("Corrected: see what changed").click()
    expect(page.get_by_text("Before the correction")).to_be_visible()

    page.get_by_role("link", name="Corpora").click()
    for name in ("Undo the last batch", "Take them out"):
        press(page, name)
    expect(page.get_by_role("button", name="Undo the last batch")).to_have_count(0)
    assert lines("articles", "news")[0]["text"] == LIBEL["text"]


def test_a_removed_article_is_erased_on_the_page(server, open_page, add, sample_rows, home):
    add([LIBEL, *sample_rows[:30]])
    succeed("remove", "news", LIBEL["id"])
    page = open_page(server)
    settle(page)  # the server now has the corpus mapped
    page.get_by_role("link", name="Corpora").click()
    press(page, "Removed (1)")
    erase = page.get_by_role("button", name="Erase the ticked ones")
    expect(erase).to_be_disabled()
    page.get_by_role("dialog").locator(".dvn-scroller").click(position={"x": 16, "y": 52})
    erase.click()
    press(page, "Erase for good")
    expect(page.get_by_text("Erased for good")).to_be_visible()
    assert traces(home) == []


def test_a_damaged_corpus_is_named_and_can_be_deleted_for_good(server, open_page, build):
    (build().entry.folder / "corpus.sqlite").write_bytes(b"")
    page = open_page(server, "/corpora")
    expect(page.get_by_role("alert")).to_contain_text('"news" cannot be opened')
    for name in ("Delete", "Move to the bin"):
        press(page, name)
    expect(page.get_by_text("news · cannot be opened · deleted 20")).to_be_visible()
    for name in ("Delete…", "Delete for good"):
        press(page, name)
    expect(page.get_by_role("heading", name="Bin", exact=True)).to_have_count(0)


def test_where_articles_part_is_corrected_in_the_preview(server, open_page, sample_rows, tmp_path):
    path = tmp_path / "desk.txt"
    parts = (f"担当{n}\n{row['title']}\n{row['text']}\n" for n, row in enumerate(sample_rows[:12]))
    path.write_text("".join(parts), encoding="utf-8")
    page = open_page(server, "/corpora")
    upload(page, path)
    expect(page.get_by_text("desk.txt: 1 row")).to_be_visible()
    marks = page.get_by_role("combobox", name="Where articles part")
    marks.click()
    page.get_by_role("option", name="担当0 (12 times)").click()
    expect(page.get_by_text("desk.txt: 12 rows")).to_be_visible()
    marks.click()
    page.get_by_role("option", name="do not cut").click()
    expect(page.get_by_text("desk.txt: 1 row")).to_be_visible()
    marks.click()
    marks.fill("担当")
    page.keyboard.press("Enter")
    expect(page.get_by_text("desk.txt: 12 rows")).to_be_visible()
    press(page, "Build the tree")
    expect(page.get_by_text("Rows read: 12. Added: 12.")).to_be_visible()


def test_a_first_row_is_declared_an_article_in_the_preview(server, open_page, tmp_path):
    (path := tmp_path / "a.csv").write_text("雨\n雪の朝\n風の夜\n", encoding="utf-8")
    page = open_page(server, "/corpora")
    upload(page, path)
    expect(page.get_by_text("a.csv: 2 rows")).to_be_visible()
    pick(page.get_by_role("combobox", name="The first row"), "Is an article")
    expect(page.get_by_text("a.csv: 3 rows")).to_be_visible()
