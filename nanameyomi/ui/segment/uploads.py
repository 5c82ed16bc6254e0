"""An uploader whose files are handed over once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from nanameyomi.ingest.uploads import saved_uploads
from nanameyomi.ui.common.uploads import named_bytes
from nanameyomi.ui.segment.bench import Bench


@contextmanager
def take_uploads(
    bench: Bench, label: str, key: str, *, many: bool = False
) -> Iterator[list[tuple[str, Path]]]:
    """The files by name. The uploader is emptied when the bench restarts the page."""
    key = f"{key}-files-{bench.n_restarts}"  # a new key is the only way to empty an uploader
    if many:
        uploads = st.file_uploader(label, accept_multiple_files=True, key=key)
    else:
        uploads = [*filter(None, [st.file_uploader(label, key=key)])]
    with saved_uploads(named_bytes(uploads)) as files:
        yield files
