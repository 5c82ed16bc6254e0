"""The view of one text: gathers what ui/segment/workbench.js draws, and shows what it asks for."""

from functools import lru_cache
from typing import Any

import streamlit as st

from language.words import unwrap
from nanameyomi.errors import UserError
from nanameyomi.messages import Translator
from nanameyomi.segments import corrections, thesauri
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.segment.adding import OPENED
from nanameyomi.ui.segment.bar import LINE_BREAKS
from nanameyomi.ui.segment.bench import Bench
from nanameyomi.ui.segment.sheet import Sheet, describe
from nanameyomi.ui.segment.sources import choose_text
from segmentation import AnalysedText
from segmentation.labelled import UNNAMED, LabelledText, boundaries, make_example, move_offsets

MAX_CHARACTERS = 100_000
_FINENESS = (0.25, 0.5, 0.7, 1, 1.4, 2, 3, 4)

_analyse = lru_cache(16)(AnalysedText)


def show_workbench(bench: Bench, text: Translator) -> None:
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
        raise UserError("text_too_long", n=len(source.text), limit=MAX_CHARACTERS)

    _show_sheet(bench, source, fineness, _state_shown_above(bench, source), text)


def _state_shown_above(bench: Bench, source: LabelledText) -> tuple[bool, bool]:
    return bench.model_name in bench.edited, corrections.find(source.text) is not None


@st.fragment
def _show_sheet(
    bench: Bench,
    source: LabelledText,
    fineness: float,
    shown_above: tuple[bool, bool],
    text: Translator,
) -> None:
    """A request redraws only this, unless the bars above have to change too."""
    if lost := bench.request.pop("restore", None):
        _restore(bench, lost)
    if lost or _state_shown_above(bench, source) != shown_above or bench.notices:
        st.rerun()
    sheet = _open_sheet(bench, source, fineness)
    if sheet.id != bench.text_id:
        bench.text_id, bench.point, bench.follows_answer = sheet.id, None, None

    def on_request(request: dict[str, Any]) -> None:
        if request["number"] == bench.request.get("number"):
            return  # sent again, as the browser could not tell whether it had arrived
        bench.request = dict(request)
        for wish in request.get("wishes", []):
            if wish["text_id"] == sheet.id:
                try:
                    _grant(bench, sheet.text, wish)
                except UserError as problem:
                    bench.notices.append(text.of(problem.message))

    data = describe(sheet, bench.point, bench.follows_answer, text)
    bench.point = data["point"] and data["point"]["number"]
    data |= _for_corrections(source, sheet)
    data |= {"request": bench.request.get("number"), "choices": _choices(bench)}
    mount("segment/workbench", data, on_request)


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


def _grant(bench: Bench, analysed: AnalysedText, wish: dict[str, Any]) -> None:
    """A wish changes only this tab. What is stored comes as an action: see `ui.actions`."""
    match wish["do"]:
        case "pick":
            bench.point = int(wish["point"])
        case "follow":
            bench.follows_answer = wish["answer"]
        case "weigh":
            bench.edit(bench.model.with_weight_for(analysed, wish["cue"], wish["weight"]))


def _for_corrections(source: LabelledText, sheet: Sheet) -> dict[str, Any]:
    """What an action needs to stand alone: the text, and offsets into it of points and boundaries.

    An answer's boundaries are all there, even those at which this view has no point.
    """
    points = move_offsets(sheet.text.offsets.tolist(), sheet.text.text, source.text)
    seen = points[sheet.cuts]
    if sheet.example:
        labelled = sheet.example.source
        seen = move_offsets(boundaries(labelled) or (), labelled.text, source.text)
    return {
        "source": {"id": source.id, "title": source.title, "text": source.text},
        "offsets": points.tolist(),
        "seen": seen.tolist(),
    }


def _choices(bench: Bench) -> dict[str, Any]:
    """What the browser hands back to `_restore`, if the session is lost."""
    chosen = bench.chosen
    which = f"text-{chosen['source']}"
    opened = bench.opened.get(chosen[which]) if chosen["source"] == OPENED else None
    return {
        "chosen": {name: chosen[name] for name in ("source", which, "model", "thesaurus")},
        "answer": opened and boundaries(opened),
    }


def _restore(bench: Bench, lost: dict[str, Any]) -> None:
    """Go back to the text that was on the screen, which only the browser may still have."""
    bench.chosen |= lost["chosen"]
    if lost["chosen"]["source"] == OPENED:
        answers = {} if lost["answer"] is None else {UNNAMED: tuple(lost["answer"])}
        source = LabelledText(**lost["source"], answers=answers)
        bench.opened.setdefault(source.fingerprint, source)
    bench.text_id, bench.point = lost["text_id"], lost["point"]
