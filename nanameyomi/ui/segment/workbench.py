"""The view of one text: gathers what static/bench.js draws, and does what it asks."""

from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st

from language.words import unwrap
from nanameyomi.messages import Problem
from nanameyomi.segments import corrections, thesauri
from nanameyomi.ui.component import mount
from nanameyomi.ui.escaping import show
from nanameyomi.ui.segment.bar import LINE_BREAKS
from nanameyomi.ui.segment.bench import Bench
from nanameyomi.ui.segment.sheet import Sheet, describe
from nanameyomi.ui.segment.sources import choose_text
from nanameyomi.ui.text import Text
from segmentation import AnalysedText
from segmentation.labelled import LabelledText, boundaries, make_example, move_offsets

MAX_CHARACTERS = 100_000
_FINENESS = (0.25, 0.5, 0.7, 1, 1.4, 2, 3, 4)

_analyse = lru_cache(16)(AnalysedText)


def show_workbench(bench: Bench, text: Text) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        source = choose_text(bench, text)
        st.space("xsmall")
        st.caption(text("coarser"), width="content")
        fineness = st.select_slider(
            text("fineness"),
            _FINENESS,
            1,
            format_func=lambda times: f"×{times:g}",
            key="segment-fineness",
            on_change=bench.follow_model,
            persist_state="session",
            label_visibility="collapsed",
            width=130,
        )
        st.caption(text("finer"), width="content")
    if source is None or not source.text.strip():
        return show(text("no_text_here"), "note")
    if len(source.text) > MAX_CHARACTERS:
        raise Problem("text_too_long", n=len(source.text), limit=MAX_CHARACTERS)

    _show_sheet(bench, source, fineness, _state_shown_above(bench, source), text)


def _state_shown_above(bench: Bench, source: LabelledText) -> tuple[bool, bool]:
    return bench.model_name in bench.edited, corrections.find(source.text) is not None


@st.fragment
def _show_sheet(
    bench: Bench, source: LabelledText, fineness: float, shown_above: tuple[bool, bool], text: Text
) -> None:
    """A request redraws only this, unless the bars above have to change too."""
    if _state_shown_above(bench, source) != shown_above or bench.notices:
        st.rerun()
    sheet = _open_sheet(bench, source, fineness)
    if sheet.id != bench.text_id:
        bench.text_id, bench.point, bench.follows_answer = sheet.id, None, None

    def on_request(request: dict[str, Any]) -> None:
        bench.request = request
        for action in request["actions"]:
            if action["text_id"] == sheet.id:
                try:
                    _act(bench, source, _open_sheet(bench, source, fineness), action)
                except Problem as problem:
                    bench.notices.append(text.of(problem))

    data = describe(sheet, bench.point, bench.follows_answer, text)
    bench.point = data["point"] and data["point"]["number"]
    mount("bench", data | {"request": bench.request.get("number")}, on_request)


def _open_sheet(bench: Bench, source: LabelledText, fineness: float) -> Sheet:
    model = bench.model
    thesaurus = thesauri.for_model(model, bench.thesaurus)
    keeps_lines = st.session_state.get(LINE_BREAKS, True)
    analysed = _analyse(source.text if keeps_lines else unwrap(source.text), thesaurus)
    correction = corrections.find(source.text)
    labelled = correction or source
    offsets = boundaries(labelled)
    example = None if offsets is None else make_example(labelled, analysed, offsets)
    scores = model.scores(analysed)
    return Sheet(analysed, model, scores, model.cuts(scores, fineness), example, bool(correction))


def _act(bench: Bench, source: LabelledText, sheet: Sheet, action: dict[str, Any]) -> None:
    match action["do"]:
        case "pick":
            bench.point = int(action["point"])
        case "follow_model" | "follow_answer":
            bench.follows_answer = action["do"] == "follow_answer"
        case "weigh":
            bench.edit(sheet.model.with_weight_for(sheet.text, action["cue"], action["weight"]))
        case "discard":
            corrections.discard(source.text)
            bench.follows_answer = None
        case "accept" | "mark":
            corrections.save(source, _corrected(source, sheet, action))
            bench.follows_answer = True


def _corrected(source: LabelledText, sheet: Sheet, action: dict[str, Any]) -> set[int]:
    """Offsets into the source. An answer's boundaries stay even where this view has no point."""
    points = move_offsets(sheet.text.offsets.tolist(), sheet.text.text, source.text)
    if sheet.example:
        labelled = sheet.example.source
        offsets = set(move_offsets(boundaries(labelled) or (), labelled.text, source.text).tolist())
    else:
        offsets = set(points[np.flatnonzero(sheet.cuts)].tolist())
    if action["do"] == "mark":
        (offsets.add if action["is_boundary"] else offsets.discard)(int(points[action["point"]]))
    return offsets
