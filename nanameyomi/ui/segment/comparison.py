"""The view in which methods and models are measured side by side."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from nanameyomi.messages import Message
from nanameyomi.segments import models, reports
from nanameyomi.segments.study import Comparison, Study
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.segment.bench import Bench
from nanameyomi.ui.segment.charts import curve_chart
from nanameyomi.ui.segment.labels import answers_label, method_label, model_label
from nanameyomi.ui.segment.progress import progress_bar
from nanameyomi.ui.segment.sources import choose_labelled, title_of
from nanameyomi.ui.segment.training import choose_alpha
from nanameyomi.ui.text import Text
from segmentation.experiments import N_FOLDS, TEST, TRAINING, Protocol, Result
from segmentation.measures import Figures
from segmentation.methods import BASELINES, PAPER_METHODS, TRAINING_METHODS

_FIGURES = [name for name in Figures._fields if name not in ("own_recall", "own_precision")]


def show_comparison(bench: Bench, text: Text) -> None:
    form, shown = st.columns([3, 8], gap="large")
    with form:
        _show_form(bench, text)
    with shown:
        if bench.comparison is None:
            st.subheader(text("results_heading"), anchor=False)
            st.markdown(text("compare_intro"))
        else:
            _show_results(bench.comparison, text)


def _show_form(bench: Bench, text: Text) -> None:
    st.subheader(text("compare_heading"), anchor=False)
    texts = choose_labelled(bench, text)
    methods = st.pills(
        text("methods"),
        TRAINING_METHODS,
        format_func=lambda method: method_label(method, text),
        selection_mode="multi",
        wrap=True,
        default=PAPER_METHODS,
        key="segment-methods",
        persist_state="session",
    )
    names = st.multiselect(
        text("models"),
        models.names(),
        list(dict.fromkeys([models.DEFAULT, bench.model_name])),
        lambda name: model_label(name, text),
        placeholder="",
    )
    with st.expander(text("protocol")):
        n_folds = st.number_input(text("n_folds"), 2, 20, N_FOLDS)
        by_author = st.checkbox(text("by_author"))
        keep_line_breaks = st.checkbox(text("keep_line_breaks"))
        protocol = Protocol(n_folds, by_author, choose_alpha(text))
    if st.button(text("compare"), type="primary", disabled=not texts):
        chosen = {
            model_label(name, text)
            + text("edited_mark") * (name in bench.edited): bench.edited.get(name)
            or models.get(name)
            for name in names
        }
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


def _show_results(comparison: Comparison, text: Text) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.subheader(text("results_heading"), anchor=False)
        for name, rows in {"summary": reports.summary_rows, "texts": reports.text_rows}.items():
            data = partial(lambda rows: reports.to_csv(rows(comparison)), rows)
            st.download_button(text(f"export_{name}"), data, f"segmentation-{name}.csv", "text/csv")
    for note in comparison.notes:
        show(note.text(text.language), "problem")
    sets = [*comparison.results]
    answers = sets[-1]
    if len(sets) > 1:
        answers = st.selectbox(
            text("answers"), sets, len(sets) - 1, lambda name: answers_label(name, text)
        )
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
        examples = {own.source.text: own for result in tested for own in result.by_text}
        sources = [own.source for own in examples.values()]
        place = st.selectbox(
            text("which_text"),
            range(len(sources)),
            format_func=lambda place: f"{place + 1}. {title_of(sources[place])}",
        )
        _show_figures(tested, sources[place].text, text)
        _show_curves(tested, sources[place].text, text)
    with paper:
        _show_paper_tables(comparison, text)


def _name(result: Result, text: Text) -> str:
    return (
        text("model_option", name=result.method)
        if result.is_model
        else method_label(result.method, text)
    )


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
        st.markdown(f"**{Message(f'paper_table_{number}').text(text.language)}**")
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
