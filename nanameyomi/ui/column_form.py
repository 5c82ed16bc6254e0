"""Shows the first rows of uploaded files, and lets the user say which column is which."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.ingest import Columns, Preview, Reading, Receipt, preview_files
from nanameyomi.ingest.dates import ORDERS
from nanameyomi.ingest.uploads import saved_uploads
from nanameyomi.messages import Problem
from nanameyomi.ui.escaping import show
from nanameyomi.ui.progress import report
from nanameyomi.ui.text import Text

_SHOWN_ROLES = ("title", "text", "date", "id")
# Layouts past these keep their guesses; a page of forms would help nobody.
_MAX_FORMS = 12


def choose_reading(
    uploads: Sequence[UploadedFile], encoding: str | None, text: Text
) -> Reading | None:
    """The roles for each layout of columns. None, with the reason shown, if they will not do."""
    previews = _preview(uploads, encoding, text)
    chosen = {
        preview.layout: _show_form(preview, text, is_alone=len(previews) == 1)
        for preview in previews[:_MAX_FORMS]
    }
    valid = {layout: columns for layout, columns in chosen.items() if columns}
    if valid != chosen or not any(any(own.values()) for own in valid.values()):
        return None
    days = (
        preview.unordered.get(valid.get(preview.layout, preview.guess)["date"] or "")
        for preview in previews
    )
    if not (example := next(filter(None, days), None)):
        return Reading(encoding, valid)
    show(text("date_order_help", value=example), "notice")
    order = st.selectbox(
        text("date_order"),
        [*ORDERS, ""],
        None,
        format_func=lambda order: text(f"date_order_{order}"),
        placeholder=text("date_order_choose"),
    )
    return None if order is None else Reading(encoding, valid, date_order=order or None)


def named_bytes(uploads: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    return [(upload.name, upload.getvalue()) for upload in uploads]


def _preview(uploads: Sequence[UploadedFile], encoding: str | None, text: Text) -> list[Preview]:
    """Read once for each choice of files and encoding. A problem is shown, and gives none."""
    choice = [upload.file_id for upload in uploads], encoding
    if st.session_state.get("preview", (None,))[0] != choice:
        with (
            st.spinner(text("reading"), show_time=True),
            saved_uploads(named_bytes(uploads)) as files,
        ):
            receipt = Receipt()
            try:
                previews = preview_files(files, encoding, receipt)
                st.session_state.preview = choice, previews, receipt.remarks()
            except Problem as problem:
                st.session_state.preview = choice, [], [problem.message]
    _, previews, messages = st.session_state.preview
    if messages:
        show(report(messages, text), "notice" if previews else "problem")
    return list(previews)


def _show_form(preview: Preview, text: Text, *, is_alone: bool) -> Columns | None:
    first, *others = preview.files
    caption = "preview_files" if others else "preview_file"
    show(text(caption, file=first, more=len(others), n=preview.n_rows), "note")
    key = f"{text.language}-{first}-{preview.layout}"
    is_optional = preview.is_aside or not is_alone
    if is_optional and not st.checkbox(text("take_these"), not preview.is_aside, f"take-{key}"):
        return dict.fromkeys(_SHOWN_ROLES)
    if preview.has_fixed_roles:
        _show_rows(preview, {role: preview.guess[role] for role in _SHOWN_ROLES}, text)
        return preview.guess
    options = [None, *preview.columns]
    chosen = {
        role: cell.selectbox(
            text(f"role_{role}"),
            options,
            options.index(preview.guess[role]),
            format_func=lambda column: text("no_column") if column is None else column,
            key=f"{role}-{key}",
        )
        for role, cell in zip(_SHOWN_ROLES, st.columns(len(_SHOWN_ROLES)), strict=True)
    }
    _show_rows(preview, chosen, text)
    if chosen["text"] == chosen["title"]:
        st.warning(text("same_column" if chosen["text"] else "choose_text_column"))
        return None
    if not chosen["text"]:
        st.info(text("headlines_only"))
    return chosen


def _show_rows(preview: Preview, chosen: Columns, text: Text) -> None:
    """The chosen columns first, under the names of their roles."""
    config = {
        column: st.column_config.TextColumn(
            text(f"role_{role}"), width="medium" if role in ("text", "title") else None
        )
        for role, column in chosen.items()
        if column
    }
    order = list(dict.fromkeys([*config, *preview.columns]))
    rows = pd.DataFrame(preview.first_rows, columns=order, dtype=object)
    st.dataframe(rows, hide_index=True, column_config=config)
