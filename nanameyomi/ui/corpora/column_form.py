"""Shows the first rows of uploaded files, and lets the user say which column is which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.errors import UserError
from nanameyomi.ingest import (
    USES,
    Columns,
    Preview,
    ReadOptions,
    Receipt,
    find_field,
    preview_files,
)
from nanameyomi.ingest.dates import ORDERS
from nanameyomi.ingest.splitting import BLANK_LINE, EACH_LINE, name_of_mark
from nanameyomi.ingest.uploads import saved_uploads
from nanameyomi.messages import Translator
from nanameyomi.ui.common.choices import choose, chosen
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.common.progress import report
from nanameyomi.ui.common.uploads import named_bytes

_SHOWN_ROLES = ("title", "text", "date", "id")
# Layouts past these keep their guesses; a page of forms would help nobody.
_MAX_FORMS = 12
_MAX_MARKS = 8
_AUTOMATIC = "<automatic>"
_HEADER_CHOICES = {"guessed": None, "names": True, "article": False}


def choose_read_options(
    uploads: Sequence[UploadedFile], options: ReadOptions, key: str, text: Translator
) -> ReadOptions | None:
    """Let the user give the columns their roles, for each layout of columns in the files.

    The form starts from `options`, which hold the chosen encoding and what the target remembers. If
    the choices will not do, the reason is shown and the result is None.
    """
    # The files are read with these two choices, so they are looked up before they are drawn.
    files_key = f"{key}-{[upload.file_id for upload in uploads]}"
    split_at = chosen(f"{files_key}-split", _AUTOMATIC)
    options = replace(
        options,
        split_at=None if split_at == _AUTOMATIC else split_at,
        has_header=_HEADER_CHOICES[chosen(f"{files_key}-header", "guessed")],
    )
    previews = _preview(uploads, options, text)
    _show_cutting(previews, options, files_key, text)
    options, usual_options = replace(options, usual=None), options.usual
    by_layout = {
        preview.layout: _show_form(preview, key, text, is_alone=len(previews) == 1)
        for preview in previews[:_MAX_FORMS]
    }
    valid = {layout: columns for layout, columns in by_layout.items() if columns}
    if valid != by_layout or not any(any(columns.values()) for columns in valid.values()):
        return None
    days = (
        preview.unordered.get(valid.get(preview.layout, preview.guess)["date"] or "")
        for preview in previews
    )
    if not (example := next(filter(None, days), None)):
        return replace(options, columns=valid)
    usual = usual_options.date_order if usual_options else None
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
    return None if order is None else replace(options, columns=valid, date_order=order)


def _show_cutting(
    previews: list[Preview], options: ReadOptions, key: str, text: Translator
) -> None:
    """Let the user say where a document's articles part, and whether a table has a header."""
    splits = [choices for preview in previews for choices in preview.split_choices]
    headers = {preview.has_header for preview in previews} - {None}
    # A choice that has left nothing to read must stay on the page, to be taken back.
    has_splits = bool(splits) or options.split_at is not None
    if not (has_splits or headers or options.has_header is not None):
        return
    cells = iter(st.columns(2))
    if has_splits:
        counts = Counter[str]()
        for choices in splits:
            counts.update(choices)
        labels = {_AUTOMATIC: text("split_automatic"), "": text("split_never")}
        for mark, count in [*counts.most_common(_MAX_MARKS), (BLANK_LINE, 0), (EACH_LINE, 0)]:
            key_of_label = "split_mark" if count else "split_uncounted"
            labels.setdefault(mark, text(key_of_label, mark=name_of_mark(mark), n=count))
        if options.split_at:
            labels.setdefault(options.split_at, options.split_at)
        choose(
            next(cells).selectbox,
            text("split_at"),
            [*labels],
            _AUTOMATIC,
            f"{key}-split",
            text,
            format_func=lambda mark: labels.get(mark, mark),
            accept_new_options=True,
            help=text("split_help"),
        )
    if headers or options.has_header is not None:
        choose(
            next(cells).selectbox,
            text("first_row"),
            [*_HEADER_CHOICES],
            "guessed",
            f"{key}-header",
            text,
            format_func=lambda choice: text(f"first_row_{choice}"),
        )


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
    roles = {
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
    _show_rows(preview, roles, text)
    if roles["text"] == roles["title"]:
        st.warning(text("same_column" if roles["text"] else "choose_text_column"))
        return None
    if not roles["text"]:
        st.info(text("headlines_only"))
    return roles | _choose_uses(preview, roles, key, text)


def _choose_uses(preview: Preview, roles: Columns, key: str, text: Translator) -> Columns:
    """Ask which of the other columns are the source and the translation, unless their names say."""
    if not (free := [column for column in preview.columns if column not in roles.values()]):
        return {}
    uses: Columns = {}
    with st.expander(text("other_columns_heading")):
        for use, cell in zip(USES, st.columns(len(USES)), strict=True):
            named = find_field(use, free)
            column = choose(
                cell.selectbox,
                text(f"role_{use}"),
                free if named else ["", *free],
                earlier if (earlier := preview.guess.get(use)) in free else named or "",
                f"{key}-{use}",
                text,
                format_func=lambda column: column or text("no_column"),
            )
            uses |= {use: column} if column and column != named else {}
    return uses


def _show_rows(preview: Preview, roles: Columns, text: Translator) -> None:
    """Show the first rows, with the chosen columns first and named after their roles."""
    config = {
        column: st.column_config.TextColumn(
            text(f"role_{role}"), width="medium" if role in ("text", "title") else None
        )
        for role, column in roles.items()
        if column
    }
    order = list(dict.fromkeys([*config, *preview.columns]))
    rows = pd.DataFrame(preview.first_rows, columns=order, dtype=object)
    st.dataframe(rows, hide_index=True, column_config=config)
