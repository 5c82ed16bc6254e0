"""Markup in everything that a user can write, on every page."""

from playwright.sync_api import expect

from nanameyomi.build import edits
from nanameyomi.storage import marks
from tests.browser.test_corpora import press, upload
from tests.browser.test_editor import from_the_menu
from tests.browser.test_segment import go_to, idle
from tests.driving import settle
from tests.making import as_csv
from tests.opening import reopen

# An address that is not the app's fails the test if the browser asks for it.
MARKUP = '![](//127.0.0.1:9) <img src=:9/><a href="/x">**太**</a> $x$'
INJECTED = "img[src*=':9'], a[href='/x'], a[href$=':9'], svg a, .katex, strong:text-is('太')"


def test_markup_stays_text_on_every_page(server, open_page, sample_rows, tmp_path):
    rows = [
        [
            MARKUP,
            MARKUP,
            f"{MARKUP}{row['text']}\n{MARKUP}",
            row["date"],
            MARKUP,
            MARKUP,
            MARKUP,
            MARKUP,
        ]
        for row in sample_rows[::4]
    ]
    rows += [
        [*rows[0][:2], rows[0][2] + "訂正。", MARKUP],
        ["", "=SUM(A1)", "=1+1 は式ではない。"],
        [1] * 20,
    ]
    header = ["id", "title", "text", "date", "source", "url", "translation", MARKUP]
    path = tmp_path / "**太** <b>$x$.csv"
    path.write_text(as_csv([header, *rows]), encoding="utf-8")
    page = open_page(server, "/corpora")

    def check(selector, shows=MARKUP):
        expect(page.locator(selector).filter(has_text=shows).first).to_be_visible()
        assert page.locator(INJECTED).count() == 0

    upload(page, path)
    check(".plain-note", path.name)
    page.get_by_label("Corpus name").fill(MARKUP)
    page.get_by_role("spinbutton", name="Leaf size").fill("5")
    page.keyboard.press("Enter")
    press(page, "Build the tree")
    check(".plain-note", f'"{MARKUP[:60]}" is not clearly one date')
    check(".plain-name")

    edits.edit_words(MARKUP, "compound", [MARKUP])
    edits.rename_branch(corpus := reopen(MARKUP), 1, MARKUP)
    marks.set_note(corpus.entry.folder, 0, MARKUP)
    marks.set_tags(corpus.entry.folder, 0, MARKUP)
    page.goto("/?article=0")
    for selector in ("h1", ".facts", ".body", ".headlines .title", ".tree .name"):
        check(f".skim {selector}")
    page.get_by_role("button", name="Compare 2 versions").click()
    check(".version")
    page.get_by_role("button", name="Similar articles").click()
    check(".neighbour")
    page.locator("#node-0").click()
    for view, selector in [("Map", ".chart"), ("Diagram", ".chart"), ("Trend", ".share")]:
        page.get_by_role("button", name=view).click()
        settle(page)
        page.locator(".chart").hover()
        check(selector, MARKUP[:4])
    from_the_menu(page, "Keywords and name")
    check("[role=dialog]")
    page.keyboard.press("Escape")
    page.get_by_role("searchbox").fill(MARKUP)
    page.keyboard.press("Enter")
    check(".bar .condition")
    page.get_by_role("button", name="In context").click()
    check(".contexts", "![]")

    page.get_by_role("link", name="Briefing").click()
    check(".briefing .note")
    with page.expect_download() as download:
        press(page, "Printable HTML")
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    check(".briefing h3")

    page.goto("/similar?like=0")
    check(".findings li")
    page.goto(f"/segment?corpus={corpus.entry.id}&article=0")
    idle(page)
    check(".workbench")
    page.locator(".gap[data-point='0']").click()
    idle(page)
    go_to(page, "Train")
    page.get_by_label("Model name").fill(MARKUP)
    page.get_by_text("Regression", exact=True).click()
    page.get_by_role("button", name="Train", exact=True).click()
    check(".plain-notice")
    go_to(page, "Compare")
    page.get_by_role("button", name="Compare", exact=True).click()
    check("strong", "Test figures")

    page.get_by_role("link", name="Corpora").click()
    press(page, "Delete")
    check("[role=dialog]")
    press(page, "Move to the bin")
    check("[class*=st-key-bin-]")
