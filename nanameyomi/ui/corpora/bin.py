"""The bin on the Corpora page."""

import streamlit as st

from nanameyomi import Library
from nanameyomi.api.types import StoredCorpus
from nanameyomi.messages import Translator
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show


def show_bin(library: Library, text: Translator) -> None:
    if not (deleted := library.deleted()):
        return
    st.subheader(text("bin_heading"), anchor=False)
    for corpus in deleted:
        with st.container(horizontal=True, vertical_alignment="center", key=f"bin-{corpus.id}"):
            show(_describe(corpus, text), "note")
            is_restored = st.button(text("bin_restore"), f"unbin-{corpus.id}")
            if st.button(text("bin_delete"), f"discard-{corpus.id}"):
                st.dialog(text("delete_for_good"))(_delete_for_good)(library, [corpus], text)
        if is_restored:
            with problems_shown(text):
                library.undelete(corpus)
                st.rerun()
    if st.button(text("bin_empty")):
        st.dialog(text("bin_empty"))(_delete_for_good)(library, [*deleted], text)


def _describe(corpus: StoredCorpus, text: Translator) -> str:
    size = text("bin_damaged")
    if corpus.n_articles is not None:
        size = text("n_articles", n=corpus.n_articles)
    moment = corpus.deleted_at and corpus.deleted_at.astimezone()
    return f"{corpus.name} · {size} · {text('bin_deleted_at', moment=moment)}"


def _delete_for_good(library: Library, shown: list[StoredCorpus], text: Translator) -> None:
    st.markdown(text("bin_warning", n=len(shown)))
    show("\n".join(_describe(corpus, text) for corpus in shown), "note")
    if confirm(text("delete_for_good"), text):
        with problems_shown(text):
            library.delete_for_good(shown)
            st.rerun()
