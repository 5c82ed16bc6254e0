import csv
import io
import json
import re

from playwright.sync_api import expect

from nanameyomi.build.importing import import_files
from nanameyomi.segments import corrections, models
from nanameyomi.ui.segment.sources import samples
from tests.browser.picking import pick
from tests.driving import settle
from tests.segmentation.test_kinds import transcript


def idle(page):
    page.wait_for_selector(".workbench:not([aria-busy=true]) .chart .main-svg")


def go_to(page, view):
    page.get_by_role("radio", name=view, exact=True).click()


def figures(page):
    """The recall and precision of the model's own cuts."""
    return [float(cell) for cell in page.locator(".figures td").all_inner_texts()[:2]]


def test_train_inspect_correct_and_read_recall_and_precision(server, open_page):
    page = open_page(server, "/segment")
    idle(page)
    go_to(page, "Train")
    page.get_by_text("Regression", exact=True).click()
    expect(page.get_by_placeholder("Regression")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text('Trained "Regression" on 24 texts')).to_be_visible()
    expect(page.get_by_text("Stars: p below 0.05")).to_be_visible()

    go_to(page, "Text")
    expect(page.locator(".figures")).to_contain_text("Training figures, not a test")
    page.locator("[data-sentence]", has_text="だが、この").click()
    inspector = page.locator(".inspector")
    expect(inspector).to_contain_text("Between sentences 1 and 2")
    expect(
        inspector.locator(".cue", has_text="conjunction: contrast").locator(".chip")
    ).to_have_text("だが")

    # A weight typed by hand makes this point a cut, though the answer has no boundary there.
    inspector.locator("input[data-cue='next/conjunction/contrast']").fill("50")
    page.keyboard.press("Enter")
    gap = page.locator(".gap[data-point='0']")
    expect(gap).to_have_text("model only")
    before = figures(page)
    gap.click()
    expect(gap).to_have_text("agreed")
    n_right, n_missed, n_wrong = (
        page.locator(f".gap.{kind}").count() for kind in ("right", "missed", "wrong")
    )
    expected = [round(n_right / (n_right + others), 2) for others in (n_missed, n_wrong)]
    assert figures(page) == expected and expected[1] > before[1]
    (corrected,) = corrections.all_texts()
    assert corrected.text[corrected.answers[""][0] :].startswith("だが、この")

    page.get_by_role("button", name="Save the weights").click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    # An open dialog hides the page's buttons from roles, so only its closing shows the save.
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("button", name="Save the weights")).to_be_hidden()
    assert models.get("Regression, edited").weights["next/conjunction/contrast"] == (50,)

    go_to(page, "Compare")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_text("Test figures", exact=True)).to_be_visible()
    expect(page.locator(".legendtext", has_text="Stepwise").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Means (CSV)").click()
    rows = [*csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))]
    parts = {(row["method"], row["part"]): row for row in rows}
    assert (
        0 < float(parts["regression", "test"]["recall"]) < float(parts["default", "test"]["recall"])
    )
    assert ("Regression, edited", "training") in parts and (
        "Regression, edited",
        "test",
    ) not in parts


def test_a_pasted_text_is_corrected_by_keyboard_and_outlasts_a_reload(server, open_page):
    markup = "![x](http://127.0.0.1:9/x.png) <img src=x onerror=alert(1)> **太字**だ。"
    page = open_page(server, "/segment", "ja-JP")
    page.get_by_role("button", name="貼り付け").click()
    page.get_by_role("textbox", name="区切りたい文章").fill(markup + "二だ。三だ。四だ。")
    page.get_by_role("button", name="開く", exact=True).click()
    expect(page.locator("[data-sentence='0']")).to_contain_text("<img src=x")
    page.locator("[data-sentence]", has_text="二だ。").click()
    for key in ("ArrowRight", "Enter", "ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    idle(page)
    (saved,) = corrections.all_texts()
    starts = [saved.text[offset] for offset in saved.answers[""]]
    assert "三" in starts and "四" not in starts

    page.reload()
    pick(page.get_by_role("combobox", name="文章の選択元"), "自分で直した文章")
    expect(page.locator(".paragraph").last).to_contain_text(re.compile("三だ。.*四だ。"))
    page.get_by_role("button", name="修正を破棄").click()
    page.get_by_role("button", name="もう一度押すと破棄します").click()
    expect(page.locator(".sentences")).to_contain_text("江戸時代")
    assert corrections.all_texts() == []


def test_choices_outlast_a_change_of_language_and_pasted_lines_stay(server, open_page):
    page = open_page(server, "/segment")
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("textbox", name="Text to cut").fill("雨だ。\n■対策\n傘を差す。走る。")
    page.get_by_role("button", name="Open the text").click()
    expect(page.locator("[data-sentence='1']")).to_have_text("■対策")
    go_to(page, "日本語")
    expect(page.locator(".inspector h2")).to_contain_text("文の間")
    page.locator(".gap[data-point='2']").click()
    expect(page.locator(".status")).to_contain_text("保存済み")
    expect(page.get_by_role("combobox", name="モデル")).to_have_value("モデル：標準")
    assert corrections.all_texts()[0].text.startswith("雨だ。")


def test_an_upload_with_too_few_texts_gets_a_message_and_the_other_figures(server, open_page):
    page = open_page(server, "/segment")
    page.get_by_role("button", name="Upload", exact=True).click()
    rows = [{"sections": [["雨だ。雪だ。"], ["さて寝る。"]]}, {"sections": [["一文だけ。"]]}]
    content = "\n".join(map(json.dumps, rows)).encode()
    file = {"name": "few.jsonl", "mimeType": "text/plain", "buffer": content}
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Opened 2 texts, 2 with boundaries")).to_be_visible()
    expect(page.locator(".gap")).to_have_count(2)
    page.locator("[data-chart=chains]").click()
    expect(page.locator(".chart")).to_contain_text("No noun recurs")
    go_to(page, "Compare")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text(
        "needs at least 3 texts with a boundary; found 1"
    )
    expect(page.locator(".legendtext", has_text="Model: Default").first).to_be_visible()


def test_skim_divides_a_long_article_and_links_to_its_points(server, open_page, write_jsonl):
    essay = samples()[3]
    path = write_jsonl([{"title": essay.title, "text": essay.text}])
    import_files("long", [(path.name, path)])
    page = open_page(server)
    settle(page)
    bodies = page.locator("article .paragraph .body")
    assert bodies.count() > 1 and "".join(bodies.all_text_contents()) == essay.text
    n_paragraphs = bodies.count()

    page.get_by_role("link", name="Why these paragraphs?").click()
    expect(page.locator("[data-sentence='0']")).to_contain_text(essay.text[:10])
    expect(page.locator(".workbench .paragraph")).to_have_count(n_paragraphs)
    idle(page)
    last_bar = page.locator(".chart .barlayer .point").last.bounding_box()
    page.mouse.click(last_bar["x"] + last_bar["width"] / 2, last_bar["y"] + last_bar["height"] / 2)
    n_sentences = page.locator("[data-sentence]").count()
    expect(page.locator(".inspector h2")).to_contain_text(f"{n_sentences - 1} and {n_sentences}")


def test_a_transcripts_paragraphs_show_their_times_and_speakers(server, open_page):
    page = open_page(server, "/segment")
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("textbox", name="Text to cut").fill("".join(transcript()))
    page.get_by_role("button", name="Open the text").click()
    expect(page.locator(".paragraph .turns")).to_have_text(
        [f"00:0{number}:00 司会, 記者{'甲乙'[number % 2]}" for number in range(5)]
    )
    expect(page.locator("[data-sentence='1']")).to_contain_text("記者甲: 気象庁は")
    expect(page.locator(".inspector")).to_contain_text("Whole paragraphs")
