"""Opens files, folders and archives, and turns bytes into text."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import charset_normalizer

from nanameyomi.ingest.receipt import Receipt
from nanameyomi.messages import Problem

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS",
    "euc_jp": "EUC-JP",
    "iso2022_jp": "ISO-2022-JP",
    "cp1252": "Windows-1252",
}
SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".txt", ".text", ".md", ""}
MAX_MEGABYTES = 2000

_ZIP_ENCRYPTED, _ZIP_UTF8_NAMES = 0x1, 0x800


@dataclass(frozen=True)
class Source:
    """A file, or a member of a folder or archive. Its name is a label and never a path."""

    name: str
    open: Callable[[], IO[bytes]]
    is_member: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def read(self, encoding: str | None) -> str:
        with _explained(self.name), self.open() as file:
            stream = gzip.GzipFile(fileobj=file) if self.name.lower().endswith(".gz") else file
            data = bytearray()
            while chunk := stream.read(2**24):
                data += chunk
                _check_size(self.name, len(data))
        text = decode(bytes(data), encoding)
        if text is None and encoding:
            raise Problem("wrong_encoding", file=self.name, encoding=encoding)
        if text is None or text.count("\0") > 1 + len(text) // 50:
            raise Problem("not_text", file=self.name)
        return text


def decode(data: bytes, encoding: str | None = None) -> str | None:
    # Articles are full of symbols that count as mess; the high threshold takes the least messy.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=[encoding] if encoding else list(ENCODINGS),
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def read_file(name: str, path: Path) -> str:
    """The text of one file of any name, which may be gzipped."""
    return Source(_printable(name), partial(io.FileIO, path)).read(None)


def find_sources(files: Iterable[tuple[str, Path]], receipt: Receipt) -> Iterator[Source]:
    """The readable files among named paths, in order. Read each before asking for the next."""
    for name, path in files:
        for source in _unpack(name, path, is_member=False):
            if source.suffix in SUFFIXES:
                yield source
            elif source.is_member:
                receipt.note("unsupported_file", file=source.name)
            else:
                raise Problem("unsupported_file", file=source.name)


def _unpack(name: str, path: Path, *, is_member: bool) -> Iterator[Source]:
    with _explained(name):
        if path.is_dir():
            for member in sorted(path.rglob("*")):
                member_name = member.relative_to(path).as_posix()
                if member.is_file() and not _is_hidden(member_name):
                    yield from _unpack(member_name, member, is_member=True)
        elif name.lower().endswith(".zip"):
            yield from _unzip(name, path)
        else:
            _check_size(name, path.stat().st_size)
            yield Source(_printable(name), partial(io.FileIO, path), is_member)


def _unzip(name: str, path: Path) -> Iterator[Source]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if any(member.flag_bits & _ZIP_ENCRYPTED for member in members):
            raise Problem("encrypted_archive", file=name)
        _check_size(name, sum(member.file_size for member in members))
        # Windows and macOS write names in their own encodings, which zipfile reads as CP437.
        unmarked = [member.filename for member in members if not member.flag_bits & _ZIP_UTF8_NAMES]
        decoded = decode("\n".join(unmarked).encode("cp437")) or ""
        names = dict(zip(unmarked, decoded.split("\n"), strict=False))
        for member in members:
            member_name = names.get(member.filename) or member.filename
            if not _is_hidden(member_name):
                yield Source(member_name, partial(archive.open, member), is_member=True)


def _is_hidden(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db") for part in parts)


def _printable(name: str) -> str:
    """A file name may hold bytes that are not UTF-8, and those cannot be stored or shown."""
    return name.encode(errors="backslashreplace").decode()


def _check_size(name: str, n_bytes: int) -> None:
    if n_bytes > MAX_MEGABYTES * 10**6:
        raise Problem("file_too_large", file=name, megabytes=MAX_MEGABYTES)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
    ) as error:
        raise Problem("damaged_archive", file=name, reason=str(error)) from error
    except OSError as error:
        raise Problem("unreadable_file", file=name, reason=error.strerror or str(error)) from error
