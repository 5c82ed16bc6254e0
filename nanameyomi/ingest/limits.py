"""Limits what an import takes on. docs/files.md lists the limits, and a test checks it."""

from typing import IO

from nanameyomi.errors import UserError

MAX_FILE_MEGABYTES = 2000  # for the formats that are read into memory whole
MAX_UNPACKED_MEGABYTES = 10_000
MAX_LINE_LENGTH = 100_000_000  # for the formats that are streamed
# Prose packs to a quarter or so. Beyond the free megabytes, a far higher ratio is a bomb.
FREE_MEGABYTES, MAX_RATIO = 200, 100
MAX_MEMBERS = 200_000
MAX_NESTING = 4
MAX_SHEET_CELLS = 30_000_000  # its rows times its columns, of those that hold anything
MAX_ARTICLE_LENGTH = 5_000_000


class OverLimit(UserError):
    """A file is past a limit. This stops the import, where another error only skips the file."""


def check_size(name: str, n_bytes: int) -> None:
    if n_bytes > MAX_FILE_MEGABYTES * 10**6:
        raise OverLimit("file_too_large", file=name, megabytes=MAX_FILE_MEGABYTES)


def check_unpacked(name: str, n_bytes: int, n_packed: int) -> None:
    if n_bytes > MAX_UNPACKED_MEGABYTES * 10**6:
        raise OverLimit("file_too_large", file=name, megabytes=MAX_UNPACKED_MEGABYTES)
    check_ratio(name, n_bytes, n_packed)


def check_ratio(name: str, n_bytes: int, n_packed: int) -> None:
    if n_bytes > max(FREE_MEGABYTES * 10**6, MAX_RATIO * n_packed):
        raise OverLimit("packed_too_tightly", file=name, ratio=MAX_RATIO)


class Allowance:
    """Counts what one file on disk unpacks to, over all its archives, and enforces the limits."""

    def __init__(self, name: str, file: IO[bytes], *, is_of_any_size: bool = False) -> None:
        self._name, self._file = name, file
        self._check = check_ratio if is_of_any_size else check_unpacked
        self._n_bytes = self._n_members = self._n_packed = 0

    def spend(self, *, n_bytes: int = 0, n_members: int = 0) -> None:
        self._n_bytes += n_bytes
        self._n_members += n_members
        # The ratio goes by the bytes read so far, so a large bomb is refused as early as a small.
        self._n_packed = max(self._n_packed, self._file.tell())
        self._check(self._name, self._n_bytes, self._n_packed)
        if self._n_members > MAX_MEMBERS:
            raise OverLimit("too_many_members", file=self._name, limit=MAX_MEMBERS)
