"""Where the application's own files and its users' data are."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# Holds app.py, pages/ and samples/: inside the package in a wheel, above it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
SAMPLE_NEWS = SITE / "samples" / "news"
SAMPLE_ESSAYS = SITE / "samples" / "essays"


def data_folder(name: str) -> Path:
    """A folder in `$NANAMEYOMI_HOME`, created for its owner alone if it is new."""
    home = os.environ.get("NANAMEYOMI_HOME") or platformdirs.user_data_dir("nanameyomi", False)
    folder = Path(home).expanduser().absolute() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place whole, or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
