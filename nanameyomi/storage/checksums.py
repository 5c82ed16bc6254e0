"""Tells a folder of derived files that has been damaged since it was written."""

import json
import os
import sys
import zlib
from pathlib import Path

FILE_NAME = "checksums.json"


def seal(folder: Path) -> None:
    """Record the folder's files, and have them on disk before anything points to them."""
    files = [path for path in folder.iterdir() if path.name != FILE_NAME]
    stamps = {path.name: [stamp(path), of(path)] for path in files}
    (folder / FILE_NAME).write_text(json.dumps(stamps), encoding="ascii")
    for path in [*files, folder / FILE_NAME]:
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def verify(folder: Path, *, thorough: bool = False) -> None:
    """Raise OSError or ValueError for a changed file. Only touched ones are read by default."""
    for name, (recorded, checksum) in json.loads((folder / FILE_NAME).read_bytes()).items():
        path = folder / Path(name).name
        if (thorough or stamp(path) != recorded) and of(path) != checksum:
            raise ValueError(f"{path} has changed.")


def stamp(path: Path) -> list[int]:
    """Give a file's size and time, which change whenever a program writes to it."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def of(path: Path, n_bytes: int = sys.maxsize) -> int:
    """Sum a file, or only so many of its first bytes."""
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(min(2**20, n_bytes)):
            checksum, n_bytes = zlib.crc32(chunk, checksum), n_bytes - len(chunk)
    return checksum
