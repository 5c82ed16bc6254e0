"""What the pages that take uploaded files have in common."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nanameyomi.ingest import ENCODINGS
from nanameyomi.messages import Translator
from nanameyomi.ui.common.choices import choose


def named_bytes(uploads: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    """Give each uploaded file's name and contents."""
    return [(upload.name, upload.getvalue()) for upload in uploads]


def choose_encoding(key: str, text: Translator) -> str | None:
    """Draw the choice of a text encoding. None means that it is to be detected."""
    labels = {"": text("automatic"), **ENCODINGS}
    label = text("encoding")
    return choose(st.selectbox, label, [*labels], "", key, text, format_func=labels.get) or None
