"""The view in which methods and models are measured side by side."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd
import streamlit as st

from nanameyomi.exports.spreadsheets import to_csv
from nanameyomi.messages import Message
from nanameyomi.segments import models, reports
from nanameyomi.segments.study import Comparison, Study
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.segment.bench import Bench
from nanameyomi.ui.segment.charts import curve_chart
from nanameyomi.ui.segment.labels import answers_label, method_label, model_label
from nanameyomi.ui.segment.progress import progress_bar
from nanameyomi.ui.segment.sources import CORRECTED, choose_labelled, numbered_titles
from nanameyomi.ui.segment.training import choose_alpha, choose_answers
from nanameyomi.ui.text import Text
from segmentation.experiments import N_FOLDS, TEST, TRAINING, Protocol, Result
from segmentation.measures import Figures
from segmentation.methods import BASELINES, PAPER_METHODS, TRAINING_METHODS

_FIGURES = [name for name in Figures._fields if name not in ("own_recall", "own_precision")]


def show_comparison(bench: Bench, text: Text) -> None:
    form, shown = st.columns([3, 9.5], gap="medium")
    with form:
        _show_form(bench, text)
    with shown:
        if bench.comparison is None:
            st.subheader(text("results_heading"), anchor=False)
            st.markdown(text("compare_intro"))
        else:
            _show_results(bench, bench.comparison, text)


def _show_form(bench: Bench, text: Text) -> None:
    st.subheader(text("compare_heading"), anchor=False)
    texts = choose_labelled(bench, text)
    bench.chosen.setdefault("methods", [*PAPER_METHODS])
    labels = {method: method_label(method, text) for method in TRAINING_METHODS}
    methods = bench.ask(
        st.pills, "methods", text("methods"), labels, selection_mode="multi", wrap=True
    )
    if CORRECTED in bench.chosen["sets"]:
        st.caption(text("corrections_flatter"))
    # Each model has its own selection, which starts as itself and the default.
    choice = f"models-beside-{bench.model_name}"
    bench.chosen.setdefault(choice, [*dict.fromkeys([models.DEFAULT, bench.model_name])])
    labels = {name: model_label(name, text) for name in models.names()}
    names = bench.ask(st.multiselect, choice, text("models"), labels, placeholder="")
    with st.expander(text("protocol")):
        n_folds = st.number_input(
            text("n_folds"), 2, 20, N_FOLDS, key="segment-folds", persist_state="session"
        )
        by_author, keep_line_breaks = (
            st.checkbox(text(name), key=f"segment-{name}", persist_state="session")
            for name in ("by_author", "keep_line_breaks")
        )
        protocol = Protocol(n_folds, by_author, choose_alpha(text))
    if st.button(text("compare"), type="primary", disabled=not texts):
        edited = {name: model_label(name, text) + text("edited_mark") for name in bench.edited}
        chosen = {edited.get(name, name): bench.model_named(name) for name in names}
        bench.comparison = None
        with problems_shown(text), progress_bar(text) as progress:
            study = Study(texts, bench.thesaurus, progress)
            bench.comparison = study.compare(
                [*BASELINES, *methods],
                chosen,
                protocol,
                study.answer_sets,
                keep_line_breaks=keep_line_breaks,
            )


def _show_results(bench: Bench, comparison: Comparison, text: Text) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.subheader(text("results_heading"), anchor=False)
        for name, data in _exports(comparison).items():
            st.download_button(
                text(f"export_{name}"),
                data,
                f"segmentation-{name}.csv",
                "text/csv",
                on_click="ignore",
            )
    answers = choose_answers(bench, [*comparison.results], text)
    for name, note in comparison.notes:
        if name == answers:
            show(text.of(note), "problem")
    results = comparison.results[answers]
    tested = [result for result in results if result.part == TEST]

    overall, by_text, paper = st.tabs(
        [text(f"tab_{name}") for name in ("overall", "by_text", "paper")]
    )
    with overall:
        key = "test_with_lines" if comparison.keeps_line_breaks else "test_without_lines"
        st.markdown(text(key, n=comparison.protocol.n_folds))
        _show_figures(tested, None, text)
        st.caption(text("figures_help"))
        _show_curves(tested, None, text)
        if trained := [result for result in results if result.part == TRAINING]:
            st.markdown(text("training_figures"))
            _show_figures(trained, None, text)
    with by_text:
        texts = {own.source.fingerprint: own.source for result in tested for own in result.by_text}
        chosen = bench.ask(
            st.selectbox, "compared-text", text("which_text"), numbered_titles(texts)
        )
        _show_figures(tested, texts[chosen].text, text)
        _show_curves(tested, texts[chosen].text, text)
    with paper:
        _show_paper_tables(comparison, text)


@lru_cache(1)
def _exports(comparison: Comparison) -> dict[str, bytes]:
    rows = {"summary": reports.summary_rows(comparison), "texts": reports.text_rows(comparison)}
    return {name: to_csv(own) for name, own in rows.items()}


def _name(result: Result, text: Text) -> str:
    if result.is_model:
        return text("model_option", name=model_label(result.method, text))
    return method_label(result.method, text)


def _only(results: Sequence[Result], content: str | None) -> list[Result]:
    """The results for the text with this content, or for all texts."""
    if content is None:
        return list(results)
    return [own for result in results if (own := result.for_text(content)).outcomes]


def _show_figures(results: Sequence[Result], content: str | None, text: Text) -> None:
    rows = [
        {"method": _name(result, text), "n_texts": len(result.by_text), **result.figures._asdict()}
        for result in _only(results, content)
    ]
    columns = {
        name: st.column_config.NumberColumn(text(f"figure_{name}"), format="%.3f")
        for name in _FIGURES
    }
    st.dataframe(
        pd.DataFrame(rows),
        hide_index=True,
        height="content",
        row_height=30,
        placeholder="–",
        column_order=["method", *["n_texts"] * (content is None), *_FIGURES],
        column_config={"method": text("method"), "n_texts": text("heading_n_texts"), **columns},
    )


def _show_curves(results: Sequence[Result], content: str | None, text: Text) -> None:
    ranked = [result for result in _only(results, content) if result.ranks]
    ranked.sort(key=lambda result: (not result.is_model, result.method in BASELINES))
    if curves := {_name(result, text): result.curve for result in ranked if result.curve.size}:
        key = f"segment-curve-{content is None}"
        st.plotly_chart(curve_chart(curves, text), key=key, config={"displayModeBar": False})
        st.caption(text("curve_help"))


def _show_paper_tables(comparison: Comparison, text: Text) -> None:
    tables = reports.paper_tables(comparison)
    if not tables:
        st.caption(text("no_paper_tables"))
    for number, parts, rows in tables:
        st.markdown(f"**{text.of(Message(f'paper_table_{number}'))}**")
        columns = [
            f"{text(f'in_{part}')} {text(f'figure_{name}')}"
            for part in parts
            for name in ("recall", "precision")
        ]
        cells = [
            (method_label(method, text), answers_label(answers, text), *figures)
            for method, answers, figures in rows
        ]
        st.dataframe(
            pd.DataFrame(cells, columns=[text("method"), text("answers"), *columns]),
            hide_index=True,
            column_config={name: st.column_config.NumberColumn(format="%.3f") for name in columns},
        )
