"""A corpus as one file: a zip of its databases and its current index."""

import json
import re
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO

from nanameyomi.corpus import checksums, database, library, marks
from nanameyomi.corpus.database import FORMAT_VERSION, INDEX_FOLDER
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.library import Entry
from nanameyomi.ingest.files import check_members
from nanameyomi.ingest.limits import Allowance
from nanameyomi.messages import Problem

SUFFIX = ".nanameyomi"

_LABEL = "nanameyomi.json"
_DATABASES = (database.FILE_NAME, marks.FILE_NAME)
# Only names of these shapes are ever made into paths.
_MEMBER = re.compile(rf"(corpus|marks)\.sqlite|{INDEX_FOLDER.pattern}/[a-z_.]+\.(npy|json)")


def is_backup(file_name: str) -> bool:
    return file_name.lower().endswith(SUFFIX)


def write(name: str, file: IO[bytes]) -> None:
    with (
        explained(),
        library.reserve(name) as scratch,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        entry = library.get(name)
        marks.load(entry.folder, entry.build.n_rows)  # raises if damaged, to spare a good backup
        archive.writestr(_LABEL, json.dumps({"format": FORMAT_VERSION, "id": entry.id}))
        scratch.mkdir()
        for own in _DATABASES:
            database.copy(entry.folder / own, scratch / own)
            archive.write(scratch / own, own)
        for folder in sorted({*entry.build.folders.names()}):
            for path in sorted(entry.folder.glob(f"{folder}/*")):
                archive.write(path, f"{folder}/{path.name}")


def read(name: str, file_name: str, path: Path) -> Entry:
    """Makes it a new corpus. It keeps its id if that is free, so that its links still work."""
    with explained(), library.reserve(name) as scratch:
        library.check_free(name)
        with path.open("rb") as file:
            try:
                corpus_id = _unpack(file_name, file, scratch)
                _check(scratch)
            except (
                zipfile.BadZipFile,
                zlib.error,
                EOFError,
                sqlite3.DatabaseError,
                KeyError,
                TypeError,
                ValueError,
            ) as error:
                raise Problem("damaged_backup", file=file_name, reason=str(error)) from error
        with database.connect(scratch) as stored:
            stored.set_name(library.clean_name(name))
        library.publish(scratch, corpus_id)
    return library.get(name)


def _unpack(file_name: str, file: IO[bytes], folder: Path) -> str:
    with zipfile.ZipFile(file) as archive:
        # Whatever corpus could be backed up must come back.
        allowance = Allowance(file_name, file, is_of_any_size=True)
        check_members(file_name, archive.infolist(), allowance)
        label = json.loads(archive.read(_LABEL))
        if label["format"] > FORMAT_VERSION:
            raise Problem(
                "newer_format", name=file_name, found=label["format"], known=FORMAT_VERSION
            )
        for member in filter(_MEMBER.fullmatch, archive.namelist()):
            (folder / member).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, (folder / member).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    return str(label["id"])


def _check(folder: Path) -> None:
    """The articles must be sound. An index that is not will be built again when it is opened."""
    with database.connect(folder) as stored:
        build = stored.build()
        if stored.n_rows() != build.n_rows or stored.format_version() > FORMAT_VERSION:
            raise ValueError("its parts disagree")
    for name in {*build.folders.names()}:
        with suppress(OSError, ValueError):
            checksums.verify(folder / name)
            checksums.seal(folder / name)  # with the new times, or each opening would read it all
