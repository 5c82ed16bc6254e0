"""Keeps uploaded files on disk for as long as they are being read."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def saved_uploads(uploads: Iterable[tuple[str, bytes]]) -> Iterator[list[tuple[str, Path]]]:
    """Give each upload's name and path. Files are numbered, as a name must never be a path."""
    with tempfile.TemporaryDirectory() as folder:
        saved = []
        for number, (name, content) in enumerate(uploads):
            (path := Path(folder) / str(number)).write_bytes(content)
            saved.append((name, path))
        yield saved
