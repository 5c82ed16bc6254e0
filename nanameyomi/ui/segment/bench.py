"""What one browser tab holds on the Segment page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nanameyomi.segments import models, thesauri
from nanameyomi.segments.reports import Report
from segmentation import Model, Thesaurus
from segmentation.labelled import LabelledText


@dataclass
class Bench:
    opened: dict[str, LabelledText] = field(default_factory=dict)  # pasted or uploaded
    edited: dict[str, Model] = field(default_factory=dict)  # with unsaved weights, by name
    comparison: Report | None = None
    started_jobs: set[str] = field(default_factory=set)  # the ids of those that this tab started
    notices: list[str] = field(default_factory=list)  # shown once
    chosen: dict[str, Any] = field(default_factory=dict)  # by the name of the choice
    offered_sets: set[str] = field(default_factory=set)  # of labelled texts, so far
    n_restarts: int = 0

    text_id: str = ""  # of the text on the workbench, and for that text:
    point: int | None = None
    follows_answer: bool | None = None  # whether its paragraphs are the answer's, once chosen
    request: dict[str, Any] = field(default_factory=dict)  # the latest from ui/segment/workbench.js

    @property
    def model_name(self) -> str:
        return str(self.chosen.get("model", models.DEFAULT))

    @property
    def model(self) -> Model:
        return self.model_named(self.model_name)

    def model_named(self, name: str) -> Model:
        return self.edited.get(name) or models.get(name)

    @property
    def thesaurus(self) -> Thesaurus:
        return thesauri.get(self.chosen.get("thesaurus", ""))

    def edit(self, model: Model) -> None:
        self.edited[self.model_name] = model

    def forget_edits(self) -> None:
        self.edited.pop(self.model_name, None)

    def follow_model(self) -> None:
        self.follows_answer = False

    def ask(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        options: Mapping[Any, str],
        **style: Any,
    ) -> Any:
        """Draws a widget with these labelled options, and keeps its choice in `chosen`.

        That is one option, by default the first, or a list if `chosen` has a list. The browser
        sends a choice as its label, so the widget is made anew whenever a label changes.
        """
        value = self.chosen.get(name)
        if isinstance(value, list):
            value = [option for option in value if option in options]
        elif value not in options:
            value = next(iter(options), None)
        key = f"segment-{name}-{hash(tuple(options.items()))}"
        self.chosen[name] = st.session_state[key] = value

        def remember() -> None:
            self.chosen[name] = st.session_state[key]

        widget(label, [*options], format_func=options.get, key=key, on_change=remember, **style)
        return value

    def restart(self, choices: dict[str, Any], *notices: str) -> None:
        """Runs the page again with these choices, and closes any dialog."""
        self.chosen |= choices
        self.notices += notices
        self.n_restarts += 1
        st.rerun()


def current_bench() -> Bench:
    bench: Bench = st.session_state.setdefault("segment-bench", Bench())
    return bench
