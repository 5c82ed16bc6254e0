"""A corpus as one file: a zip of its databases and its current index.

What goes into a backup is verified first, and so is what comes out of one.
"""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from nanameyomi.errors import DamagedFileError, UserError, explained
from nanameyomi.ingest.files import check_members
from nanameyomi.ingest.limits import Allowance
from nanameyomi.paths import replacing
from nanameyomi.storage import (
    catalog,
    database,
    folders,
    index,
    integrity,
    marks,
    sqlite_files,
)
from nanameyomi.storage.catalog import (
    CatalogEntry,
    DamagedIndexError,
    StoredCorpus,
    UnreadableCorpus,
)
from nanameyomi.storage.database import FORMAT_VERSION
from nanameyomi.storage.writing import writing

SUFFIX = ".nanameyomi"

_LABEL = "nanameyomi.json"
_DATABASES = (database.FILE_NAME, marks.FILE_NAME)
# Only names of these shapes are ever made into paths.
_MEMBER = re.compile(rf"(corpus|marks)\.sqlite|{folders.INDEX_FOLDER.pattern}/[a-z_.]+\.(npy|json)")
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError)


def is_backup(file_name: str) -> bool:
    return file_name.lower().endswith(SUFFIX)


def save(corpus: StoredCorpus, path: Path) -> None:
    """Write a backup, and read it back from the disk before it replaces any file of that name."""
    with explained(), replacing(path, verify=lambda file: verify(path.name, file)) as file:
        write(corpus, file)


def write(corpus: StoredCorpus, file: IO[bytes]) -> None:
    """Verify every byte of a corpus, and then pack it into an open file."""
    with (
        writing(corpus, thorough=True) as entry,
        folders.scratch(entry.folder) as scratch,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        try:
            index.verify(entry.folder, entry.build, thorough=True)
        except (OSError, ValueError) as error:
            raise DamagedIndexError(entry) from error
        archive.writestr(_LABEL, json.dumps({"format": FORMAT_VERSION, "id": entry.id}))
        for name in _DATABASES:
            sqlite_files.copy(entry.folder / name, scratch / name)
            archive.write(scratch / name, name)
        for folder in sorted({*entry.build.folders.names()}):
            for path in sorted(entry.folder.glob(f"{folder}/*")):
                archive.write(path, f"{folder}/{path.name}")


def verify(file_name: str, file: IO[bytes]) -> None:
    """Raise unless every member unpacks to the bytes that were packed."""
    with _reading(file_name), zipfile.ZipFile(file) as archive:
        if member := archive.testzip():
            raise ValueError(f"{member} has changed")


def read(
    name: str,
    file_name: str,
    path: Path,
    before_publishing: Callable[[CatalogEntry], None] = lambda entry: None,
) -> CatalogEntry:
    """Make a new corpus of a backup. Links to the original open it while that is away."""
    with catalog.claiming(name), _reading(file_name), path.open("rb") as file:
        catalog.check_free(name)
        with zipfile.ZipFile(file) as archive:
            original_id = _read_label(file_name, file, archive)
            with folders.new_folder(original_id) as folder:
                _unpack(archive, folder)
                before_publishing(_adopt(folder, name, original_id))
                integrity.record_as_sound(folder)
    return catalog.get(name)


@contextmanager
def _reading(file_name: str) -> Iterator[None]:
    try:
        yield
    except DamagedFileError as error:
        reason = error.message.details["reason"]
        raise UserError("damaged_backup", file=file_name, reason=reason) from error
    except _BAD_ARCHIVE as error:
        raise UserError("damaged_backup", file=file_name, reason=str(error)) from error


def _read_label(file_name: str, file: IO[bytes], archive: zipfile.ZipFile) -> str:
    # Whatever corpus could be backed up must come back.
    check_members(file_name, archive.infolist(), Allowance(file_name, file, is_of_any_size=True))
    label = json.loads(archive.read(_LABEL))
    if label["format"] > FORMAT_VERSION:
        raise UserError("newer_format", name=file_name, found=label["format"], known=FORMAT_VERSION)
    return str(label["id"])


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    for member in {*_DATABASES, *filter(_MEMBER.fullmatch, archive.namelist())}:
        (folder / member).parent.mkdir(exist_ok=True)
        with archive.open(member) as packed, (folder / member).open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)


def _adopt(folder: Path, name: str, original_id: str) -> CatalogEntry:
    """Verify and migrate what was unpacked. A damaged index is left to be rebuilt on opening."""
    if isinstance(entry := catalog.read_entry(folder), UnreadableCorpus):
        raise entry.problem.__cause__ or entry.problem
    integrity.verify(folder, thorough=True)
    with database.connect(folder) as stored:
        with suppress(OSError, ValueError):
            entry = replace(entry, build=index.restamp(folder, entry.build))
        stored.set_build(entry.build)
        stored.set("earlier_ids", sorted({*entry.earlier_ids, original_id} - {entry.id}))
    catalog.set_name(folder, name)
    database.open_to_readers(folder)
    return entry
