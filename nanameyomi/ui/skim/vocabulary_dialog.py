"""The dialog in which an editor bans, merges and forces keywords, and names a branch."""

import streamlit as st

from clustering import ROOT
from nanameyomi import Corpus
from nanameyomi.analysis.selection import Selection
from nanameyomi.api.types import MAX_WORD_LENGTH
from nanameyomi.messages import Translator
from nanameyomi.ui.skim.changes import choose_words, offer, offered_words, show_history


def show_vocabulary(corpus: Corpus, selection: Selection, node: int, text: Translator) -> None:
    """Draw a tab for each kind of change, and below them the changes so far."""
    snapshot, vocabulary = selection.snapshot, corpus.vocabulary
    words = offered_words(selection, node)
    can_rename = node != ROOT and not selection.refit_path
    kinds = ["ban", "merge", "compound"] + ["rename"] * can_rename
    tabs = dict(zip(kinds, st.tabs([text(f"edit_{kind}") for kind in kinds]), strict=True))
    with tabs["ban"]:
        banned = choose_words(text("ban_label"), words, text)
        offer(corpus, text, "ban", lambda: vocabulary.ban(*banned))
    with tabs["merge"]:
        merged = choose_words(text("merge_label"), words, text)
        offer(corpus, text, "merge", lambda: vocabulary.merge(*merged))
    with tabs["compound"], st.form("compound", border=False):
        compound = st.text_input(text("compound_label"), max_chars=MAX_WORD_LENGTH)
        offer(
            corpus,
            text,
            "compound",
            lambda: vocabulary.compound(compound),
        )
    if can_rename:
        with tabs["rename"], st.form("branch_name", border=False):
            given = st.text_input(text("rename_label"), snapshot.label(node) or "", MAX_WORD_LENGTH)
            offer(corpus, text, "rename", lambda: vocabulary.rename(node, given, shown=snapshot))
    show_history(corpus, text)
