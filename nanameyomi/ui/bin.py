"""The bin on the Corpora page."""

import streamlit as st

from nanameyomi.corpus import bin
from nanameyomi.corpus.library import Entry, Stored
from nanameyomi.corpus.shared import release_outdated
from nanameyomi.ui.dialogs import confirm
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.text import Text


def show_bin(text: Text) -> None:
    if not (deleted := bin.entries()):
        return
    st.subheader(text("bin_heading"), anchor=False)
    for corpus in deleted:
        with st.container(horizontal=True, vertical_alignment="center", key=f"bin-{corpus.id}"):
            show(_describe(corpus, text), "note")
            is_restored = st.button(text("bin_restore"), f"unbin-{corpus.id}")
            if st.button(text("bin_delete"), f"discard-{corpus.id}"):
                st.dialog(text("delete_for_good"))(_delete_for_good)([corpus], text)
        if is_restored:
            with problems_shown(text):
                bin.restore(corpus)
                st.rerun()
    if st.button(text("bin_empty")):
        st.dialog(text("bin_empty"))(_delete_for_good)([*deleted], text)


def _describe(corpus: Stored, text: Text) -> str:
    size = text("bin_damaged")
    if isinstance(corpus, Entry):
        size = text("n_articles", n=corpus.build.n_articles)
    moment = corpus.deleted_at and corpus.deleted_at.astimezone()
    return f"{corpus.name} · {size} · {text('bin_deleted_at', moment=moment)}"


def _delete_for_good(shown: list[Stored], text: Text) -> None:
    st.markdown(text("bin_warning", n=len(shown)))
    show("\n".join(_describe(corpus, text) for corpus in shown), "note")
    if confirm(text("delete_for_good"), text):
        with problems_shown(text):
            release_outdated()
            bin.delete_for_good(shown)
            st.rerun()
