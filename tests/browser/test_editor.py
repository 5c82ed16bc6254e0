"""An editor's day, from a pile of unread articles to a briefing."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from nanameyomi.storage.marks import Pick
from tests.browser.picking import pick
from tests.browser.test_corpora import press, upload
from tests.driving import running_server, settle, wait_until
from tests.opening import reopen, selected


@pytest.fixture
def page(server, open_page, build):
    build(leaf_size=5)
    page = open_page(server)
    settle(page)
    return page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    keys(page, "Enter")
    expect(page.locator(".bar .condition").first).to_have_text(f"Search: {query}")
    settle(page)


def from_the_menu(page, entry):
    page.get_by_text("This branch", exact=True).click()
    page.locator(".branch-menu").get_by_role("button", name=entry).click()


def test_from_an_upload_to_a_sourced_briefing(open_page, sample_rows, write_jsonl):
    with running_server() as server:
        page = open_page(server, "/corpora")
        upload(page, write_jsonl(sample_rows, "news.jsonl"))
        press(page, "Build the tree")
        page.locator(".tree a.main").first.click()
        settle(page)
        titles = page.locator(".headlines .title").all_text_contents()
        keys(page, "j", "s", "j", "t")  # faster than the server answers
        page.keyboard.type("front sun")
        keys(page, "Enter", "n")
        page.keyboard.type("just ask Skim")
        keys(page, "Escape")
        expect(page.locator(".headlines .badges").nth(2)).to_contain_text("#front#sunNote")
        keys(page, "/")
        page.keyboard.type("ﾜｸﾁﾝ")
        keys(page, "Enter")
        expect(page.locator(".headlines .lead mark").first).to_have_text("ワクチン")
        found = page.locator(".skim h1").text_content()
        keys(page, "s")
        expect(page.locator(".headlines .star")).to_have_count(1)
        wait_until(lambda: len(selected(reopen()).marks.picks) == 3)
        page.close()

    with running_server() as server:
        page = open_page(server, "/briefing")
        for title in (titles[1], titles[2], found):
            (row,) = (row for row in sample_rows if row["title"] == title)
            item = page.locator(".briefing article", has_text=title)
            expect(item).to_contain_text(f"{row['date']} · {row['source']}")
            assert item.locator("li span").first.text_content() in row["text"]
        n_unread = 150 - selected(reopen()).marks.is_read.sum()
        assert 142 <= n_unread <= 146  # four were opened, with any rewrites
        page.get_by_label("Unread table").check()
        expect(page.locator(".briefing")).to_contain_text(f"Unread: {n_unread} of 150.")
        with page.expect_download() as download:
            press(page, "Printable HTML")
        exported = download.value.path().read_text(encoding="utf-8")
        assert "just ask Skim" in exported and found in exported

        page.locator(".briefing article", has_text=titles[2]).locator("li a").first.click()
        expect(page.locator(".skim h1")).to_have_text(titles[2])
        expect(page.locator("textarea[name=note]")).to_have_value("just ask Skim")
        page.close()


def test_the_unread_list_holds_still_while_it_is_read(page):
    page.get_by_text("Filter").click()
    page.get_by_label("Show").select_option("unread")
    expect(page.locator(".bar .condition")).to_have_text("Unread")
    keys(page, "Escape")
    titles = page.locator(".headlines .title").all_text_contents()
    page.locator(".headlines a").first.click()
    keys(page, "j", "j", "u", "j", "k", "k", "s")
    settle(page)
    expect(page.locator(".skim h1")).to_have_text(titles[1])
    keys(page, "s")
    expect(page.locator(".headlines .title")).to_have_text(titles)
    settle(page)
    assert selected(reopen()).marks.picks == {}
    page.goto("/?only=unread")
    expect(page.locator(".headlines .title").first).not_to_have_text(titles[0])


def test_a_search_in_context_with_a_tree_of_its_own_and_back(page):
    search(page, "県 -台風")
    n_hits = str(selected(reopen(), query="県 -台風").is_selected.sum())
    page.get_by_role("button", name="In context").click()
    page.locator(".contexts a").last.click()
    expect(page.locator("article mark.hit").first).to_have_text("県")
    page.locator(".bar").get_by_text("Give these a tree of their own").click()
    refitted = selected(reopen(), query="県 -台風", refit_nodes=(0,)).snapshot
    expect(page.locator(".tree .main .name")).to_have_text(
        [*map(refitted.name, refitted.tree.branches(0))]
    )
    expect(page.locator(".tree .root .count")).to_have_text(n_hits)
    page.get_by_role("searchbox").fill("")
    expect(page.locator(".tree .root .count")).to_have_text("150")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("県 -台風")
    page.get_by_role("searchbox").fill("zzzz")
    keys(page, "Enter")
    expect(page.locator(".headlines")).to_have_text("No article matches.")


def test_dates_columns_and_the_trend(page, sample_rows):
    page.get_by_text("Filter").click()
    page.get_by_label("From", exact=True).fill("2026-09-01")
    page.get_by_role("button", name="Trend").click()
    expect(page.locator(".rising")).to_contain_text("台風")
    page.locator(".share", has_text="北浜新聞").click()
    n = sum(row["date"] >= "2026-09-01" and row["source"] == "北浜新聞" for row in sample_rows)
    expect(page.locator(".tree .root .count")).to_have_text(str(n))
    settle(page)
    page.locator(".chart .bars .point").first.click(force=True)
    first = min(
        date.fromisoformat(row["date"]) for row in sample_rows if row["source"] == "北浜新聞"
    )
    monday = first - timedelta(first.weekday())
    expect(page.locator(".bar .condition").first).to_have_text(
        f"{monday} – {monday + timedelta(6)}"
    )


def test_rewrites_open_to_their_differences_and_a_removal_is_undone(page):
    search(page, "最大瞬間風速51メートル")
    page.get_by_text("2 versions").first.click()
    expect(page.locator(".version ins").first).to_be_visible()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator(".headlines .versions")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".headlines .versions")).to_have_count(1)


def test_a_ban_and_a_name_from_a_branch_and_undoing_them(page):
    name, word = reopen().name(1), reopen().keywords(1)[0]
    dialog = page.get_by_role("dialog")
    page.locator("#node-1").click()
    from_the_menu(page, "Keywords and name")
    pick(dialog.get_by_role("combobox", name="Keywords to ban"), word, exact=True)
    dialog.get_by_text("Keywords and name").click()
    press(dialog, "Ban")
    expect(page.locator(".notice")).to_contain_text(f"Banned: {word}")
    expect(page.locator("#node-1 .name")).not_to_have_text(name)

    from_the_menu(page, "Keywords and name")
    dialog.get_by_role("tab", name="Rename").click()
    dialog.get_by_label("This branch's name").fill("just <b>news</b>")
    keys(page, "Enter")
    expect(page.locator(".path a").last).to_have_text("just <b>news</b>")
    assert selected(reopen()).marks.pick(int(reopen().ranked_rows(1)[0])) == Pick()
    page.locator(".notice").get_by_role("button", name="Undo").click()
    expect(page.locator(".notice")).to_have_text("Undone.")
    from_the_menu(page, "Keywords and name")
    press(dialog, "Undo")
    expect(page.locator("#node-1 .name")).to_have_text(name)


def test_a_batch_shows_where_it_went_and_offers_a_rebuild(server, open_page, add, sample_rows):
    names = [*map((before := add(sample_rows[:90], leaf_size=5)).name, before.tree.branches(0))]
    page = open_page(server, f"/?corpus={before.entry.id}&node=2")
    settle(page)
    add(sample_rows)
    page.locator("#node-1").click()
    expect(page.locator(".tree .root .new")).to_have_text("+60")
    expect(page.locator(".tree .main .name")).to_have_text(names)
    expect(page.locator(".path a").last).to_have_text(names[0])
    press(page, "rebuild it")
    expect(page.locator(".tree .main .name")).not_to_have_text(names)
    expect(page.locator(".tree .root .new")).to_have_text("+60")
    expect(page.locator(".bar .advice")).to_have_count(0)


def test_similar_articles_and_translations_for_a_draft(page, sample_rows):
    row = next(row for row in sample_rows if "translation" in row)
    search(page, row["title"])
    expect(page.locator(".pair").first).to_contain_text(row["translation"][:20])
    page.get_by_role("button", name="Similar articles").click()
    nearest = page.locator(".neighbour .title").first.text_content()
    page.get_by_text("Its route").click()
    expect(page.locator(".exact li a").first).to_have_text(nearest)

    page.get_by_text("Paste", exact=True).click()
    # With its headline, the draft takes the article's own route, so the descent must find it too.
    draft = f"{row['title']}\n{row['text']}<img src=x>"
    page.get_by_label("An article or a draft").fill(draft)
    press(page, "Find")
    for kind in ("exact", "descent"):
        expect(page.locator(f".{kind} li a").first).to_have_text(row["title"])
    expect(page.locator(".route li").first).to_contain_text("Rule:")
    page.get_by_text("Translations to reuse").click()
    expect(page.locator(".example").first).to_contain_text(row["translation"][:20])
    expect(page.locator(".findings h3").last).to_have_text("<img src=x>")
    page.locator(".example a").first.click()
    expect(page.locator(".skim h1")).to_have_text(row["title"])
    page.go_back()
    expect(page.get_by_label("An article or a draft")).to_have_value(draft)


def test_a_note_outlasts_an_instant_change_of_page(page):
    keys(page, "t", "a", "Enter", "n")
    page.keyboard.type("call them")
    page.get_by_role("link", name="Briefing").click()
    expect(page.locator(".briefing .note")).to_contain_text("call them")
    page.get_by_role("link", name="Skim").click()
    page.get_by_text("Filter").click()
    page.locator(".filter").get_by_label("Tags").select_option("a")
    expect(page.locator(".headlines a")).to_have_count(1)


def test_a_corpus_takes_a_batch_from_its_own_button(page, write_jsonl):
    page.get_by_role("link", name="Corpora").click()
    press(page, "Add a batch")
    expect(page.get_by_text("will be added to news")).to_be_visible()
    upload(page, write_jsonl([{"text": "灯台が完成した。"}]))
    press(page, "Add the articles")
    expect(page.locator(".tree .root .new")).to_have_text("+1")


def test_arrow_keys_stay_within_a_menu_and_the_lines_in_context(page):
    page.locator("#node-1").click()
    settle(page)
    page.get_by_text("This branch").press("Enter")
    keys(page, "ArrowDown", "ArrowDown", "ArrowDown")
    expect(page.get_by_role("button", name="Keywords and name")).to_be_focused()
    expect(page.locator("#node-1")).to_have_attribute("aria-selected", "true")
    keys(page, "Escape")
    expect(page.get_by_text("This branch")).to_be_focused()

    search(page, "台風")
    page.get_by_role("button", name="In context").click()
    page.locator(".contexts a").first.press("ArrowDown")
    expect(page.locator(".contexts a").nth(1)).to_be_focused()
    expect(page.locator(".contexts a[tabindex='0']")).to_have_count(1)
