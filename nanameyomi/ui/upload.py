"""From dropped files to a build."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.corpus import backups, library
from nanameyomi.corpus.settings import Settings
from nanameyomi.ingest import ENCODINGS, Reading
from nanameyomi.jobs import builds
from nanameyomi.messages import Problem
from nanameyomi.ui.column_form import choose_reading, named_bytes
from nanameyomi.ui.escaping import problems_shown, show
from nanameyomi.ui.progress import follow
from nanameyomi.ui.text import Text
from nanameyomi.ui.tree_options import choose_settings


def aim_at(name: str | None) -> None:
    """Make a corpus the target of the next upload."""
    st.session_state.upload_target = name


def show_upload(listing: library.Listing, text: Text) -> None:
    entries = {entry.name: entry for entry in listing.entries}
    targets, aimed = [None, *entries], st.session_state.get("upload_target")
    st.subheader(text("extend_heading" if aimed in entries else "upload_heading"), anchor=False)
    # A new key is the only way to empty an uploader.
    turn = st.session_state.setdefault("upload_turn", 0)
    uploads = st.file_uploader(
        text("upload_label"), accept_multiple_files=True, key=f"files-{turn}"
    )
    if not uploads:
        if aimed in entries:
            with st.container(horizontal=True, vertical_alignment="center"):
                show(text("extending", name=aimed), "notice")
                st.button(text("cancel"), "stop-extending", on_click=aim_at, args=(None,))
        st.caption(text("upload_help"))
        return

    if len(uploads) == 1 and backups.is_backup(uploads[0].name):
        name = st.text_input(
            text("corpus_name"), _suggest_name(uploads[0].name), library.MAX_NAME_LENGTH
        )
        if st.button(text("open_backup"), type="primary"):
            _start(name, uploads, Reading(), {}, text, is_new=True)
        return

    preview_area = st.container()
    target_cell, name_cell, encoding_cell = st.columns([3, 3, 2])
    target = target_cell.selectbox(
        text("target"),
        targets,
        targets.index(aimed) if aimed in targets else 0,
        format_func=lambda name: text("new_corpus") if name is None else text("add_to", name=name),
    )
    name = name_cell.text_input(
        text("corpus_name"),
        target or _suggest_name(uploads[0].name),
        library.MAX_NAME_LENGTH,
        disabled=target is not None,
    )
    with encoding_cell:
        encoding = choose_encoding(text)
    with preview_area:
        reading = choose_reading(uploads, encoding, text)
    if reading is None:
        return

    current = entries[target].build.settings if target else Settings()
    changes = choose_settings(current, f"upload-{target}", text)
    is_routed = target is not None and current.updated(changes) == current
    if is_routed:
        st.caption(text("add_note"))
    if st.button(
        text("add" if is_routed else "build"), type="primary", icon=":material/account_tree:"
    ):
        _start(name, uploads, reading, changes, text, is_new=target is None)


def _start(
    name: str,
    uploads: Sequence[UploadedFile],
    reading: Reading,
    changes: dict[str, Any],
    text: Text,
    *,
    is_new: bool,
) -> None:
    with problems_shown(text):
        if is_new and library.clean_name(name) in _taken_names():
            raise Problem("name_taken", name=name)
        follow(builds.start_import(name, named_bytes(uploads), reading, changes))
        st.session_state.update(upload_turn=st.session_state.upload_turn + 1, upload_target=None)
        st.rerun()


def choose_encoding(text: Text) -> str | None:
    return st.selectbox(
        text("encoding"),
        [None, *ENCODINGS],
        format_func=lambda codec: text("automatic") if codec is None else ENCODINGS[codec],
    )


def _suggest_name(file_name: str) -> str:
    return library.unused_name(Path(file_name.removesuffix(".gz")).stem, _taken_names())


def _taken_names() -> set[str]:
    return {entry.name for entry in library.list_corpora().entries} | builds.names_being_built()
