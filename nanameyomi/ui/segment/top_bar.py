"""The bar above every view: which view, which model, and how texts are read."""

from typing import Any

import streamlit as st

from nanameyomi.api.types import MAX_NAME_LENGTH
from nanameyomi.messages import Translator
from nanameyomi.paths import UI
from nanameyomi.read_only import is_read_only
from nanameyomi.segments import models, thesauri
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.segment.labels import model_label
from nanameyomi.ui.segment.state import SegmentPageState
from nanameyomi.ui.segment.uploads import take_uploads

_LINE_BREAKS = "segment-line-breaks"
_VIEWS = ("text", "train", "compare")


def show_top_bar(state: SegmentPageState, text: Translator) -> str:
    """Show the bar and any notices, and return the name of the chosen view."""
    st.html(UI / "segment" / "segment.css")
    views = {view: text(f"view_{view}") for view in _VIEWS}
    names = {name: text("model_option", name=model_label(name, text)) for name in models.names()}
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center"):
        view = state.ask(
            st.segmented_control, "view", text("segment_view"), views, required=True, **hidden
        )
        st.space("stretch")
        state.ask(st.selectbox, "model", text("model"), names, width=280, **hidden)
        _show_saving(state, text)
        with st.popover(text("reading_options")):
            _show_options(state, text)
    with st.container():
        while state.notices:
            show(state.notices.pop(0), "notice")
    return str(view)


def _show_saving(state: SegmentPageState, text: Translator) -> None:
    """Offer to save or undo the edits, if the chosen model has any."""
    with st.container(horizontal=True, width="content", gap="xsmall"):
        if state.model_name in state.edited and not state.uses_edits(state.model_name):
            st.button(text("resume_weights"), on_click=state.resume_edits)
        elif state.model_name in state.edited:
            if st.button(text("save_weights"), type="primary"):
                st.dialog(text("save_weights"))(_save)(state, text)
            st.button(text("undo_weights"), on_click=state.forget_edits)


def _save(state: SegmentPageState, text: Translator) -> None:
    suggestion = models.free_name(text("edited_name", name=model_label(state.model_name, text)))
    with st.form("save-weights", border=False):
        name = st.text_input(text("model_name"), suggestion, MAX_NAME_LENGTH)
        if st.form_submit_button(text("save"), type="primary"):
            with problems_shown(text):
                name = models.save(name, state.model)
                state.forget_edits()
                state.restart({"model": name})


def _show_options(state: SegmentPageState, text: Translator) -> None:
    def remember() -> None:
        state.chosen["line-breaks"] = st.session_state[_LINE_BREAKS]

    st.session_state[_LINE_BREAKS] = state.chosen.setdefault("line-breaks", True)
    st.toggle(text("use_line_breaks"), key=_LINE_BREAKS, on_change=remember)
    st.caption(text("use_line_breaks_help"))
    names = {name: name or text("no_thesaurus") for name in ("", *thesauri.names())}
    chosen = state.ask(st.selectbox, "thesaurus", text("thesaurus"), names)
    if chosen and not is_read_only() and st.button(text("delete_thesaurus")):
        st.dialog(text("delete_thesaurus"))(_delete_thesaurus)(state, chosen, text)
    with problems_shown(text), take_uploads(state, text("load_thesaurus"), "thesaurus") as files:
        for loaded in (thesauri.load(*file) for file in files):
            notice = text("thesaurus_loaded", name=loaded.name, n=len(loaded.classes))
            state.restart({"thesaurus": loaded.name}, notice)
    st.caption(text("thesaurus_help"))


def _delete_thesaurus(state: SegmentPageState, name: str, text: Translator) -> None:
    show(name, "name")
    if confirm(text("delete_for_good"), text):
        with problems_shown(text):
            thesauri.delete(name)
            state.restart({"thesaurus": ""})
