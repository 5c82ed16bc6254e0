import json

import pytest
from playwright.sync_api import expect

import nanameyomi
from nanameyomi import Corpus
from nanameyomi.ui.segment.sources import samples
from tests.browser.picking import pick
from tests.browser.test_segment import go_to, idle
from tests.driving import settle
from tests.segmentation.test_summaries import SPEECH


@pytest.fixture
def essay():
    return samples()[3]


def key_sentences(text, share):
    return [sentence.text for sentence in nanameyomi.summarize(text, share)]


def visible(page, selector):
    return [text.strip() for text in page.locator(f"{selector}:visible").all_inner_texts()]


def test_skims_slider_goes_from_the_whole_text_to_its_contents(server, open_page, essay):
    Corpus.create("long", [essay.text, samples()[4].text], progress=False)
    page = open_page(server, "/?article=0")
    settle(page)
    bodies, slider = page.locator("article .paragraph .body"), page.get_by_role("slider")
    assert "".join(bodies.all_text_contents()) == essay.text
    page.keyboard.press("f")
    assert visible(page, "article [data-steps]") == key_sentences(essay.text, 0.2)
    slider.press("ArrowRight")
    assert visible(page, "article [data-steps]") == key_sentences(essay.text, 0.35)
    slider.press("Home")
    headings = [entry.heading for entry in nanameyomi.summarize(essay.text).contents]
    assert visible(page, "article .paragraph") == headings and len(headings) > 1
    page.get_by_role("button", name=headings[1]).click()
    assert visible(page, "article .body") == [nanameyomi.segment(essay.text)[1].text.strip()]

    page.reload()
    expect(page.locator("article output")).to_have_text("Contents")
    slider.press("f")  # letters still work while the slider has the focus
    expect(page.locator("article output")).to_have_text("Whole text")


def test_segments_slider_shortens_what_is_shown_copied_and_saved(server, open_page):
    text = samples()[0].text
    page = open_page(server, "/segment")
    page.context.grant_permissions(["clipboard-read"])
    idle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    saved = download.value.path().read_text(encoding="utf-8")
    assert [block.split("\n", 1) for block in saved.strip().split("\n\n")[1:]] == [
        [f"## {number}. {paragraph.heading}", paragraph.text.strip()]
        for number, paragraph in enumerate(nanameyomi.segment(text), 1)
    ]
    page.keyboard.press("f")
    assert visible(page, "[data-sentence]") == key_sentences(text, 0.2)
    page.get_by_role("button", name="Copy").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"# {samples()[0].title}\n\n{nanameyomi.summarize(text)}"

    page.get_by_role("slider", name="Length").press("Home")
    assert visible(page, "[data-sentence]") == []
    page.locator(".sentences .heading").last.click()
    expect(page.locator(".paragraph").last.locator("[data-sentence]").first).to_be_in_viewport()


def test_the_paragraphs_on_the_screen_become_a_corpus_that_links_back(server, open_page):
    page = open_page(server, "/segment")
    idle(page)
    page.get_by_role("button", name="The true paragraphs").click()
    starts = samples()[0].answers[min(samples()[0].answers)]
    idle(page)
    headings = page.locator(".sentences .heading").all_text_contents()
    page.get_by_role("button", name="Make a corpus…").click()
    page.get_by_role("textbox", name="Corpus name").fill("parts")
    page.get_by_role("button", name="Make a corpus of the paragraphs").click()
    expect(page.get_by_text(f"1 text was cut into {len(starts) + 1} paragraphs")).to_be_visible()
    frame = Corpus.open("parts").to_frame()
    assert [*frame["title"]] == headings and [*frame["document_start"][1:]] == [*starts]

    page.goto("/?article=2")
    page.get_by_role("button", name="In its document").click()
    current = page.locator(".passage[aria-current=true]")
    expect(current).to_contain_text(frame["text"][2][:20])
    expect(current).to_be_in_viewport()
    page.get_by_role("link", name=f"2. {headings[1]}").click()
    expect(current).to_contain_text(frame["text"][1][:20])
    expect(page.locator("article h1")).to_have_text(headings[1])


def test_the_upload_form_can_cut_texts_into_paragraphs(server, open_page):
    page = open_page(server, "/corpora")
    sections = ["".join(section) for section in SPEECH]
    content = json.dumps({"text": "".join(sections), "boundaries": [len(sections[0])]}).encode()
    file = {"name": "minutes.jsonl", "mimeType": "text/plain", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("Make an article of each semantic paragraph").click()
    page.get_by_role("button", name="Build").click()
    expect(page.get_by_text("1 text was cut into 2 paragraphs")).to_be_visible()
    assert len(Corpus.open("minutes")) == 2


def test_why_these_paragraphs_shows_skims_whatever_was_chosen_before(server, open_page, essay):
    Corpus.create("long", [essay.text], progress=False)
    headings = [paragraph.heading for paragraph in nanameyomi.segment(essay.text)]
    page = open_page(server, "/segment")
    idle(page)
    page.locator(".inspector input:visible").first.fill("900")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save the weights")).to_be_visible()
    pick(page.get_by_role("combobox", name="Model"), "preset weights")
    go_to(page, "Train")
    expect(page.get_by_text("23 cues", exact=False).first).to_be_visible()

    for is_new_session in (False, True):
        if is_new_session:
            go_to(page, "Train")
            expect(page.get_by_text("Train a model")).to_be_visible()
            page.goto("/")
        else:
            page.get_by_role("link", name="Skim").click()
        page.get_by_role("link", name="Why these paragraphs?").click()
        expect(page.get_by_role("button", name="Back to my unsaved weights")).to_be_visible()
        expect(page.locator(".sentences .heading")).to_have_text(headings)
        expect(page.get_by_role("combobox", name="Model")).to_have_value("Model: Default")
    page.get_by_role("button", name="Back to my unsaved weights").click()
    expect(page.get_by_role("button", name="Save the weights")).to_be_visible()


def test_both_pages_name_the_speaker_of_a_key_sentence(server, open_page):
    said = [samples()[number].text.replace("\n", "") for number in (0, 1)]
    text = f"○森議員　{said[0]}\n○林議員　{said[1]}"
    Corpus.create("minutes", [text], progress=False)
    expected = [key.speaker for key in nanameyomi.summarize(text) if key.speaker not in key.text]
    assert {*expected} == {"森議員", "林議員"}
    page = open_page(server)
    for wait in (settle, idle):
        wait(page)
        page.keyboard.press("f")
        named = page.locator("[data-speaker]:visible").all()
        assert [sentence.get_attribute("data-speaker") for sentence in named] == expected
        if wait is settle:
            page.get_by_role("link", name="Why these paragraphs?").click()
