"""The dialogs that open pasted texts and files."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.texts import read_labelled, take_out_markers
from nanameyomi.messages import Translator
from nanameyomi.ui.common.escaping import problems_shown
from nanameyomi.ui.common.uploads import choose_encoding
from nanameyomi.ui.segment.state import SegmentPageState
from nanameyomi.ui.segment.uploads import take_uploads
from segmentation.labelled import LabelledText, merge_answers, move_offsets, short_id

OPENED = "opened"


def show_open_buttons(state: SegmentPageState, text: Translator, *, reads_markers: bool) -> None:
    """Show the Paste and Upload buttons.

    Reading marker lines takes them out of a text, so `reads_markers` is on by default only in the
    views that need true boundaries.
    """
    for action, form in {"paste_text": _paste, "open_files": _upload}.items():
        if st.button(text(action)):
            st.dialog(text(action), width="medium")(form)(state, text, reads_markers)


def _paste(state: SegmentPageState, text: Translator, reads_markers: bool) -> None:
    with st.form("paste", border=False):
        pasted = st.text_area(text("paste_label"), height=320)
        reads_markers = st.checkbox(text("read_markers"), reads_markers)
        if st.form_submit_button(text("cut_it"), type="primary") and pasted.strip():
            content, answers = take_out_markers(pasted) if reads_markers else (pasted, {})
            notices = [text("no_markers")] if reads_markers and not answers else []
            _open(state, [LabelledText(short_id(pasted), "", content, answers)], text, *notices)


def _upload(state: SegmentPageState, text: Translator, reads_markers: bool) -> None:
    st.caption(text("files_help"))
    reads_markers = st.checkbox(text("read_markers"), reads_markers)
    options, receipt = ReadOptions(choose_encoding("segment-encoding", text)), Receipt()
    with (
        problems_shown(text),
        take_uploads(state, text("upload_label"), "texts", many=True) as files,
    ):
        if files:
            texts = merge_answers(read_labelled(files, options, receipt, markers=reads_markers))
            if not texts:
                raise receipt.why_empty()
            counts = text(
                "files_opened",
                n=len(texts),
                n_labelled=sum(bool(labelled.answers) for labelled in texts),
            )
            notes = [text.of(note) for note in receipt.remarks()]
            _open(state, texts, text, "\n".join([counts, *notes]))


def _open(
    state: SegmentPageState, texts: Sequence[LabelledText], text: Translator, *notices: str
) -> None:
    """Add the texts to this tab's opened ones, and go to the first of them."""
    for opened in merge_answers(texts):
        earlier = state.opened.get(opened.fingerprint)
        state.opened[opened.fingerprint] = _with_answers_of(earlier, opened) if earlier else opened
    choices = {"source": OPENED, f"text-{OPENED}": texts[0].fingerprint}
    has_answers = any(labelled.answers for labelled in texts)
    notices += () if state.keeps_all_texts else (text("too_many_to_keep"),)
    state.restart(choices | ({"sets": [OPENED]} if has_answers else {}), *notices)


def _with_answers_of(earlier: LabelledText, opened: LabelledText) -> LabelledText:
    """Keep the earlier answer sets of a text that is opened again, unless it names them."""
    kept = {
        name: tuple(move_offsets(offsets, earlier.text, opened.text).tolist())
        for name, offsets in earlier.answers.items()
    }
    return replace(opened, answers=kept | opened.answers)
