"""The view in which models are trained, and their weights are read and edited."""

import json

import streamlit as st

import nanameyomi
from nanameyomi.api.types import MAX_NAME_LENGTH
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.segments import models
from nanameyomi.segments.jobs import start_training
from nanameyomi.ui.common.escaping import problems_shown
from nanameyomi.ui.segment.labels import answers_label, method_label
from nanameyomi.ui.segment.sources import choose_labelled
from nanameyomi.ui.segment.state import SegmentPageState
from nanameyomi.ui.segment.weights import show_model
from segmentation.labelled import MAJORITY, answer_sets, merge_answers
from segmentation.methods import DEFAULT_ALPHA, TRAINING_METHODS

# `hand` learns nothing, and is already among the built-in models.
_METHODS = [method for method in TRAINING_METHODS if method != "hand"]
_ALPHAS = (0.01, DEFAULT_ALPHA, 0.1, 0.15, 0.25)


def show_training(state: SegmentPageState, text: Translator) -> None:
    """Show the form that trains a model, and beside it the chosen model's weights."""
    form, shown = st.columns([4, 8], gap="medium")
    with form:
        _show_form(state, text)
    with shown:
        show_model(state, text)


def choose_alpha(text: Translator) -> float:
    """Ask for the significance level of stepwise selection."""
    return st.select_slider(
        text("alpha"), _ALPHAS, DEFAULT_ALPHA, key="segment-alpha", persist_state="session"
    )


def choose_answers(state: SegmentPageState, sets: list[str], text: Translator) -> str:
    """Ask for an answer set, if there are several. The majority is offered first."""
    if len(sets) < 2:
        return sets[0] if sets else MAJORITY
    options = {
        name: answers_label(name, text) for name in sorted(sets, key=lambda name: name != MAJORITY)
    }
    return str(state.ask(st.selectbox, "answers", text("answers"), options))


def _show_form(state: SegmentPageState, text: Translator) -> None:
    st.subheader(text("train_heading"), anchor=False)
    texts = choose_labelled(state, text)
    answers = choose_answers(state, answer_sets(merge_answers(texts)), text)
    methods = {method: method_label(method, text) for method in _METHODS}
    captions = [text(f"method_{method}_help") for method in _METHODS]
    method = state.ask(st.radio, "method", text("method"), methods, captions=captions)
    alpha = choose_alpha(text) if method == "stepwise" else DEFAULT_ALPHA
    suggestion = models.free_name(method_label(method, text))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            text("model_name"),
            max_chars=MAX_NAME_LENGTH,
            placeholder=suggestion,
            key=f"model-name-{state.n_restarts}",
        )
        is_asked = st.button(text("train"), type="primary", disabled=not texts or is_read_only())
    if is_asked:
        name = name.strip() or suggestion
        with problems_shown(text):
            job = start_training(name, texts, state.thesaurus, method, answers, alpha)
            state.started_jobs.add(job.id)
            st.rerun()
    if corrected := nanameyomi.correction_records():
        lines = "".join(
            json.dumps(correction, ensure_ascii=False) + "\n" for correction in corrected
        )
        st.download_button(
            text("export_corrections"), lines, "corrections.jsonl", on_click="ignore"
        )
