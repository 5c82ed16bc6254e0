"""Buttons that export a selection. A file is made only when it is asked for."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

import streamlit as st

from nanameyomi.analysis.selection import Selection
from nanameyomi.exports.files import export_chunks
from nanameyomi.messages import Translator
from nanameyomi.ui.server.streaming import StreamedFile

# A CSV file of more articles is streamed. Its button is then a link, which opens a tab briefly.
_MAX_ARTICLES_HELD = 5000
_ICON = ":material/download:"


def offer_downloads(
    make: Callable[[str], Iterable[bytes]],
    suffixes: Iterable[str],
    subject: str,
    text: Translator,
    *,
    n_articles: int,
) -> None:
    """Draw a download button for each suffix that `make` takes. `subject` names the file."""
    with st.container(horizontal=True, gap="xsmall", width="content"):
        for suffix in suffixes:
            label, key = text(f"download_{suffix[1:]}"), f"download-{subject}{suffix}"
            name = f"{text(f'file_{subject}')}-{date.today()}{suffix}"
            if suffix == ".csv" and n_articles > _MAX_ARTICLES_HELD:
                # The session holds the file, whose address so stays the same from run to run.
                chunks = partial(make, suffix)
                file = st.session_state.setdefault(f"{key}-file", StreamedFile(name, chunks))
                file.name, file.make = name, chunks
                st.link_button(label, file.address, key=key, icon=_ICON)
            else:
                st.download_button(
                    label,
                    partial(_whole, make, suffix),
                    name,
                    key=key,
                    icon=_ICON,
                    on_click="ignore",
                    disabled=not n_articles,
                    type="primary" if suffix == ".docx" else "secondary",
                )


def _whole(make: Callable[[str], Iterable[bytes]], suffix: str) -> bytes:
    return b"".join(make(suffix))


def show_export(selection: Selection, text: Translator) -> None:
    """Draw the dialog that exports the articles of a branch."""
    n_articles = int(selection.is_selected.sum())
    st.markdown(text("export_note", n=n_articles))
    make = partial(export_chunks, selection=selection, language=text.language)
    offer_downloads(make, (".xlsx", ".csv", ".json"), "articles", text, n_articles=n_articles)
