"""What the dialogs that edit a corpus share: choosing words, making a change, and the history."""

from collections.abc import Callable

import streamlit as st

from nanameyomi import Corpus
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.shaping.snapshot import node_made_by
from nanameyomi.api.types import Edit
from nanameyomi.messages import Translator
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.reasons import headline_of_moved
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.skim.actions import undoing

_N_OFFERED = 60


def choose_words(
    label: str, options: list[str], text: Translator, most: int | None = None
) -> list[str]:
    return st.multiselect(
        label,
        options,
        max_selections=most,
        accept_new_options=True,
        select_all=False,
        placeholder=text("choose_words"),
    )


def offered_words(selection: Selection, node: int) -> list[str]:
    """List the keywords of a node and of its branches, and then the other terms of its rule."""
    snapshot = selection.snapshot
    words = snapshot.name_words(node) + [
        word
        for branch in (node, *selection.branches(node)[:_N_OFFERED])
        for word in snapshot.keywords(branch)
    ]
    words += (snapshot.vocabulary[term] for term in snapshot.tree.rule(node).terms[:_N_OFFERED])
    return [*dict.fromkeys(words)]


def offer(
    corpus: Corpus,
    text: Translator,
    kind: str,
    change: Callable[[], Edit],
    *,
    is_ready: bool = True,
) -> None:
    """Draw the button that makes a change, which the notice then offers to undo."""
    st.caption(text(f"edit_{kind}_help"))
    button = st.form_submit_button if kind in ("compound", "rename") else st.button
    if button(text(f"edit_{kind}_button"), type="primary", disabled=not is_ready):
        with problems_shown(text), st.spinner(text("following"), show_time=True):
            edit = change()
            current_session().tell(_describe(corpus, edit, text), undoing(corpus, edit))
            _turn_to_result(corpus, edit)
            st.rerun()


def _turn_to_result(corpus: Corpus, edit: Edit) -> None:
    """Open the branch that an edit has made, or the article that it has moved."""
    snapshot = corpus.snapshot()
    if edit.row is not None:
        current_session().turn_to(snapshot.entry, article=edit.row)
    elif (node := node_made_by(snapshot, edit)) is not None:
        current_session().turn_to(snapshot.entry, node=node)


def show_history(corpus: Corpus, text: Translator) -> None:
    """List every change to the vocabulary and the tree, the latest first, each with its Undo."""
    if changes := corpus.vocabulary.changes():
        st.markdown(text("edit_history"))
    for number, (edit, has_lapsed) in reversed([*enumerate(changes)]):
        with st.container(horizontal=True, vertical_alignment="center"):
            lapsed = text("lapsed") * has_lapsed
            show(_describe(corpus, edit, text) + lapsed, "note")
            is_undone = st.button(text("skim_undo"), key=f"undo-{edit.id or number}")
        if is_undone:
            with problems_shown(text), st.spinner(text("following"), show_time=True):
                corpus.vocabulary.undo(edit)
                current_session().tell(text("undone"))
                st.rerun()


def _describe(corpus: Corpus, edit: Edit, text: Translator) -> str:
    first, *others = edit.words or [""]
    separator = text("separator")
    words = {"first": first, "others": separator.join(others), "all": separator.join(edit.words)}
    names = separator.join(place.name or text("rest") for place in edit.places)
    moved = "" if edit.row is None else headline_of_moved(corpus.snapshot(), edit, text)
    if edit.kind == "split" and not edit.words:
        return text("did_dissolve", names=names)
    return text(f"did_{edit.kind}", **words, names=names or text("all_articles"), moved=moved)
