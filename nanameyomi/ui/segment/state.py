"""What the Segment page remembers for one browser tab."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nanameyomi.segments import models, thesauri
from nanameyomi.segments.reports import ComparisonReport
from nanameyomi.ui.segment.protocol import WorkbenchRequest
from segmentation import Model, Thesaurus
from segmentation.labelled import LabelledText

# The choice that names a model whose unsaved weights are kept, but are not in use.
SET_ASIDE = "set-aside"
# A tab's storage holds a few million characters. If the opened texts have more than this, the
# browser keeps only the one on the screen.
_MAX_KEPT_CHARACTERS = 1_000_000


@dataclass
class TableOrigin:
    """What the table of weights was made from, and the model that its edits have led to."""

    model: Model
    search: str  # with the language, which the rows depend on too
    number: int  # part of the table's key
    latest: Model
    edited_cues: set[str] = field(default_factory=set)


@dataclass
class SegmentPageState:
    """The tab's choices, its pasted and uploaded texts, and its unsaved weights."""

    opened: dict[str, LabelledText] = field(default_factory=dict)  # by fingerprint
    edited: dict[str, Model] = field(default_factory=dict)  # models with unsaved weights, by name
    comparison: ComparisonReport | None = None
    compared: str = ""  # the digest of the conditions under which that was measured
    started_jobs: set[str] = field(default_factory=set)  # the ids of those that this tab started
    notices: list[str] = field(default_factory=list)  # shown once
    chosen: dict[str, Any] = field(default_factory=dict)  # by the name of the choice
    widget_keys: dict[str, str] = field(default_factory=dict)  # of each choice's latest widget
    offered_sets: set[str] = field(default_factory=set)  # the labelled sets listed so far
    linked: dict[str, Any] = field(default_factory=dict)  # the choices that a link has made
    is_restored: bool = False  # whether the browser has handed over an earlier session's state
    weights_table: TableOrigin | None = None
    n_restarts: int = 0  # part of the keys of widgets that a restart should empty

    # These belong to the text on the workbench, and start afresh with another text.
    text_id: str = ""
    point: int | None = None
    follows_answer: bool | None = None  # whether its paragraphs are the answer's, once chosen
    wants_corpus: bool = False  # whether the dialog that makes a corpus has been asked for
    request: WorkbenchRequest | None = None  # the latest from workbench.js

    @property
    def model_name(self) -> str:
        return str(self.chosen.get("model", models.DEFAULT))

    @property
    def model(self) -> Model:
        return self.model_named(self.model_name)

    def model_named(self, name: str) -> Model:
        """Get a model, with this tab's unsaved edits if it has any."""
        return self.edited[name] if self.uses_edits(name) else models.get(name)

    def uses_edits(self, name: str) -> bool:
        """Tell whether a model has unsaved weights, and they have not been set aside."""
        return name in self.edited and self.chosen.get(SET_ASIDE) != name

    def resume_edits(self) -> None:
        self.chosen.pop(SET_ASIDE, None)

    @property
    def thesaurus(self) -> Thesaurus:
        return thesauri.get(self.chosen.get("thesaurus", ""))

    @property
    def keeps_all_texts(self) -> bool:
        return sum(len(opened.text) for opened in self.opened.values()) <= _MAX_KEPT_CHARACTERS

    def edit(self, weights: Mapping[str, tuple[float, ...]]) -> None:
        """Add to the chosen model's unsaved weights, which last until they are saved or undone."""
        if self.chosen.get(SET_ASIDE) == self.model_name:
            self.resume_edits()
        self.edited[self.model_name] = self.model.with_weights(weights)

    def forget_edits(self) -> None:
        self.edited.pop(self.model_name, None)

    def follow_model(self) -> None:
        """Show the model's paragraphs, so that a change of fineness can be seen."""
        self.follows_answer = False

    def ask(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        options: Mapping[Any, str],
        on_change: Callable[[], None] = lambda: None,
        **style: Any,
    ) -> Any:
        """Draw a widget with these labelled options, and keep its choice in `chosen`.

        The choice is one option, by default the first, or a list if `chosen` has a list. The
        browser sends a choice as its label, so the widget is made anew whenever a label changes.
        """
        value = self.chosen.get(name)
        if isinstance(value, list):
            value = [option for option in value if option in options]
        elif value not in options:
            value = next(iter(options), None)
        key = self.widget_keys[name] = f"segment-{name}-{hash(tuple(options.items()))}"
        self.chosen[name] = st.session_state[key] = value

        def remember() -> None:
            # Until it has redrawn, the browser goes on sending what a replaced widget showed.
            # Streamlit has forgotten that value by then, and so takes it for a change.
            if key != self.widget_keys[name] and st.session_state[key] == value:
                return
            self.chosen[name] = st.session_state[key]
            on_change()

        widget(label, [*options], format_func=options.get, key=key, on_change=remember, **style)
        return value

    def restart(self, choices: dict[str, Any], *notices: str) -> None:
        """Run the page again with these choices, which also closes any dialog."""
        self.chosen |= choices
        self.notices += notices
        self.n_restarts += 1
        st.rerun()


def current_state() -> SegmentPageState:
    state: SegmentPageState = st.session_state.setdefault("segment-state", SegmentPageState())
    return state
