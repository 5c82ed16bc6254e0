"""The dialog in which an editor bans, merges and forces keywords, and names a branch."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from clustering import ROOT
from nanameyomi.analysis.renames import has_lapsed
from nanameyomi.api.snapshots import open_shared
from nanameyomi.build import upkeep
from nanameyomi.messages import Translator
from nanameyomi.storage import catalog
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.storage.edit_records import MAX_WORD_LENGTH, Edit
from nanameyomi.ui.common.actions import undoing
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.labels import Labels
from nanameyomi.ui.common.session import current_session

_N_OFFERED = 60


def show_vocabulary(labels: Labels, node: int) -> None:
    corpus, text = labels.corpus, labels.text
    entry, words = corpus.entry, _offered_words(labels, node)
    can_rename = node != ROOT and not labels.selection.own_path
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
        _offer(entry, text, "ban", lambda: upkeep.edit_words(entry, "ban", banned))
    with tabs["merge"]:
        merged = choose(text("merge_label"))
        _offer(entry, text, "merge", lambda: upkeep.edit_words(entry, "merge", merged))
    with tabs["compound"], st.form("compound", border=False):
        compound = st.text_input(text("compound_label"), max_chars=MAX_WORD_LENGTH)
        _offer(
            entry,
            text,
            "compound",
            lambda: upkeep.edit_words(entry, "compound", [compound]),
        )
    if can_rename:
        with tabs["rename"], st.form("branch_name", border=False):
            given = st.text_input(text("rename_label"), corpus.label(node) or "", MAX_WORD_LENGTH)
            _offer(entry, text, "rename", lambda: upkeep.rename_branch(corpus, node, given))
    _show_history(entry, text)


def _offered_words(labels: Labels, node: int) -> list[str]:
    """Its keywords and those of its branches, and then the rest of its rule."""
    corpus = labels.corpus
    words = corpus.name_words(node) + [
        word for own in (node, *labels.branches(node)[:_N_OFFERED]) for word in corpus.keywords(own)
    ]
    words += (corpus.terms.vocabulary[term] for term in corpus.tree.rule(node).terms[:_N_OFFERED])
    return [*dict.fromkeys(words)]


def _offer(entry: CatalogEntry, text: Translator, kind: str, change: Callable[[], Edit]) -> None:
    st.caption(text(f"edit_{kind}_help"))
    button = st.button if kind in ("ban", "merge") else st.form_submit_button
    if button(text(f"edit_{kind}_button"), type="primary"):
        with problems_shown(text), st.spinner(text("following"), show_time=True):
            edit = change()
            current_session().tell(_describe(edit, text), undoing(entry, edit))
            st.rerun()


def _show_history(entry: CatalogEntry, text: Translator) -> None:
    corpus = open_shared(catalog.get(entry))
    if edits := corpus.entry.build.edits:
        st.markdown(text("edit_history"))
    for number, edit in reversed([*enumerate(edits)]):
        with st.container(horizontal=True, vertical_alignment="center"):
            lapsed = text("lapsed") * has_lapsed(corpus.tree, corpus.entry.build, edit)
            show(_describe(edit, text) + lapsed, "note")
            is_undone = st.button(text("skim_undo"), key=f"undo-{number}")
        if is_undone:
            with problems_shown(text), st.spinner(text("following"), show_time=True):
                upkeep.undo(entry, edit)
                current_session().tell(text("undone"))
                st.rerun()


def _describe(edit: Edit, text: Translator) -> str:
    first, *others = edit.words
    separator = text("separator")
    words = {"first": first, "others": separator.join(others), "all": separator.join(edit.words)}
    return text(f"did_{edit.kind}", **words)
