"""The chosen model: its weights with their significance, and what can be done with it."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st

from nanameyomi.messages import Translator
from nanameyomi.search.containing import contains
from nanameyomi.segments import models
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.segment.labels import column_label, cue_label, method_label, model_label
from nanameyomi.ui.segment.protocol import MAX_TYPED_WEIGHT
from nanameyomi.ui.segment.state import SegmentPageState, TableOrigin
from nanameyomi.ui.segment.uploads import take_uploads
from segmentation import Model, write_model
from segmentation.cues.catalogue import family
from segmentation.methods import TRAINING_METHODS

_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}  # for a p below each level
# A table of the paper's cues has fewer rows than this. A longer one gets a search box above it,
# and shows fewer rows to make room.
_MAX_SHORT_TABLE = 30
_SHORT_TABLE_ROWS, _LONG_TABLE_ROWS = 24, 17
_ROW_PIXELS, _HEADER_PIXELS = 28, 31


def show_model(state: SegmentPageState, text: Translator) -> None:
    """Show the chosen model's weights and steps, with buttons to export, import and delete."""
    model, name = state.model, state.model_name
    st.subheader(text("weights_heading"), anchor=False)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show(model_label(name, text) + text("edited_mark") * state.uses_edits(name), "name")
        st.download_button(
            text("export_model"), write_model(model), f"{name}.json", on_click="ignore"
        )
        if st.button(text("import_model")):
            st.dialog(text("import_model"))(_import)(state, text)
        if name not in models.BUILT_IN and st.button(text("delete")):
            st.dialog(text("delete"))(_delete)(state, text)
    show(_facts(model, text), "note")
    _show_weights(state, text)
    if steps := model.statistics.steps:
        st.markdown(text("steps_heading"))
        rows = [
            (
                number,
                text("step_add" if step.action == "add" else "step_remove"),
                cue_label(step.cue, text),
                step.f,
                step.p,
            )
            for number, step in enumerate(steps, 1)
        ]
        table = pd.DataFrame(rows, columns=["step", "action", "cue", "f", "p"])
        st.dataframe(table, hide_index=True, column_config=_columns(text))


def _facts(model: Model, text: Translator) -> str:
    """Sum up a model in one line: its method, cues, training texts and thesaurus."""
    method = method_label(model.method, text) if model.method in TRAINING_METHODS else model.method
    facts = [method, text("n_cues", n=len(model.weights))]
    facts += [text("n_trained_on", n=n)] if (n := models.n_training_texts(model)) else []
    facts += [text("with_thesaurus", name=model.thesaurus)] if model.thesaurus else []
    return " · ".join(facts)


def _show_weights(state: SegmentPageState, text: Translator) -> None:
    words = ""
    if len(state.model.weights) > _MAX_SHORT_TABLE:
        words = st.text_input(
            text("find_cue"), placeholder=text("find_cue"), label_visibility="collapsed"
        ).strip()
    origin = _table_origin(state, f"{text.language} {words}")
    model, key = origin.model, _table_key(origin)
    table = weight_table(model, text)
    if words:
        table = table[contains(table["family"] + table["cue"], words)]

    def apply_edits() -> None:
        # The editor leaves out a row whose weights have been typed back to what they were.
        changed = {cue: model.weights[cue] for cue in origin.edited_cues}
        for row, cells in st.session_state[key]["edited_rows"].items():
            cue = table.index[row]
            old = enumerate(model.weights[cue])
            changed[cue] = tuple(
                float(cells.get(f"weight {place}", weight) or 0) for place, weight in old
            )
        origin.edited_cues.update(changed)
        shows_all = state.uses_edits(state.model_name) or state.model_name not in state.edited
        state.edit(changed)
        if shows_all:  # otherwise weights that were set aside are back, and need a new table
            origin.latest = state.model

    weights = {
        f"weight {place}": st.column_config.NumberColumn(
            column_label(column, text),
            format="%.3f",
            min_value=-MAX_TYPED_WEIGHT,
            max_value=MAX_TYPED_WEIGHT,
        )
        for place, column in enumerate(model.columns)
    }
    max_rows = _SHORT_TABLE_ROWS if len(table) <= _MAX_SHORT_TABLE else _LONG_TABLE_ROWS
    st.data_editor(
        table,
        hide_index=True,
        height=min(len(table), max_rows) * _ROW_PIXELS + _HEADER_PIXELS,
        row_height=_ROW_PIXELS,
        placeholder="",
        column_config=_columns(text)
        | weights
        | {"cue": st.column_config.Column(text("heading_cue"), width=280)},
        disabled=[column for column in table if column not in weights],
        key=key,
        on_change=apply_edits,
    )
    st.caption(text("weights_tested" if model.statistics.significance else "weights_untested"))


def _table_origin(state: SegmentPageState, search: str) -> TableOrigin:
    """Keep the table while only its own edits change the model, as a new one starts at its top."""
    origin, model = state.weights_table, state.model
    is_current = origin and origin.latest is model and origin.search == search
    if not (origin and is_current and _table_key(origin) in st.session_state):
        origin = TableOrigin(model, search, origin.number + 1 if origin else 0, model)
    state.weights_table = origin
    return origin


def _table_key(origin: TableOrigin) -> str:
    return f"segment-weights-{origin.number}"


@lru_cache(4)
def weight_table(model: Model, text: Translator) -> pd.DataFrame:
    """Make a table with a row for each cue, indexed by the cue's name."""
    statistics, rows = model.statistics, {}
    for cue, weights in model.weights.items():
        row: dict[str, Any] = {"cue": cue_label(cue, text)}
        row |= {f"weight {place}": weight for place, weight in enumerate(weights)}
        if test := statistics.significance.get(cue):
            stars = next((stars for level, stars in _STARS.items() if test.p < level), "")
            row |= test._asdict() | {"verdict": stars}
        elif why := statistics.left_out.get(cue):
            row["verdict"] = text(f"left_out_{why}")
        rows[cue] = row
    table = pd.DataFrame([*rows.values()], index=[*rows])
    return table.assign(family=[text(f"family_{family(cue)}") for cue in rows])


def _columns(text: Translator) -> dict[str, Any]:
    names = ("family", "cue", "verdict", "step", "action")
    formats = {"standard_error": "%.3f", "f": "%.1f", "p": "%.4f"}
    return {name: st.column_config.Column(text(f"heading_{name}")) for name in names} | {
        name: st.column_config.NumberColumn(text(f"heading_{name}"), format=form)
        for name, form in formats.items()
    }


def _import(state: SegmentPageState, text: Translator) -> None:
    with problems_shown(text), take_uploads(state, text("import_model_label"), "model") as files:
        for name, path in files:
            model = models.read(name, path)
            state.restart({"model": models.save(models.free_name(PurePosixPath(name).stem), model)})


def _delete(state: SegmentPageState, text: Translator) -> None:
    show(state.model_name, "name")
    st.markdown(text("delete_model_warning"))
    if confirm(text("delete_for_good"), text):
        with problems_shown(text):
            models.delete(state.model_name)
            state.forget_edits()
            state.restart({"model": models.DEFAULT})
