"""A corpus's folder, which stays in one place from its first byte to its last.

Windows cannot move a folder while a file in it is open. So a corpus is made, published, put in the
bin and discarded by creating and deleting empty marker files, which no reader ever opens.
"""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from nanameyomi.errors import UserError
from nanameyomi.paths import data_folder
from nanameyomi.storage.leases import Lease, delete_all_unless_leased, delete_unless_leased

INDEX_FOLDER = re.compile("index-[0-9a-f]+")

# The folder holds no corpus: it is still being built, or its build failed, or the bin was emptied.
_DISCARDED = "discarded"
_DELETED_AT = "deleted-%Y%m%dT%H%M%SZ"
# A second copy of the name, by which a corpus is known when its database cannot be read.
_NAME_FILE = "name.txt"
_SCRATCH = "scratch"
_PATIENCE_SECONDS = 2


def all_folders() -> list[Path]:
    """List the folders of all corpora, including those in the bin."""
    return [folder for folder in _subfolders() if _holds_a_corpus(folder)]


@contextmanager
def new_folder(wanted_id: str = "") -> Iterator[Path]:
    """Give an empty folder, which becomes a corpus if the block ends without an error."""
    folder = free_path(wanted_id)
    try:
        with closing(Lease(folder)):
            folder.mkdir()
            discard(folder)
            yield folder
            (folder / _DISCARDED).unlink()
    finally:
        sweep()


def free_path(wanted_id: str) -> Path:
    """Give the place for a folder of this id or, if that is taken, of a new one."""
    corpora = data_folder("corpora")
    is_free = re.fullmatch("[0-9a-f]{8}", wanted_id) and not (corpora / wanted_id).exists()
    return corpora / (wanted_id if is_free else secrets.token_hex(4))


def deleted_at(folder: Path) -> datetime | None:
    """Tell when the corpus went into the bin, if it is there."""
    for marker in folder.glob("deleted-*Z"):
        return datetime.strptime(marker.name, _DELETED_AT).replace(tzinfo=UTC)
    return None


def set_deleted_at(folder: Path, moment: datetime | None) -> None:
    for marker in folder.glob("deleted-*Z"):
        marker.unlink()
    if moment:
        (folder / moment.astimezone(UTC).strftime(_DELETED_AT)).touch()


def discard(folder: Path) -> None:
    """Mark a folder as no corpus. `sweep` deletes it once nobody has it open."""
    (folder / _DISCARDED).touch()


def discarded_folders() -> list[Path]:
    return [folder for folder in _subfolders() if (folder / _DISCARDED).exists()]


def sweep() -> None:
    """Delete what is left of discarded corpora, as far as nobody is still reading it."""
    delete_all_unless_leased(discarded_folders(), _delete_discarded)


def index_folders(folder: Path) -> list[Path]:
    return [path for path in folder.glob("index-*") if INDEX_FOLDER.fullmatch(path.name)]


def spare_name(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        name = (folder / _NAME_FILE).read_text(encoding="utf-8")
        return name if name and "\0" not in name else None
    return None


def set_spare_name(folder: Path, name: str) -> None:
    (folder / _NAME_FILE).write_text(name, encoding="utf-8")


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """Give an empty temporary folder to the holder of the corpus's lock."""
    clear_scratch(folder)
    (folder / _SCRATCH).mkdir()
    try:
        yield folder / _SCRATCH
    finally:
        clear_scratch(folder)


def clear_scratch(folder: Path) -> None:
    if (folder / _SCRATCH).exists():
        delete_unless_leased(folder / _SCRATCH)


@contextmanager
def locked(key: str, name: str, on_wait: Callable[[], object] | None = None) -> Iterator[None]:
    """Hold the sole right to change what the key stands for. A corpus's key is its id.

    With `on_wait` it waits its turn for as long as that returns, and without it only a moment.
    The system releases the lock of a killed process.
    """
    lock = FileLock(data_folder("work") / f"{key}.lock", _PATIENCE_SECONDS, preserve_lock_file=True)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            if on_wait is None:
                raise UserError("corpus_busy", name=name) from None
            on_wait()
    try:
        yield
    finally:
        lock.release()


def _subfolders() -> list[Path]:
    return sorted(path for path in data_folder("corpora").iterdir() if path.is_dir())


def _holds_a_corpus(folder: Path) -> bool:
    # One listing, so that a folder that is being made or swept is not taken for a damaged corpus.
    with suppress(FileNotFoundError):
        names = {path.name for path in folder.iterdir()}
        has_data = any(name.endswith(".sqlite") or name == _NAME_FILE for name in names)
        return has_data and _DISCARDED not in names
    return False


def _delete_discarded(folder: Path) -> None:
    """Delete the marker last, so that a kill leaves no half of a corpus to be found."""
    if not (folder / _DISCARDED).exists():  # its build has finished in the meantime
        return
    is_clear = all([delete_unless_leased(index) for index in index_folders(folder)])  # noqa: C419
    for path in folder.iterdir():
        if path.is_file() and path.name != _DISCARDED:
            path.unlink()
    clear_scratch(folder)
    if is_clear:
        shutil.rmtree(folder)
