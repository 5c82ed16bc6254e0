"""An uploader whose files are handed over once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from nanameyomi.ingest.uploads import saved_uploads
from nanameyomi.ui.common.uploads import named_bytes
from nanameyomi.ui.segment.state import SegmentPageState


@contextmanager
def take_uploads(
    state: SegmentPageState, label: str, key: str, *, many: bool = False
) -> Iterator[list[tuple[str, Path]]]:
    """Show an uploader, and give its files with their names. A restart empties it."""
    key = f"{key}-files-{state.n_restarts}"  # a new key is the only way to empty an uploader
    if many:
        uploads = st.file_uploader(label, accept_multiple_files=True, key=key)
    else:
        uploads = [*filter(None, [st.file_uploader(label, key=key)])]
    with saved_uploads(named_bytes(uploads)) as files:
        yield files
