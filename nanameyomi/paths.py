"""Where the application's own files and its users' data are."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# Holds app.py, pages/ and samples/: inside the package in a wheel, above it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
IMPORT_ROOT = _PACKAGE.parent  # holds this package and its three siblings
UI = _PACKAGE / "ui"
SAMPLE_NEWS = SITE / "samples" / "news"
SAMPLE_ESSAYS = SITE / "samples" / "essays"

# A half-written file that has not grown for this long has lost its writer.
_ABANDONED_SECONDS = 30


def data_folder(name: str) -> Path:
    """Give a folder in `$NANAMEYOMI_HOME`, which is created for its owner alone if it is new."""
    home = os.environ.get("NANAMEYOMI_HOME") or platformdirs.user_data_dir("nanameyomi", False)
    folder = Path(home).expanduser().absolute() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(
    path: Path, verify: Callable[[IO[bytes]], None] = lambda file: None
) -> Iterator[IO[bytes]]:
    """Give a file that takes the path's place whole, or not at all.

    It is written without a name, so the system deletes it if this process is killed. Only then is
    it copied beside the path, where `verify` may read it back and raise. A file that is made there
    gets the folder's usual rights, which one from a temporary folder would not on Windows.
    """
    partial = path.with_name(f".{path.name}.partial")
    with tempfile.TemporaryFile(dir=path.parent) as unnamed:
        yield unnamed
        unnamed.seek(0)
        file = _create_when_free(partial)
        try:
            with file:
                shutil.copyfileobj(unnamed, file)
                file.flush()
                os.fsync(file.fileno())
                verify(file)
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise


def _create_when_free(partial: Path) -> IO[bytes]:
    """Wait for another writer of the same path, or take over from one that was killed."""
    while True:
        with suppress(FileExistsError):
            return partial.open("x+b")
        with suppress(FileNotFoundError):
            if abs(time.time() - partial.stat().st_mtime) > _ABANDONED_SECONDS:
                partial.unlink()
        time.sleep(0.1)
