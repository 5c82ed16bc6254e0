"""The dialog in which removed articles are restored, or erased for good."""

import streamlit as st
from pandas import DataFrame

from nanameyomi import Corpus
from nanameyomi.messages import Translator
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show

_ERASING, _ERASED = "rows_to_erase", "erasure_report"


def offer_removed(corpus: Corpus, text: Translator) -> None:
    """Draw the button that opens the dialog, if any article has been removed."""
    label = text("removed_articles", n=corpus.entry.build.n_removed)
    if corpus.entry.build.n_removed and st.button(label, f"restore-{corpus.id}"):
        st.session_state.pop(_ERASING, None)
        st.dialog(text("restore_heading"), width="large")(_show_removed)(
            corpus, corpus.removed(), text
        )


def show_erasure_report(text: Translator) -> None:
    """Show how an erasure went, once, after its dialog has closed."""
    if report := st.session_state.pop(_ERASED, None):
        lines = "\n".join(map(text.of, report.messages()))
        show(lines, "problem" if report.failures else "notice")


def _show_removed(corpus: Corpus, articles: DataFrame, text: Translator) -> None:
    """List the articles as they were when the dialog opened, so that a tick stays on its own."""
    if rows_to_erase := st.session_state.get(_ERASING):
        return _confirm_erasure(corpus, articles.loc[rows_to_erase], text)
    ticked = st.dataframe(_table(articles, text), hide_index=True, on_select="rerun")
    chosen = articles.index[ticked["selection"]["rows"]].tolist()
    with st.container(horizontal=True):
        is_restored = st.button(text("restore_chosen" if chosen else "restore_all"), type="primary")
        if st.button(text("erase_chosen"), disabled=not chosen):
            st.session_state[_ERASING] = chosen
            st.rerun(scope="fragment")
    if is_restored:
        with problems_shown(text):
            corpus.restore(rows=chosen or articles.index.tolist())
            st.rerun()


def _confirm_erasure(corpus: Corpus, articles: DataFrame, text: Translator) -> None:
    st.markdown(text("erase_warning", n=len(articles)))
    st.dataframe(_table(articles, text), hide_index=True)
    if confirm(text("erase_for_good"), text):
        with problems_shown(text), st.spinner(text("erasing"), show_time=True):
            st.session_state[_ERASED] = corpus.erase(rows=articles.index.tolist())
            corpus.library.release_outdated()
            st.rerun()


def _table(articles: DataFrame, text: Translator) -> DataFrame:
    return articles.rename(columns=lambda role: text(f"role_{role}"))
