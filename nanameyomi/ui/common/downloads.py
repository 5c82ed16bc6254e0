"""Buttons that export a selection. A file is made only when it is asked for."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

import streamlit as st

from nanameyomi.analysis.selection import Selection
from nanameyomi.exports.files import export
from nanameyomi.messages import Translator


def offer_downloads(
    make: Callable[[str], bytes],
    suffixes: Iterable[str],
    subject: str,
    text: Translator,
    *,
    is_disabled: bool,
) -> None:
    """Draw a download button for each suffix that `make` takes. `subject` names the file."""
    with st.container(horizontal=True, gap="xsmall", width="content"):
        for suffix in suffixes:
            st.download_button(
                text(f"download_{suffix[1:]}"),
                partial(make, suffix),
                f"{text(f'file_{subject}')}-{date.today()}{suffix}",
                key=f"download-{subject}{suffix}",
                icon=":material/download:",
                on_click="ignore",
                disabled=is_disabled,
                type="primary" if suffix == ".docx" else "secondary",
            )


def show_export(selection: Selection, text: Translator) -> None:
    """Draw the dialog that exports the articles of a branch."""
    st.markdown(text("export_note", n=int(selection.is_selected.sum())))
    make = partial(export, selection=selection, language=text.language)
    is_empty = not selection.is_selected.any()
    offer_downloads(make, (".xlsx", ".csv", ".json"), "articles", text, is_disabled=is_empty)
