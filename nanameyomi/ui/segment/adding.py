"""The dialogs that open pasted texts and files."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.texts import read_labelled, take_out_markers
from nanameyomi.messages import Translator
from nanameyomi.ui.common.escaping import problems_shown
from nanameyomi.ui.common.uploads import choose_encoding
from nanameyomi.ui.segment.bench import Bench
from nanameyomi.ui.segment.uploads import take_uploads
from segmentation.analysis import fingerprint
from segmentation.labelled import LabelledText, merge_answers, move_offsets

OPENED = "opened"


def show_adding(bench: Bench, text: Translator, *, reads_markers: bool) -> None:
    """Marker lines are taken out of a text, so they are read only where answers are wanted."""
    for action, form in {"paste_text": _paste, "open_files": _upload}.items():
        if st.button(text(action)):
            st.dialog(text(action), width="medium")(form)(bench, text, reads_markers)


def _paste(bench: Bench, text: Translator, reads_markers: bool) -> None:
    with st.form("paste", border=False):
        pasted = st.text_area(text("paste_label"), height=320)
        reads_markers = st.checkbox(text("read_markers"), reads_markers)
        if st.form_submit_button(text("cut_it"), type="primary") and pasted.strip():
            content, answers = take_out_markers(pasted) if reads_markers else (pasted, {})
            notices = [text("no_markers")] if reads_markers and not answers else []
            _open(bench, [LabelledText(fingerprint(pasted)[:8], "", content, answers)], *notices)


def _upload(bench: Bench, text: Translator, reads_markers: bool) -> None:
    st.caption(text("files_help"))
    reads_markers = st.checkbox(text("read_markers"), reads_markers)
    reading, receipt = ReadOptions(choose_encoding("segment-encoding", text)), Receipt()
    with (
        problems_shown(text),
        take_uploads(bench, text("upload_label"), "texts", many=True) as files,
    ):
        if files:
            texts = merge_answers(read_labelled(files, reading, receipt, markers=reads_markers))
            if not texts:
                raise receipt.why_empty()
            counts = text(
                "files_opened", n=len(texts), n_labelled=sum(bool(one.answers) for one in texts)
            )
            notes = [text.of(note) for note in receipt.remarks()]
            _open(bench, texts, "\n".join([counts, *notes]))


def _open(bench: Bench, texts: Sequence[LabelledText], *notices: str) -> None:
    for opened in merge_answers(texts):
        earlier = bench.opened.get(opened.fingerprint)
        bench.opened[opened.fingerprint] = _with_answers_of(earlier, opened) if earlier else opened
    choices = {"source": OPENED, f"text-{OPENED}": texts[0].fingerprint}
    has_answers = any(one.answers for one in texts)
    bench.restart(choices | ({"sets": [OPENED]} if has_answers else {}), *notices)


def _with_answers_of(earlier: LabelledText, opened: LabelledText) -> LabelledText:
    """A text that is opened again replaces only those answer sets that it names again."""
    kept = {
        name: tuple(move_offsets(offsets, earlier.text, opened.text).tolist())
        for name, offsets in earlier.answers.items()
    }
    return replace(opened, answers=kept | opened.answers)
