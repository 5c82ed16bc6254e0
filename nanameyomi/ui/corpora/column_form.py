"""Shows the first rows of uploaded files, and lets the user say which column is which."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.errors import UserError
from nanameyomi.ingest import Columns, Preview, ReadOptions, Receipt, preview_files
from nanameyomi.ingest.dates import ORDERS
from nanameyomi.ingest.uploads import saved_uploads
from nanameyomi.messages import Translator
from nanameyomi.ui.common.choices import choose
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.common.progress import report
from nanameyomi.ui.common.uploads import named_bytes

_SHOWN_ROLES = ("title", "text", "date", "id")
# Layouts past these keep their guesses; a page of forms would help nobody.
_MAX_FORMS = 12


def choose_read_options(
    uploads: Sequence[UploadedFile], options: ReadOptions, key: str, text: Translator
) -> ReadOptions | None:
    """Let the user give the columns their roles, for each layout of columns in the files.

    The form starts from `options`, which hold the chosen encoding and what the target remembers. If
    the choices will not do, the reason is shown and the result is None.
    """
    previews = _preview(uploads, options, text)
    chosen = {
        preview.layout: _show_form(preview, key, text, is_alone=len(previews) == 1)
        for preview in previews[:_MAX_FORMS]
    }
    valid = {layout: columns for layout, columns in chosen.items() if columns}
    if valid != chosen or not any(any(columns.values()) for columns in valid.values()):
        return None
    days = (
        preview.unordered.get(valid.get(preview.layout, preview.guess)["date"] or "")
        for preview in previews
    )
    if not (example := next(filter(None, days), None)):
        return ReadOptions(options.encoding, valid)
    usual = options.usual.date_order if options.usual else None
    show(text("date_order_usual" if usual else "date_order_help", value=example), "notice")
    order = choose(
        st.selectbox,
        text("date_order"),
        [*ORDERS, ""],
        usual,
        f"{key}-date-order",
        text,
        index=None,
        format_func=lambda order: text(f"date_order_{order}"),
        placeholder=text("date_order_choose"),
    )
    return None if order is None else ReadOptions(options.encoding, valid, date_order=order)


def _preview(
    uploads: Sequence[UploadedFile], options: ReadOptions, text: Translator
) -> list[Preview]:
    """Read the first rows, once for each choice of files and options, and show any error."""
    choice = [upload.file_id for upload in uploads], options
    if st.session_state.get("preview", (None,))[0] != choice:
        with (
            st.spinner(text("reading"), show_time=True),
            saved_uploads(named_bytes(uploads)) as files,
        ):
            receipt = Receipt()
            try:
                previews = preview_files(files, options, receipt)
                st.session_state.preview = choice, previews, receipt.remarks()
            except UserError as error:
                st.session_state.preview = choice, [], [error.message]
    _, previews, messages = st.session_state.preview
    if messages:
        show(report(messages, text), "notice" if previews else "problem")
    return list(previews)


def _show_form(preview: Preview, key: str, text: Translator, *, is_alone: bool) -> Columns | None:
    """Draw the form for one layout, and return its columns' roles, or None if they clash."""
    first, *others = preview.files
    caption = "preview_files" if others else "preview_file"
    show(text(caption, file=first, more=len(others), n=preview.n_rows), "note")
    key = f"{key}-{first}-{preview.layout}"
    is_optional = preview.is_aside or not is_alone
    if is_optional and not st.checkbox(text("take_these"), not preview.is_aside, f"take-{key}"):
        return dict.fromkeys(_SHOWN_ROLES)
    if preview.has_fixed_roles:
        _show_rows(preview, {role: preview.guess[role] for role in _SHOWN_ROLES}, text)
        return preview.guess
    chosen = {
        role: choose(
            cell.selectbox,
            text(f"role_{role}"),
            ["", *preview.columns],
            preview.guess[role] or "",
            f"{key}-{role}",
            text,
            format_func=lambda column: column or text("no_column"),
        )
        or None
        for role, cell in zip(_SHOWN_ROLES, st.columns(len(_SHOWN_ROLES)), strict=True)
    }
    _show_rows(preview, chosen, text)
    if chosen["text"] == chosen["title"]:
        st.warning(text("same_column" if chosen["text"] else "choose_text_column"))
        return None
    if not chosen["text"]:
        st.info(text("headlines_only"))
    return chosen


def _show_rows(preview: Preview, chosen: Columns, text: Translator) -> None:
    """Show the first rows, with the chosen columns first and named after their roles."""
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
