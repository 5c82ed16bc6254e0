"""The dialog in which an editor bans, merges and forces keywords, and names a branch."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from clustering import ROOT
from nanameyomi import Corpus
from nanameyomi.analysis.selection import Selection
from nanameyomi.api.types import MAX_WORD_LENGTH, Edit
from nanameyomi.messages import Translator
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.reasons import headline_of_moved
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.skim.actions import undoing

_N_OFFERED = 60


def show_vocabulary(corpus: Corpus, selection: Selection, node: int, text: Translator) -> None:
    """Draw a tab for each kind of change, and below them the changes so far."""
    snapshot, vocabulary = selection.snapshot, corpus.vocabulary
    words = _offered_words(selection, node)
    can_rename = node != ROOT and not selection.refit_path
    kinds = ["ban", "merge", "compound"] + ["rename"] * can_rename
    tabs = dict(zip(kinds, st.tabs([text(f"edit_{kind}") for kind in kinds]), strict=True))
    choose = partial(
        st.multiselect,
        options=words,
        accept_new_options=True,
        select_all=False,
        placeholder=text("choose_words"),
    )
    with tabs["ban"]:
        banned = choose(text("ban_label"))
        _offer(corpus, text, "ban", lambda: vocabulary.ban(*banned))
    with tabs["merge"]:
        merged = choose(text("merge_label"))
        _offer(corpus, text, "merge", lambda: vocabulary.merge(*merged))
    with tabs["compound"], st.form("compound", border=False):
        compound = st.text_input(text("compound_label"), max_chars=MAX_WORD_LENGTH)
        _offer(
            corpus,
            text,
            "compound",
            lambda: vocabulary.compound(compound),
        )
    if can_rename:
        with tabs["rename"], st.form("branch_name", border=False):
            given = st.text_input(text("rename_label"), snapshot.label(node) or "", MAX_WORD_LENGTH)
            _offer(corpus, text, "rename", lambda: vocabulary.rename(node, given, shown=snapshot))
    _show_history(corpus, text)


def _offered_words(selection: Selection, node: int) -> list[str]:
    """List the keywords of a node and of its branches, and then the other terms of its rule."""
    snapshot = selection.snapshot
    words = snapshot.name_words(node) + [
        word
        for branch in (node, *selection.branches(node)[:_N_OFFERED])
        for word in snapshot.keywords(branch)
    ]
    words += (
        snapshot.terms.vocabulary[term] for term in snapshot.tree.rule(node).terms[:_N_OFFERED]
    )
    return [*dict.fromkeys(words)]


def _offer(corpus: Corpus, text: Translator, kind: str, change: Callable[[], Edit]) -> None:
    """Draw the button that makes a change, which the notice then offers to undo."""
    st.caption(text(f"edit_{kind}_help"))
    button = st.button if kind in ("ban", "merge") else st.form_submit_button
    if button(text(f"edit_{kind}_button"), type="primary"):
        with problems_shown(text), st.spinner(text("following"), show_time=True):
            edit = change()
            current_session().tell(describe_edit(corpus, edit, text), undoing(corpus, edit))
            st.rerun()


def _show_history(corpus: Corpus, text: Translator) -> None:
    if changes := corpus.vocabulary.changes():
        st.markdown(text("edit_history"))
    for number, (edit, has_lapsed) in reversed([*enumerate(changes)]):
        with st.container(horizontal=True, vertical_alignment="center"):
            lapsed = text("lapsed") * has_lapsed
            show(describe_edit(corpus, edit, text) + lapsed, "note")
            is_undone = st.button(text("skim_undo"), key=f"undo-{number}")
        if is_undone:
            with problems_shown(text), st.spinner(text("following"), show_time=True):
                corpus.vocabulary.undo(edit)
                current_session().tell(text("undone"))
                st.rerun()


def describe_edit(corpus: Corpus, edit: Edit, text: Translator) -> str:
    first, *others = edit.words or [""]
    separator = text("separator")
    words = {"first": first, "others": separator.join(others), "all": separator.join(edit.words)}
    names = separator.join(place.name or text("rest") for place in edit.places)
    moved = "" if edit.row is None else headline_of_moved(corpus.snapshot(), edit)
    if edit.kind == "split" and not edit.words:
        return text("did_dissolve", names=names)
    return text(f"did_{edit.kind}", **words, names=names or text("all_articles"), moved=moved)
