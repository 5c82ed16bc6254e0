"""The view in which methods and models are measured side by side."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from language.lead import headline
from nanameyomi.exports.spreadsheets import to_csv
from nanameyomi.messages import Message, Translator
from nanameyomi.segments import models, reports
from nanameyomi.segments.jobs import ComparisonConditions, start_comparing
from nanameyomi.segments.reports import SHOWN_METRICS, ComparisonReport, PaperTable, ResultRow
from nanameyomi.ui.common.charts import show_chart
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.segment.captions import captioned_curves
from nanameyomi.ui.segment.labels import answers_label, method_label, model_label
from nanameyomi.ui.segment.sources import CORRECTED, choose_labelled, known_texts, numbered_titles
from nanameyomi.ui.segment.state import SegmentPageState
from nanameyomi.ui.segment.training import choose_alpha, choose_answers
from segmentation.experiments import N_FOLDS, TEST, TRAINING, CrossValidation
from segmentation.labelled import LabelledText
from segmentation.methods import BASELINES, PAPER_METHODS, TRAINING_METHODS


def show_comparison(state: SegmentPageState, text: Translator) -> None:
    """Show the form, and beside it the results of this tab's latest comparison."""
    form, shown = st.columns([3, 9.5], gap="medium")
    with form:
        conditions = _show_form(state, text)
    with shown:
        if state.comparison is None:
            st.subheader(text("results_heading"), anchor=False)
            st.markdown(text("comparison_intro"))
        else:
            is_current = state.compared == conditions.digest()
            with st.container(key="results" if is_current else "outdated-results"):
                _show_results(state, state.comparison, text, is_current=is_current)


def _show_form(state: SegmentPageState, text: Translator) -> ComparisonConditions:
    """Ask what to compare, and start the comparison when the button is pressed."""
    st.subheader(text("comparison_heading"), anchor=False)
    texts = choose_labelled(state, text)
    state.chosen.setdefault("methods", [*PAPER_METHODS])
    labels = {method: method_label(method, text) for method in TRAINING_METHODS}
    methods = state.ask(
        st.pills, "methods", text("methods"), labels, selection_mode="multi", wrap=True
    )
    if CORRECTED in state.chosen["sets"]:
        st.caption(text("corrections_flatter"))
    # Each model has its own selection, which starts as itself and the default.
    choice = f"models-beside-{state.model_name}"
    state.chosen.setdefault(choice, [*dict.fromkeys([models.DEFAULT, state.model_name])])
    labels = {name: model_label(name, text) for name in models.names()}
    names = state.ask(st.multiselect, choice, text("models"), labels, placeholder="")
    with st.expander(text("protocol")):
        n_folds = st.number_input(
            text("n_folds"), 2, 20, N_FOLDS, key="segment-folds", persist_state="session"
        )
        by_author, keep_line_breaks = (
            st.checkbox(text(name), key=f"segment-{name}", persist_state="session")
            for name in ("by_author", "keep_line_breaks")
        )
        validation = CrossValidation(n_folds, by_author, choose_alpha(text))
    edited = {
        name: model_label(name, text) + text("edited_mark")
        for name in names
        if state.uses_edits(name)
    }
    chosen = {edited.get(name, name): state.model_named(name) for name in names}
    conditions = ComparisonConditions(
        texts, state.thesaurus, [*BASELINES, *methods], chosen, validation, keep_line_breaks
    )
    if st.button(text("compare"), type="primary", disabled=not texts):
        with problems_shown(text):
            state.started_jobs.add(start_comparing(conditions).id)
            state.comparison = None
            st.rerun()
    return conditions


def _show_results(
    state: SegmentPageState, report: ComparisonReport, text: Translator, *, is_current: bool
) -> None:
    known = known_texts(state)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.subheader(
            text("results_heading" if is_current else "earlier_results_heading"), anchor=False
        )
        for name, rows in {"summary": report.summary, "texts": report.texts}.items():
            st.download_button(
                text(f"export_{name}"),
                partial(_export, rows, known),
                f"segmentation-{name}.csv",
                "text/csv",
                on_click="ignore",
            )
    if not is_current:
        show(text("results_outdated"), "problem")
    answers = choose_answers(state, [*{row["answers"]: None for row in report.summary}], text)
    for name, note in report.notes:
        if name == answers:
            show(text.of(note), "problem")

    def rows_in(part: str, rows: Sequence[ResultRow]) -> list[ResultRow]:
        return [row for row in rows if (row["answers"], row["part"]) == (answers, part)]

    overall, by_text, paper = st.tabs(
        [text(f"tab_{name}") for name in ("overall", "by_text", "paper")]
    )
    with overall:
        key = "test_with_lines" if report.keeps_line_breaks else "test_without_lines"
        st.markdown(text(key, n=report.n_folds))
        _show_metrics(rows_in(TEST, report.summary), ["n_texts"], text)
        st.caption(text.of(Message("figures_help")))
        _show_curves(rows_in(TEST, report.summary), "overall", text(key, n=report.n_folds), text)
        if trained := rows_in(TRAINING, report.summary):
            st.markdown(text("training_figures"))
            _show_metrics(trained, ["n_texts"], text)
    with by_text:
        tested = rows_in(TEST, report.texts)
        texts = {row["fingerprint"]: _text_of(row, known) for row in tested}
        chosen = state.ask(
            st.selectbox, "compared-text", text("which_text"), numbered_titles(texts)
        )
        rows = [row for row in tested if row["fingerprint"] == chosen]
        _show_metrics(rows, [], text)
        _show_curves(rows, "text", numbered_titles(texts)[chosen], text)
    with paper:
        _show_paper_tables(report.tables, text)


def _text_of(row: ResultRow, known: Mapping[str, LabelledText]) -> LabelledText:
    """Find a row's text. Another tab's upload is unknown here, so its id stands for its title."""
    return known.get(row["fingerprint"]) or LabelledText(row["id"], row["id"], "")


def _export(rows: Sequence[ResultRow], known: Mapping[str, LabelledText]) -> bytes:
    """Write the rows as CSV, with the titles that the stored report leaves out."""
    exported = []
    for row in rows:
        cells = {name: cell for name, cell in row.items() if name not in ("curve", "fingerprint")}
        if "title" in row:
            source = _text_of(row, known)
            cells["title"] = headline(source.title, source.text)
        exported.append(cells)
    return to_csv(exported)


def _method_name(row: ResultRow, text: Translator) -> str:
    if row["is_model"]:
        return text("model_option", name=model_label(row["method"], text))
    return method_label(row["method"], text)


def _show_metrics(rows: Sequence[ResultRow], counts: Sequence[str], text: Translator) -> None:
    """Show a table with a row for each method. `counts` names columns to put first."""
    table = pd.DataFrame(
        [row | {"method": _method_name(row, text)} for row in rows],
        columns=["method", *counts, *SHOWN_METRICS],
    )
    columns = {
        name: st.column_config.NumberColumn(text.of(reports.heading(name)), format="%.3f")
        for name in SHOWN_METRICS
    }
    st.dataframe(
        table.astype(dict.fromkeys(SHOWN_METRICS, float)),
        hide_index=True,
        height="content",
        row_height=30,
        placeholder="–",
        column_config={"method": text("method"), "n_texts": text("heading_n_texts"), **columns},
    )


def _show_curves(rows: Sequence[ResultRow], tab: str, subject: str, text: Translator) -> None:
    if curves := reports.curves(rows, lambda row: _method_name(row, text)):
        show_chart(captioned_curves(curves, subject, text), f"segment-curve-{tab}")
        st.caption(text("curve_help"))


def _show_paper_tables(tables: Sequence[PaperTable], text: Translator) -> None:
    if not tables:
        st.caption(text("no_paper_tables"))
    for table in tables:
        st.markdown(f"**{text.of(table.title)}**")
        columns = [text.of(column) for column in table.columns]
        cells = [
            (method_label(method, text), answers_label(answers, text), *figures)
            for method, answers, *figures in table.cells()
        ]
        st.dataframe(
            pd.DataFrame(cells, columns=[text("method"), text("answers"), *columns]),
            hide_index=True,
            column_config={name: st.column_config.NumberColumn(format="%.3f") for name in columns},
        )
