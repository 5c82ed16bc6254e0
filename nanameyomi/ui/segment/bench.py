"""What one browser tab holds on the Segment page."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nanameyomi.segments import models, thesauri
from nanameyomi.segments.study import Comparison
from segmentation import Model, Thesaurus
from segmentation.labelled import LabelledText

# The widgets whose values outlast a change of view or page.
VIEW, MODEL, THESAURUS, LINE_BREAKS, SOURCE = (
    f"segment-{name}" for name in ("view", "model", "thesaurus", "line-breaks", "source")
)


@dataclass
class Bench:
    opened: list[LabelledText] = field(default_factory=list)  # pasted or uploaded
    edited: dict[str, Model] = field(default_factory=dict)  # with unsaved weights, by name
    comparison: Comparison | None = None
    notices: list[str] = field(default_factory=list)  # shown once
    # Streamlit lets a widget's value be set only before the widget is drawn.
    choices: dict[str, Any] = field(default_factory=dict)
    n_restarts: int = 0
    offered_sets: set[str] = field(default_factory=set)  # of labelled texts, so far

    text_id: str = ""  # of the text on the workbench, and for that text:
    point: int | None = None
    follows_answer: bool | None = None  # whether its paragraphs are the answer's, once chosen
    request: dict[str, Any] = field(default_factory=dict)  # the latest from static/bench.js

    @property
    def model_name(self) -> str:
        return str(st.session_state.get(MODEL, models.DEFAULT))

    @property
    def model(self) -> Model:
        return self.edited.get(self.model_name) or models.get(self.model_name)

    @property
    def thesaurus(self) -> Thesaurus:
        return thesauri.get(st.session_state.get(THESAURUS, ""))

    def edit(self, model: Model) -> None:
        self.edited[self.model_name] = model

    def forget_edits(self) -> None:
        self.edited.pop(self.model_name, None)

    def choose(self, choices: dict[str, Any], *notices: str) -> None:
        """Sets widgets, and starts the page again."""
        self.choices |= choices
        self.notices += notices
        self.n_restarts += 1
        st.rerun()


def current_bench() -> Bench:
    bench: Bench = st.session_state.setdefault("segment-bench", Bench())
    st.session_state.update(bench.choices)
    bench.choices.clear()
    return bench
