"""From dropped files, through a preview of their columns, to a build."""

import tempfile
import unicodedata
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.corpus import jobs, library
from nanameyomi.corpus.settings import Settings
from nanameyomi.ingest import ENCODINGS, Columns, Preview, Reading, preview_files
from nanameyomi.messages import Problem
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.progress import follow
from nanameyomi.ui.text import Text
from nanameyomi.ui.tree_options import choose_settings

_SHOWN_ROLES = ("title", "text", "date", "id")
# Layouts past these keep their guesses; a page of forms would help nobody.
_MAX_FORMS = 5


def show_upload(listing: library.Listing, text: Text) -> None:
    st.subheader(text("upload_heading"), anchor=False)
    # A new key is the only way to empty an uploader.
    turn = st.session_state.setdefault("upload_turn", 0)
    uploads = st.file_uploader(
        text("upload_label"), accept_multiple_files=True, key=f"files-{turn}"
    )
    if not uploads:
        st.caption(text("upload_help"))
        return

    preview_area = st.container()
    left, right = st.columns([3, 1])
    suggested = _suggest_name(uploads[0].name, listing)
    name = left.text_input(
        text("corpus_name"), suggested, library.MAX_NAME_LENGTH, key=f"name-{turn}-{suggested}"
    )
    encoding = right.selectbox(
        text("encoding"),
        [None, *ENCODINGS],
        format_func=lambda codec: text("automatic") if codec is None else ENCODINGS[codec],
        key=f"encoding-{turn}",
    )
    with preview_area:
        previews = _preview(uploads, encoding, text)
        columns = {
            preview.layout: _choose_columns(preview, f"{turn}-{preview.layout}", text)
            for preview in previews[:_MAX_FORMS]
        }
    if not previews:
        return

    existing = next((entry for entry in listing.entries if entry.name == name.strip()), None)
    if existing:
        st.info(text("extends", n=existing.build.n_articles))
    current = existing.build.settings if existing else Settings()
    changes = choose_settings(current, f"new-{existing and existing.id}", text)
    is_ready = all(chosen["text"] or chosen["title"] for chosen in columns.values())
    if st.button(
        text("build"), type="primary", disabled=not is_ready, icon=":material/account_tree:"
    ):
        with problems_shown(text):
            follow(
                jobs.start_import(name, _named_bytes(uploads), Reading(encoding, columns), changes)
            )
            st.session_state.upload_turn += 1
            del st.session_state["preview"]
            st.rerun()


def _preview(uploads: Sequence[UploadedFile], encoding: str | None, text: Text) -> list[Preview]:
    """Read once for each choice of files and encoding. A problem is shown, and gives none."""
    choice = [upload.file_id for upload in uploads], encoding
    if st.session_state.get("preview", (None,))[0] != choice:
        with st.spinner(text("reading")), tempfile.TemporaryDirectory() as folder:
            try:
                files = jobs.save_uploads(_named_bytes(uploads), Path(folder))
                st.session_state.preview = choice, preview_files(files, encoding), None
            except Problem as problem:
                st.session_state.preview = choice, [], problem.message
    _, previews, message = st.session_state.preview
    if message:
        show(message.text(text.language), "problem")
    return list(previews)


def _choose_columns(preview: Preview, key: str, text: Text) -> Columns:
    caption = "preview_file" if len(preview.files) == 1 else "preview_files"
    show(
        text(caption, file=preview.files[0], more=len(preview.files) - 1, n=preview.n_rows), "note"
    )
    chosen = dict(preview.guess)
    options = [None, *preview.columns]
    for role, cell in zip(_SHOWN_ROLES, st.columns(len(_SHOWN_ROLES)), strict=True):
        chosen[role] = cell.selectbox(
            text(f"role_{role}"),
            options,
            options.index(preview.guess[role]),
            format_func=lambda column: text("no_column") if column is None else column,
            key=f"{role}-{key}",
        )
    if not chosen["text"]:
        st.warning(text("choose_text_column"))
    rows = pd.DataFrame(preview.first_rows, dtype=object)
    headings = {column: text(f"role_{role}") for role in _SHOWN_ROLES if (column := chosen[role])}
    st.dataframe(
        rows[[*headings, *(column for column in preview.columns if column not in headings)]],
        hide_index=True,
        column_config={
            column: st.column_config.TextColumn(
                heading, width="medium" if column in (chosen["text"], chosen["title"]) else None
            )
            for column, heading in headings.items()
        },
    )
    return chosen


def _named_bytes(uploads: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    return [(upload.name, upload.getvalue()) for upload in uploads]


def _suggest_name(file_name: str, listing: library.Listing) -> str:
    """A free name, so that adding to a corpus is always something that the user asked for."""
    stem = Path(file_name.removesuffix(".gz")).stem[: library.MAX_NAME_LENGTH - 10]
    stem = unicodedata.normalize("NFC", stem).strip()
    taken = {entry.name for entry in listing.entries} | {
        job.request.name for job in jobs.list_jobs() if job.status().state == "running"
    }
    names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)
