"""Runs each feature in Chromium, from the last click or key to its result on the page."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks import stopwatch
from benchmarks.features.in_library import current, most_rewritten, star_some, words_to_edit
from benchmarks.features.inputs import QUERY, SINCE, SOURCE, Inputs, Steps
from tests.driving import running_server, settle, wait_until

_DRAWN = ".skim:not([aria-busy=true]) .chart .main-svg"
_DOWNLOADS = {
    "briefing as HTML": "briefing-html",
    "briefing as Markdown": "briefing-md",
    "briefing as Word": "briefing-docx",
    "articles as CSV": "articles-csv",
    "articles as Excel": "articles-xlsx",
    "tree as JSON": "articles-json",
}


def steps(inputs: Inputs) -> Steps:
    with stopwatch.chromium() as browser, ExitStack() as stack:
        page, addresses = stopwatch.new_page(browser), []

        def start() -> None:
            addresses.append(stack.enter_context(running_server()))
            page.goto(addresses[0])
            _button(page, "Try the sample").wait_for()

        def visit(path: str) -> None:
            page.goto(addresses[0] + path)
            page.wait_for_selector("[data-test-script-state=notRunning] .st-key-language")
            page.wait_for_timeout(1000)  # a reader's look at the page

        yield "start, or `--help`", start
        for group_of_steps in (_importing, _reading, _exporting, _changing, _segmenting):
            yield from group_of_steps(page, visit, inputs)


def _importing(page: Page, visit: Callable[[str], None], inputs: Inputs) -> Steps:
    for kind, path in [*inputs.formats.items(), ("", inputs.articles)]:
        visit("/corpora")
        preview = _until(page, partial(_drop, page, path), "button:has-text('Build the tree')")
        yield (f"read {kind}", preview) if kind else ("upload the articles", preview)
    yield "import", _until(page, _button(page, "Build the tree").click, _DRAWN)
    for criterion in ("variance", "topic"):
        visit("/corpora")
        _button(page, "Rebuild").click()
        page.get_by_role("dialog").get_by_text(criterion.title(), exact=True).click()
        page.wait_for_timeout(500)
        yield (
            f"rebuild as `{criterion}`",
            _until(page, _button(page, "Build the tree").click, _DRAWN),
        )


def _reading(page: Page, visit: Callable[[str], None], inputs: Inputs) -> Steps:
    def on_skim(act: Callable[[], object]) -> Callable[[], object]:
        return partial(stopwatch.milliseconds, page, act)

    yield "open", _until(page, page.reload, _DRAWN)
    yield "trend", on_skim(_button(page, "Trend").click)
    _button(page, "Map").click()
    visit("/?node=1")
    page.get_by_text("This branch").click()
    yield "a branch's own tree", on_skim(_button(page, "Give these a tree of their own").click)
    visit("/")
    page.get_by_role("searchbox").fill(QUERY)
    page.wait_for_timeout(1000)
    yield "search", on_skim(partial(page.keyboard.press, "Enter"))
    visit(f"/?in.source={SOURCE}")
    page.get_by_text("Filter", exact=True).click()
    page.wait_for_timeout(1000)
    yield "filter", on_skim(partial(page.get_by_label("From", exact=True).fill, SINCE))
    visit(f"/?article={most_rewritten(current())}")
    yield "rewrites", on_skim(page.locator("[data-choose=form][value=versions]").click)
    visit("/")
    opening = page.get_by_role("link", name="Compare").click
    yield "compare outlets", _until(page, opening, ".compare .heatmap-label")
    opening = page.get_by_role("link", name="Common words").click
    yield "word network", _until(page, opening, ".chart .annotation .bg")
    visit("/similar")
    page.get_by_label("An article or a draft").fill(inputs.draft.read_text(encoding="utf-8"))
    yield "similar articles", _until(page, _button(page, "Find").click, ".exact li")


def _exporting(page: Page, visit: Callable[[str], None], inputs: Inputs) -> Steps:
    def download(key: str) -> None:
        with page.expect_download() as started:
            page.locator(f".st-key-download-{key} :is(button, a)").click()
        started.value.path()  # which waits for the end of the file

    star_some(current())
    yield (
        "briefing page",
        _until(page, page.get_by_role("link", name="Briefing").click, ".briefing"),
    )
    for name, key in _DOWNLOADS.items():
        yield name, partial(download, key)
    visit("/corpora")
    yield "back up", _until(page, _button(page, "Back up").click, "button:has-text('Download')")


def _changing(page: Page, visit: Callable[[str], None], inputs: Inputs) -> Steps:
    for kind, words in words_to_edit(current()).items():
        visit("/?node=1")
        page.get_by_text("This branch").click()
        _button(page, "Keywords and name…").click()
        page.get_by_role("tab", name=kind.title()).click()
        panel = page.get_by_role("tabpanel")
        for word in words:
            panel.locator("input").first.fill(word)
            if kind != "compound":
                page.wait_for_timeout(500)
                page.get_by_role("option").filter(has_text=word).last.click()
        page.get_by_role("dialog").get_by_text("Keywords and name").click()
        page.wait_for_timeout(500)
        yield kind, _until(page, panel.locator("button[kind^=primary]").click, ".notice button")
    visit("/?node=1")
    page.get_by_text("This branch").click()
    page.get_by_role("button", name="Merge, split or make").click()
    page.get_by_role("combobox", name="Branches to merge").fill(sibling := current().name(2))
    page.get_by_role("option", name=sibling, exact=True).click()
    page.locator("[role=dialog] h2").click()  # which closes the list
    page.wait_for_timeout(500)
    yield (
        "merge branches",
        _until(page, _button(page, "Merge the branches").click, ".notice button"),
    )
    visit("/corpora")
    _button(page, "Add a batch").click()
    page.get_by_text("will be added to").wait_for()
    _drop(page, inputs.batch)
    (add := page.get_by_role("button", name="Add the articles")).wait_for()
    yield "add a batch", _until(page, add.click, _DRAWN)
    visit("/corpora")
    _button(page, "Undo the last batch").click()
    (confirm := _button(page, "Take them out")).wait_for()

    def undo_batch() -> None:
        confirm.click()
        wait_until(lambda: not _button(page, "Undo the last batch").count())

    yield "undo a batch", undo_batch
    visit("/")
    settle(page)
    yield "remove an article", _until(page, _button(page, "Remove").click, ".notice button")
    visit("/corpora")
    page.get_by_role("button", name="Removed (").click()
    # The table is drawn on a canvas, so its first checkbox is found by position.
    page.get_by_role("dialog").locator(".dvn-scroller").click(position={"x": 16, "y": 52})
    page.get_by_role("button", name="Erase the ticked ones").click()
    (erase := _button(page, "Erase for good")).wait_for()
    yield "erase an article", _until(page, erase.click, "text=Erased for good")


def _segmenting(page: Page, visit: Callable[[str], None], inputs: Inputs) -> Steps:
    def upload(path: Path, labelled: int) -> Callable[[], object]:
        # A file uploader has a button of this name too, further down the page.
        _button(page, "Upload").first.click()
        page.wait_for_timeout(500)
        drop = partial(_drop, page.get_by_role("dialog"), path)
        return _until(page, drop, f"text=/Opened .*, {labelled} with/")

    def segment() -> None:
        opening()
        page.locator("[data-sentence='0']", has_text=first_words).wait_for()

    visit("/segment")
    first_words = inputs.long_text.read_text(encoding="utf-8")[:5]
    opening = upload(inputs.long_text, 0)
    yield "segment a text", segment
    page.wait_for_timeout(1000)
    slider = page.get_by_role("slider", name="Length")
    yield "summarise it", _until(page, partial(slider.press, "Home"), "output:text-is('Contents')")
    _button(page, "Make a corpus…").click()
    page.get_by_role("textbox", name="Corpus name").fill("parts")
    make = _button(page, "Make a corpus of the paragraphs").click
    yield "import by paragraph", _until(page, make, "text=/was cut into/")
    visit("/segment")
    page.get_by_role("radio", name="Train", exact=True).click()
    page.wait_for_timeout(1000)
    upload(inputs.labelled, inputs.labelled.read_bytes().count(b"\n"))()
    yield "train", _until(page, _button(page, "Train").click, 'text=/^Trained "/')
    page.get_by_role("radio", name="Compare", exact=True).click()
    _button(page, "Compare").wait_for()
    yield "compare methods", _until(page, _button(page, "Compare").click, ".st-key-results h3")


def _until(page: Page, act: Callable[[], object], selector: str) -> Callable[[], object]:
    def work() -> None:
        act()
        # Playwright's own wait backs off to half a second between looks.
        wait_until(page.locator(selector).count)

    return work


def _button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def _drop(scope: Page | Locator, path: Path) -> None:
    scope.locator("input[type=file]").set_input_files(path)
