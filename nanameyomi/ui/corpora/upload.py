"""From dropped files to a build."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.build.jobs import builds
from nanameyomi.errors import UserError
from nanameyomi.ingest import ENCODINGS, ReadOptions
from nanameyomi.messages import Translator
from nanameyomi.settings import TreeSettings
from nanameyomi.storage import backups, catalog, database
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.ui.common.choices import choose, chosen, set_choice
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.corpora.column_form import choose_reading, named_bytes
from nanameyomi.ui.corpora.tree_options import choose_settings

_TARGET = "upload-target"
_NEW = ""  # the target that is a new corpus; any other is a corpus's id


def aim_at(corpus_id: str) -> None:
    """Make a corpus the target of the next upload."""
    set_choice(_TARGET, corpus_id)


def show_upload(listing: catalog.Listing, text: Translator) -> None:
    entries = {entry.id: entry for entry in sorted(listing.entries, key=lambda entry: entry.name)}
    aimed = chosen(_TARGET, _NEW)
    st.subheader(text("extend_heading" if aimed in entries else "upload_heading"), anchor=False)
    # A new key is the only way to empty an uploader.
    turn = st.session_state.setdefault("upload_turn", 0)
    uploads = st.file_uploader(
        text("upload_label"), accept_multiple_files=True, key=f"files-{turn}"
    )
    if not uploads:
        if aimed in entries:
            with st.container(horizontal=True, vertical_alignment="center"):
                show(text("extending", name=entries[aimed].name), "notice")
                st.button(text("cancel"), "stop-extending", on_click=aim_at, args=(_NEW,))
        st.caption(text("upload_help"))
        return

    if len(uploads) == 1 and backups.is_backup(uploads[0].name):
        name = st.text_input(
            text("corpus_name"), _suggest_name(uploads[0].name), catalog.MAX_NAME_LENGTH
        )
        if st.button(text("open_backup"), type="primary"):
            _start(name, uploads, ReadOptions(), {}, text)
        return
    if aimed not in (_NEW, *entries):
        aim_at(_NEW)  # and this run has no button, so a click that was meant for it does nothing
        show(text("target_gone"), "problem")
        st.button(text("dismiss"))
        return
    _show_form(uploads, entries, f"upload-{turn}", text)


def _show_form(
    uploads: Sequence[UploadedFile], entries: dict[str, CatalogEntry], key: str, text: Translator
) -> None:
    preview_area = st.container()
    target_cell, name_cell, encoding_cell = st.columns([3, 3, 2])
    labels = {id_: text("add_to", name=entry.name) for id_, entry in entries.items()}
    labels = {_NEW: text("new_corpus")} | labels
    target = entries.get(
        choose(
            target_cell.selectbox,
            text("target"),
            [*labels],
            _NEW,
            _TARGET,
            text,
            format_func=labels.get,
        )
    )
    name = name_cell.text_input(
        text("corpus_name"),
        target.name if target else _suggest_name(uploads[0].name),
        catalog.MAX_NAME_LENGTH,
        key=f"{key}-name-{target.name if target else uploads[0].file_id}",
        disabled=target is not None,
    )
    with encoding_cell:
        reading = ReadOptions(choose_encoding(f"{key}-encoding", text), usual=_remembered(target))
    with preview_area:
        if (settled := choose_reading(uploads, reading, key, text)) is None:
            return

    current = target.build.settings if target else TreeSettings()
    changes = choose_settings(current, f"{key}-{current}", text)
    # Only what the user changed, since another tab may rebuild the corpus in the meantime.
    changes = {field: value for field, value in changes.items() if value != vars(current)[field]}
    is_routed = target is not None and not changes
    if is_routed:
        st.caption(text("add_note"))
    if st.button(
        text("add" if is_routed else "build"), type="primary", icon=":material/account_tree:"
    ):
        _start(target or name, uploads, settled, changes, text)


def _remembered(target: CatalogEntry | None) -> ReadOptions | None:
    if target is None:
        return None
    with database.connect(target.folder) as stored:
        return stored.batches.remembered_options()


def _start(
    target: str | CatalogEntry,
    uploads: Sequence[UploadedFile],
    reading: ReadOptions,
    changes: dict[str, Any],
    text: Translator,
) -> None:
    """A name asks for a new corpus."""
    with problems_shown(text):
        if isinstance(target, str) and catalog.clean_name(target) in _taken_names():
            raise UserError("name_taken", name=target)
        follow(builds.start_import(target, named_bytes(uploads), reading, changes))
        st.session_state.upload_turn += 1
        aim_at(_NEW)
        st.rerun()


def choose_encoding(key: str, text: Translator) -> str | None:
    labels = {"": text("automatic"), **ENCODINGS}
    label = text("encoding")
    return choose(st.selectbox, label, [*labels], "", key, text, format_func=labels.get) or None


def _suggest_name(file_name: str) -> str:
    return catalog.unused_name(Path(file_name.removesuffix(".gz")).stem, _taken_names())


def _taken_names() -> set[str]:
    return {entry.name for entry in catalog.list_corpora()} | builds.names_being_built()
