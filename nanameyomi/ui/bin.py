"""The bin on the Corpora page."""

import streamlit as st

from nanameyomi.corpus import bin
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.library import Entry
from nanameyomi.corpus.shared import release_shared
from nanameyomi.ui.dialogs import confirm
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.text import Text


def show_bin(text: Text) -> None:
    if not (entries := bin.entries()):
        return
    st.subheader(text("bin_heading"), anchor=False)
    for entry in entries:
        with st.container(horizontal=True, vertical_alignment="center", key=f"bin-{entry.id}"):
            show(f"{entry.name} · {text('n_articles', n=entry.build.n_articles)}", "note")
            is_asked = st.button(text("bin_restore"), f"unbin-{entry.id}")
        if is_asked:
            with problems_shown(text), explained():
                bin.restore(entry)
                st.rerun()
    if st.button(text("bin_empty")):
        st.dialog(text("bin_empty"))(_empty)(entries, text)


def _empty(entries: list[Entry], text: Text) -> None:
    st.markdown(text("bin_warning", n=len(entries)))
    show("\n".join(entry.name for entry in entries), "note")
    if confirm(text("delete_for_good"), text):
        with problems_shown(text), explained():
            release_shared()
            bin.empty(entries)
            st.rerun()
