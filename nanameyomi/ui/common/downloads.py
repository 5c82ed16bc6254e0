"""Buttons that export a selection. A file is made only when it is asked for."""

from collections.abc import Iterable
from datetime import date
from functools import partial

import streamlit as st

from nanameyomi.analysis.selection import Selection
from nanameyomi.exports.files import export
from nanameyomi.messages import Translator


def offer_downloads(
    selection: Selection, suffixes: Iterable[str], subject: str, text: Translator
) -> None:
    """Draw a download button for each file type. `subject` chooses the name of the file."""
    with st.container(horizontal=True, gap="xsmall", width="content"):
        for suffix in suffixes:
            st.download_button(
                text(f"download_{suffix[1:]}"),
                partial(export, suffix, selection, text.language),
                f"{text(f'file_{subject}')}-{date.today()}{suffix}",
                key=f"download-{subject}{suffix}",
                icon=":material/download:",
                on_click="ignore",
                disabled=not selection.is_selected.any(),
            )


def show_export(selection: Selection, text: Translator) -> None:
    """Draw the dialog that exports the articles of a branch."""
    st.markdown(text("export_note", n=int(selection.is_selected.sum())))
    offer_downloads(selection, (".xlsx", ".csv", ".json"), "articles", text)
