"""Training and comparing on the Segment page, as background jobs."""

import csv
import io
import json
from contextlib import contextmanager

import psutil
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nanameyomi.build.jobs import folders
from nanameyomi.build.jobs.job import list_jobs
from nanameyomi.segments import models
from nanameyomi.segments.jobs import ComparisonRequest, TrainingRequest
from nanameyomi.ui.segment.sources import samples
from tests.browser.test_segment import go_to, idle
from tests.driving import wait_until
from tests.jobs.requests import process_of


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@contextmanager
def paused(kind):
    """Holds the one job of this kind still, so that it is under way on a machine of any speed."""
    (job,) = wait_until(lambda: list_jobs(kind))
    process = wait_until(lambda: process_of(job))
    with folders.exclusive(folders.root()):  # so that it is not stopped with the lock in hand
        process.suspend()
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
    try:
        yield
    finally:
        process.resume()


def open_view(server, open_page, view):
    page = open_page(server, "/segment")
    idle(page)
    go_to(page, view)
    return page


def test_a_double_click_saves_one_model_and_a_touched_control_cancels_nothing(server, open_page):
    page = open_view(server, open_page, "Train")
    page.get_by_text("Regression", exact=True).click()
    expect(page.get_by_placeholder("Regression")).to_be_visible()
    button(page, "Train").dblclick(delay=60)
    with paused(TrainingRequest):
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.get_by_text("Stepwise", exact=True).click()
        expect(page.get_by_placeholder("Stepwise")).to_be_visible()
    expect(page.get_by_text('Trained "Regression" on 24 texts')).to_be_visible()
    assert (models.names(), list_jobs(TrainingRequest)) == ([*models.BUILT_IN, "Regression"], [])


def test_a_click_that_overtakes_the_redraw_trains_on_the_texts_just_opened(server, open_page):
    page, withheld, is_behind = open_page(server, "/segment"), [], False

    def connect(socket):
        def pass_on(message):
            if is_behind:
                withheld.append(ForwardMsg.FromString(message))
            else:
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    def has_redrawn():
        page.wait_for_timeout(20)  # Playwright passes messages on only while it is being called.
        return any(
            message.HasField("script_finished")
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            for message in withheld
        )

    page.route_web_socket("**/_stcore/stream", connect)
    page.reload()
    idle(page)
    go_to(page, "Train")
    page.get_by_role("textbox", name="Model name").wait_for()
    expect(button(page, "Paste")).to_have_count(1)  # The Text view has one too, until it is gone.
    button(page, "Paste").click()
    page.get_by_role("textbox", name="Text to cut").fill("雨だ。寒い。\n---\n米が高い。困る。")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    is_behind = True
    button(page, "Open the text").click()
    wait_until(has_redrawn)
    # The page still shows the samples as chosen, and sends that along with the click.
    page.locator("button[kind=primary]", has_text="Train").dispatch_event("click")
    wait_until(lambda: page.wait_for_timeout(20) or "Default, adapted" in models.names())
    assert models.n_training_texts(models.get("Default, adapted")) == 1


def test_training_survives_a_change_of_page_and_a_reload(server, open_page):
    page = open_view(server, open_page, "Train")
    page.get_by_role("textbox", name="Model name").fill("*mine*")
    button(page, "Train").click()
    with paused(TrainingRequest):
        page.get_by_role("link", name="Corpora").click()
        expect(page.get_by_text("Import articles")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        page.get_by_role("link", name="Segment").click()
        expect(page.get_by_text('Training "*mine*"')).to_be_visible()
        page.reload()
        expect(page.get_by_role("progressbar")).to_be_visible()
    expect(button(page, "Use this model")).to_be_visible()
    model = page.get_by_role("combobox", name="Model")
    expect(model).to_have_value("Model: Default")
    button(page, "Use this model").click()
    expect(model).to_have_value("Model: *mine*")


def test_training_can_be_cancelled(server, open_page):
    page = open_view(server, open_page, "Train")
    page.set_viewport_size({"width": 1280, "height": 500})
    button(page, "Train").click()
    with paused(TrainingRequest):
        expect(page.get_by_role("progressbar")).to_be_in_viewport()
        button(page, "Cancel").click()
        expect(page.get_by_text("Cancelling")).to_be_visible()
    expect(page.get_by_text("· Cancelled")).to_be_visible()
    button(page, "Dismiss").click()
    expect(page.get_by_text("· Cancelled")).to_have_count(0)
    assert models.names() == [*models.BUILT_IN]


def rows_of_each_text(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Each text (CSV)").click()
    return [*csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))]


def test_a_comparison_survives_a_reload(server, open_page):
    page = open_view(server, open_page, "Compare")
    button(page, "Compare").click()
    with paused(ComparisonRequest):
        page.reload()
        expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Show the results").click()
    expect(page.locator(".legendtext", has_text="Stepwise").first).to_be_visible()
    assert {row["title"] for row in rows_of_each_text(page)} == {text.title for text in samples()}


def test_each_upload_adds_its_answer_set(server, open_page):
    page = open_view(server, open_page, "Compare")
    uploads = [
        ("佐藤", [["雨だ。"], ["雪だ。風だ。さて寝る。"]]),
        ("鈴木", [["雨だ。"], ["雪だ。"], ["風だ。さて寝る。"]]),
        ("佐藤", [["雨だ。"], ["雪だ。"], ["風だ。"], ["さて寝る。"]]),
    ]
    for name, sections in uploads:
        button(page, "Upload").click()
        content = json.dumps({"answer_set": name, "sections": sections}).encode()
        file = {"name": "answers.jsonl", "mimeType": "text/plain", "buffer": content}
        page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_text("Opened 1 text")).to_be_visible()
    button(page, "Compare").click()
    counts = {row["answers"]: row["n_boundaries"] for row in rows_of_each_text(page)}
    assert counts == {"佐藤": "3", "鈴木": "2", "majority": "2"}
