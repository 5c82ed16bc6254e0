"""The form that imports uploaded files into a new corpus or a stored one."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi import Corpus, Library
from nanameyomi.api.types import MAX_NAME_LENGTH, CatalogEntry, is_backup
from nanameyomi.build.jobs import builds
from nanameyomi.errors import UserError
from nanameyomi.ingest import ReadOptions
from nanameyomi.messages import Translator
from nanameyomi.settings import TreeSettings
from nanameyomi.ui.common.choices import choose, chosen, set_choice
from nanameyomi.ui.common.escaping import problems_shown, show
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.uploads import choose_encoding, named_bytes
from nanameyomi.ui.corpora.column_form import choose_read_options
from nanameyomi.ui.corpora.tree_options import choose_settings

_TARGET = "upload-target"
_NEW = ""  # the target that is a new corpus; any other is a corpus's id


def set_upload_target(corpus_id: str) -> None:
    """Make a corpus the target of the next upload."""
    set_choice(_TARGET, corpus_id)


def show_upload(library: Library, text: Translator) -> None:
    """Draw the uploader and, once it holds files, the form that starts their import."""
    corpora = {corpus.id: corpus for corpus in sorted(library.corpora(), key=attrgetter("name"))}
    target_id = chosen(_TARGET, _NEW)
    st.subheader(text("extend_heading" if target_id in corpora else "upload_heading"), anchor=False)
    # A new key is the only way to empty an uploader.
    turn = st.session_state.setdefault("upload_turn", 0)
    uploads = st.file_uploader(
        text("upload_label"), accept_multiple_files=True, key=f"files-{turn}"
    )
    if not uploads:
        if target_id in corpora:
            with st.container(horizontal=True, vertical_alignment="center"):
                show(text("extending", name=corpora[target_id].name), "notice")
                st.button(
                    text("cancel"), "stop-extending", on_click=set_upload_target, args=(_NEW,)
                )
        st.caption(text("upload_help"))
        return

    if len(uploads) == 1 and is_backup(uploads[0].name):
        name = st.text_input(text("corpus_name"), _suggest_name(uploads[0].name), MAX_NAME_LENGTH)
        if st.button(text("open_backup"), type="primary"):
            _start(name, uploads, ReadOptions(), {}, text)
        return
    if target_id not in (_NEW, *corpora):
        set_upload_target(_NEW)
        # This run draws no Add button, so a click that was meant for the lost corpus does nothing.
        show(text("target_gone"), "problem")
        st.button(text("dismiss"))
        return
    _show_form(uploads, corpora, f"upload-{turn}", text)


def _show_form(
    uploads: Sequence[UploadedFile], corpora: dict[str, Corpus], key: str, text: Translator
) -> None:
    """Ask for the target, the encoding, the columns and the tree's settings."""
    preview_area = st.container()
    target_cell, name_cell, encoding_cell = st.columns([3, 3, 2])
    labels = {id_: text("add_to", name=corpus.name) for id_, corpus in corpora.items()}
    labels = {_NEW: text("new_corpus")} | labels
    target = corpora.get(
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
        MAX_NAME_LENGTH,
        key=f"{key}-name-{target.name if target else uploads[0].file_id}",
        disabled=target is not None,
    )
    with encoding_cell:
        options = ReadOptions(
            choose_encoding(f"{key}-encoding", text),
            usual=target.remembered_options() if target else None,
        )
    with preview_area:
        if (chosen_options := choose_read_options(uploads, options, key, text)) is None:
            return

    was_cut = bool(options.usual and options.usual.by_paragraph)
    by_paragraph = st.checkbox(text("by_paragraph"), was_cut, key=f"{key}-paragraphs-{was_cut}")
    chosen_options = replace(chosen_options, by_paragraph=by_paragraph)
    current = target.entry.build.settings if target else TreeSettings()
    changes = choose_settings(current, f"{key}-{current}", text)
    # Only what the user changed, since another tab may rebuild the corpus in the meantime.
    changes = {field: value for field, value in changes.items() if value != vars(current)[field]}
    is_routed = target is not None and not changes
    if is_routed:
        st.caption(text("add_note"))
    if st.button(
        text("add" if is_routed else "build"), type="primary", icon=":material/account_tree:"
    ):
        _start(target.entry if target else name, uploads, chosen_options, changes, text)


def _start(
    target: str | CatalogEntry,
    uploads: Sequence[UploadedFile],
    options: ReadOptions,
    changes: dict[str, Any],
    text: Translator,
) -> None:
    """Start the import as a job. A target that is only a name asks for a new corpus."""
    with problems_shown(text):
        if (
            isinstance(target, str)
            and current_session().library.clean_name(target) in _taken_names()
        ):
            raise UserError("name_taken", name=target)
        follow(builds.start_import(target, named_bytes(uploads), options, changes))
        st.session_state.upload_turn += 1
        set_upload_target(_NEW)
        st.rerun()


def _suggest_name(file_name: str) -> str:
    stem = Path(file_name.removesuffix(".gz")).stem
    return current_session().library.unused_name(stem, builds.names_being_built())


def _taken_names() -> set[str]:
    return {*current_session().library.names()} | builds.names_being_built()
