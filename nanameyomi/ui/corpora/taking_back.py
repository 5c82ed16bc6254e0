"""The dialogs that take things back: restoring or erasing removed articles, and undoing a batch."""

import streamlit as st

from nanameyomi.api import takedown
from nanameyomi.api.snapshots import release_outdated
from nanameyomi.build import upkeep
from nanameyomi.messages import Translator
from nanameyomi.storage import database
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.ui.common.dialogs import confirm
from nanameyomi.ui.common.escaping import problems_shown, show

_ERASING, _ERASED = "rows_to_erase", "erasure_report"


def offer_removed(entry: CatalogEntry, text: Translator) -> None:
    label = text("removed_articles", n=entry.build.n_removed)
    if entry.build.n_removed and st.button(label, f"restore-{entry.id}"):
        with database.connect(entry.folder) as stored:
            rows = stored.presence.removed_articles()
        st.session_state.pop(_ERASING, None)
        st.dialog(text("restore_heading"), width="large")(_show_removed)(entry, rows, text)


def show_erasure_report(text: Translator) -> None:
    """Once, after the dialog has closed."""
    if report := st.session_state.pop(_ERASED, None):
        lines = "\n".join(map(text.of, report.messages()))
        show(lines, "problem" if report.failures else "notice")


def _show_removed(entry: CatalogEntry, rows: list[int], text: Translator) -> None:
    """The rows are those of the moment when it opened, so a tick stays on its article."""
    if doomed := st.session_state.get(_ERASING):
        return _confirm_erasure(entry, doomed, text)
    ticked = st.dataframe(_table(entry, rows, text), hide_index=True, on_select="rerun")
    chosen = [rows[place] for place in ticked["selection"]["rows"]]
    with st.container(horizontal=True):
        is_restored = st.button(text("restore_chosen" if chosen else "restore_all"), type="primary")
        if st.button(text("erase_chosen"), disabled=not chosen):
            st.session_state[_ERASING] = chosen
            st.rerun(scope="fragment")
    if is_restored:
        with problems_shown(text):
            upkeep.restore(entry, chosen or rows)
            st.rerun()


def _confirm_erasure(entry: CatalogEntry, rows: list[int], text: Translator) -> None:
    st.markdown(text("erase_warning", n=len(rows)))
    st.dataframe(_table(entry, rows, text), hide_index=True)
    if confirm(text("erase_for_good"), text):
        with problems_shown(text), st.spinner(text("erasing"), show_time=True):
            st.session_state[_ERASED] = takedown.erase(entry, rows)
            release_outdated()
            st.rerun()


def _table(entry: CatalogEntry, rows: list[int], text: Translator) -> list[dict[str, str | None]]:
    with database.connect(entry.folder) as stored:
        articles = [stored.articles[row] for row in rows]
    columns = text("role_id"), text("role_date"), text("role_title")
    return [
        dict(zip(columns, (article.id, article.date, article.headline()), strict=True))
        for article in articles
    ]


def offer_undo(entry: CatalogEntry, text: Translator) -> None:
    if entry.build.added_on and st.button(text("undo_batch"), f"undo-batch-{entry.id}"):
        with database.connect(entry.folder) as stored:
            batch = stored.batches.all()[-1]

        @st.dialog(text("undo_batch"), width="medium")
        def ask() -> None:
            show(entry.name, "name")
            st.markdown(text("undo_batch_warning", n=len(batch.rows), added=batch.added))
            if batch.files:
                show("\n".join(batch.files), "note")
            if confirm(text("undo_batch_confirm"), text):
                with problems_shown(text):
                    upkeep.undo_batch(entry, batch)
                    st.rerun()

        ask()
