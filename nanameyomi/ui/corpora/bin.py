"""The bin on the Corpora page."""

import streamlit as st

from nanameyomi import Library
from nanameyomi.api.types import StoredCorpus
from nanameyomi.messages import Translator
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show


def show_bin(library: Library, text: Translator) -> None:
    """List the deleted corpora, with buttons to restore them or delete them for good."""
    if not (deleted := library.deleted()):
        return
    st.subheader(text("bin_heading"), anchor=False)
    for stored in deleted:
        with st.container(horizontal=True, vertical_alignment="center", key=f"bin-{stored.id}"):
            show(_describe(stored, text), "note")
            is_restored = st.button(text("bin_restore"), f"unbin-{stored.id}")
            if st.button(text("bin_delete"), f"discard-{stored.id}"):
                st.dialog(text("delete_for_good"))(_delete_for_good)(library, [stored], text)
        if is_restored:
            with problems_shown(text):
                library.undelete(stored)
                st.rerun()
    if st.button(text("bin_empty")):
        st.dialog(text("bin_empty"))(_delete_for_good)(library, [*deleted], text)


def _describe(stored: StoredCorpus, text: Translator) -> str:
    size = text("bin_damaged")
    if stored.n_articles is not None:
        size = text("n_articles", n=stored.n_articles)
    moment = stored.deleted_at and stored.deleted_at.astimezone()
    return f"{stored.name} · {size} · {text('bin_deleted_at', moment=moment)}"


def _delete_for_good(library: Library, shown: list[StoredCorpus], text: Translator) -> None:
    """Draw the confirmation. Only the corpora that it lists are deleted."""
    st.markdown(text("bin_warning", n=len(shown)))
    show("\n".join(_describe(stored, text) for stored in shown), "note")
    if confirm(text("delete_for_good"), text):
        with problems_shown(text):
            library.delete_for_good(shown)
            st.rerun()
