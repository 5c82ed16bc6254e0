"""The view of one text. It sends workbench.js what to draw, and answers its requests."""

import streamlit as st

from nanameyomi.errors import UserError
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.segments import corrections
from nanameyomi.segments.scored_text import ScoredText, score
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.segment.corpus_dialog import show_corpus_form
from nanameyomi.ui.segment.memory import restore
from nanameyomi.ui.segment.protocol import (
    CorrectionBasis,
    LostSession,
    WorkbenchRequest,
    WorkbenchView,
    WorkbenchWish,
)
from nanameyomi.ui.segment.sources import choose_text
from nanameyomi.ui.segment.state import SegmentPageState
from nanameyomi.ui.segment.workbench_data import workbench_data
from segmentation import AnalysedText
from segmentation.labelled import LabelledText, boundaries, move_offsets

MAX_CHARACTERS = 100_000
_FINENESS_STEPS = (0.25, 0.5, 0.7, 1, 1.4, 2, 3, 4)


def show_workbench(state: SegmentPageState, text: Translator) -> None:
    """Show the choice of text and fineness, and below it the text with its scores."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        source = choose_text(state, text)
        st.space("xsmall")
        st.caption(text("coarser"), width="content")
        state.chosen.setdefault("fineness", 1)
        fineness = state.ask(
            st.select_slider,
            "fineness",
            text("fineness"),
            {times: f"×{times:g}" for times in _FINENESS_STEPS},
            on_change=state.follow_model,
            label_visibility="collapsed",
            width=130,
        )
        st.caption(text("finer"), width="content")
    if source is None or not source.text.strip():
        return show(text("no_text_here"), "note")
    if len(source.text) > MAX_CHARACTERS:
        raise UserError("text_too_long", n=len(source.text), limit=MAX_CHARACTERS)

    _show_text(state, source, fineness, _state_shown_above(state, source), text)


def _state_shown_above(state: SegmentPageState, source: LabelledText) -> tuple[int, bool]:
    """Give what the rest of the page depends on: unsaved weights, and a stored correction."""
    return id(state.edited.get(state.model_name)), corrections.find(source.text) is not None


@st.fragment
def _show_text(
    state: SegmentPageState,
    source: LabelledText,
    fineness: float,
    shown_above: tuple[int, bool],
    text: Translator,
) -> None:
    """Draw the component. A request redraws only this, unless the rest of the page must change."""
    if lost := state.request.pop("restore", None) if state.request else None:
        _restore(state, lost)
    if lost or _state_shown_above(state, source) != shown_above or state.notices:
        st.rerun()
    keep_line_breaks = state.chosen["line-breaks"]
    scored = score(
        source, state.model, state.thesaurus, fineness, keep_line_breaks=keep_line_breaks
    )
    if scored.id != state.text_id:
        state.text_id, state.point, state.follows_answer = scored.id, None, None

    def on_request(request: WorkbenchRequest) -> None:
        if state.request and request["number"] == state.request["number"]:
            return  # sent again, as the browser could not tell whether it had arrived
        state.request = request.copy()
        for change in request.get("wishes", []):
            if change["text_id"] == scored.id:
                try:
                    _apply_change(state, scored.text, change)
                except UserError as error:
                    state.notices.append(text.of(error.message))

    data = workbench_data(scored, state.point, state.follows_answer, text)
    state.point = data["point"]["number"] if data["point"] else None
    view: WorkbenchView = {
        **data,
        **_for_corrections(source, scored),
        "request": state.request["number"] if state.request else None,
        "is_read_only": is_read_only(),
    }
    mount("segment/workbench", view, on_request)
    if state.wants_corpus:
        state.wants_corpus = False
        starts = [view["offsets"][paragraph["first"] - 1] for paragraph in view["paragraphs"][1:]]
        st.dialog(text("make_paragraph_corpus"))(show_corpus_form)(source, starts, text)


def _apply_change(state: SegmentPageState, analysed: AnalysedText, change: WorkbenchWish) -> None:
    """Apply a change to this tab alone. What is stored goes through `actions`."""
    match change["do"]:
        case "pick":
            state.point = int(change["point"])
        case "follow":
            state.follows_answer = change["answer"]
        case "weigh":
            cue = change["cue"]
            changed = state.model.with_weight_for(analysed, cue, change["weight"])
            state.edit({cue: changed.weights[cue]})
        case "corpus":
            state.wants_corpus = True


def _for_corrections(source: LabelledText, scored: ScoredText) -> CorrectionBasis:
    """Give what a correction needs to stand alone: its text, points and boundaries.

    Offsets count into the source's text. All of an answer's boundaries are included, even those at
    which this view has no point.
    """
    points = move_offsets(scored.text.offsets.tolist(), scored.text.text, source.text)
    seen = points[scored.cuts]
    if scored.example:
        labelled = scored.example.source
        seen = move_offsets(boundaries(labelled) or (), labelled.text, source.text)
    return {
        "source": {"id": source.id, "title": source.title, "text": source.text},
        "offsets": points.tolist(),
        "seen": seen.tolist(),
    }


def _restore(state: SegmentPageState, lost: LostSession) -> None:
    """Go back to the text that was on the screen, which only the browser may still have."""
    if lost["memory"]:
        restore(state, lost["memory"])
    state.text_id, state.point = lost["text_id"], lost["point"]
