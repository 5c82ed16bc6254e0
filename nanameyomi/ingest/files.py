"""Opens files, folders and archives. Nothing is ever unpacked to disk."""

import gzip
import io
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.ingest.decoding import decode
from nanameyomi.ingest.limits import Allowance, OverLimit, check_size
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source, suffix_of
from nanameyomi.ingest.zip_names import member_names

Files = Iterable[tuple[str, Path]]  # each with the name to call it by
Stream = Any  # anything with `read`

_ZIP_ENCRYPTED = 0x1
_CHUNK = 2**20
# These are read as they are imported, once past a start from which their layout is judged.
_STREAMED_SUFFIXES, START_MEGABYTES = (".csv", ".tsv", ".jsonl", ".ndjson"), 16
# What systems leave beside users' files; `~$` is Office's lock on an open document.
_SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|~\$|(__MACOSX|Thumbs\.db|desktop\.ini)(/|$))")
_SAVED_PAGE_ASSET = re.compile(r"[_.]files/([^./]+|f(\(\d+\))?\.txt|saved_resource[^/]*)$")
_README_OR_LICENCE = re.compile(
    r"(^|/)(readme|licen[cs]e|copying|changes|changelog)([-_.][a-z]{2})?(\.txt|\.md|\.html)?$",
    re.IGNORECASE,
)


def find_sources(
    files: Files, is_readable: Callable[[str], bool], receipt: Receipt
) -> Iterator[Source]:
    """Yield the files among these paths whose suffix is readable. Others go in the receipt."""
    found = [file for name, path in files for file in _files_at(_printable(name), path, receipt)]
    total, done = max(sum(size for _, _, size, _ in found), 1), 0
    for name, path, size, is_member in found:
        with _explained(name), path.open("rb") as file:
            unpacker = _Unpacker(is_readable, receipt, Allowance(name, file))
            receipt.share_read = partial(_share_read, file, done, total)
            yield from unpacker.open(name, file, size, is_member=is_member)
        done += size


def _files_at(name: str, path: Path, receipt: Receipt) -> Iterator[tuple[str, Path, int, bool]]:
    """Yield the name, path and size of each file at a path, and whether it is inside a folder."""
    with _explained(name):
        if not path.is_dir():
            yield name, path, path.stat().st_size, False
            return
        for member_name, member in _walk(path):
            if member.is_file():
                yield member_name, member, member.stat().st_size, True
            else:
                receipt.skip_file("not_a_file", file=member_name)


def _share_read(file: IO[bytes], n_before: int, total: int) -> float:
    return 1 if file.closed or not file.seekable() else (n_before + file.tell()) / total


def read_file(name: str, path: Path) -> str:
    """Read the text of one file of any name, which may be gzipped."""
    receipt = Receipt()
    for source in find_sources([(name, path)], lambda suffix: True, receipt):
        return source.text(None)
    raise receipt.why_empty()


@dataclass(frozen=True)
class _Unpacker:
    """Opens one file on disk, and any archives inside it, within that file's allowance."""

    is_readable: Callable[[str], bool]
    receipt: Receipt
    allowance: Allowance

    def open(
        self, name: str, stream: Stream, size: int, depth: int = 0, *, is_member: bool = True
    ) -> Iterator[Source]:
        suffix = suffix_of(name)
        if is_member and _README_OR_LICENCE.search(name):
            return self.receipt.skip_file("about_the_set", file=name)
        if _SAVED_PAGE_ASSET.search(name):
            return self.receipt.skip_file("of_a_saved_page", file=name)
        is_archive = suffix in (".zip", ".tar", ".tgz")
        if not (is_archive or self.is_readable(suffix)):
            return self.receipt.skip_file("unsupported_file", file=name)
        if is_archive and depth == limits.MAX_NESTING:
            raise OverLimit("nested_too_deeply", file=name, limit=limits.MAX_NESTING)
        is_rows = suffix in _STREAMED_SUFFIXES
        if not is_rows and (depth or not is_archive):
            check_size(name, size)
        if is_gzipped := name.lower().endswith((".gz", ".tgz")):
            stream = _Metered(gzip.GzipFile(fileobj=stream), self.allowance)
        prefix = f"{name}/" * is_member
        if suffix == ".zip":
            on_disk = not (depth or is_gzipped)
            seekable = stream if on_disk else io.BytesIO(_read(name, stream))
            yield from self._unzip(name, seekable, prefix, depth + 1)
        elif is_archive:
            yield from self._untar(stream, prefix, depth + 1)
        elif is_rows:
            chunks = _chunks(name, stream)
            start = [*islice(chunks, START_MEGABYTES)]
            yield Source(name, b"".join(start), chunks if len(start) == START_MEGABYTES else None)
        else:
            yield Source(name, _read(name, stream))

    def _unzip(self, name: str, stream: Stream, prefix: str, depth: int) -> Iterator[Source]:
        with zipfile.ZipFile(stream) as archive:
            names = map(_tidy, member_names(archive.infolist()))
            files = [
                (member_name, member)
                for member_name, member in zip(names, archive.infolist(), strict=True)
                if not member_name.endswith("/")
            ]
            check_members(name, [member for _, member in files], self.allowance)
            for member_name, member in files:
                if member_name and not _SYSTEM_FILE.search(member_name):
                    with archive.open(member) as file:
                        yield from self.open(prefix + member_name, file, member.file_size, depth)

    def _untar(self, stream: Stream, prefix: str, depth: int) -> Iterator[Source]:
        with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive:
            for member in archive:
                self.allowance.spend(n_members=1)
                name = _tidy(_printable(member.name))
                if member.isdir() or _SYSTEM_FILE.search(name):
                    continue
                if member.isfile() and not member.issparse():
                    file = archive.extractfile(member)
                    yield from self.open(prefix + name, file, member.size, depth)
                else:
                    self.receipt.skip_file("not_a_file", file=prefix + name)
        while stream.read(_CHUNK):  # gzip checks its sum at the very end
            pass


def check_members(name: str, members: list[zipfile.ZipInfo], allowance: Allowance) -> None:
    """Refuse a zip that is too large, encrypted, or packed by any method but deflate.

    zipfile stops at a member's stated size, but it unpacks only deflate a little at a time. With
    another method, one read could fill the memory.
    """
    allowance.spend(n_bytes=sum(member.file_size for member in members), n_members=len(members))
    if any(member.flag_bits & _ZIP_ENCRYPTED for member in members):
        raise UserError("encrypted_archive", file=name)
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise UserError("unusual_compression", file=name)


@dataclass(frozen=True)
class _Metered:
    """A stream that counts all that is read from it against an allowance."""

    stream: Stream
    allowance: Allowance

    def read(self, size: int) -> bytes:
        data: bytes = self.stream.read(size)
        self.allowance.spend(n_bytes=len(data))
        return data


def _chunks(name: str, stream: Stream) -> Iterator[bytes]:
    with _explained(name):
        while chunk := stream.read(_CHUNK):
            yield chunk


def _read(name: str, stream: Stream) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        data.write(chunk)
        check_size(name, data.tell())
    return data.getvalue()


def _walk(folder: Path) -> list[tuple[str, Path]]:
    """List the files under a folder. Unlike `rglob`, it fails on a folder that it may not read."""

    def fail(error: OSError) -> None:
        raise UserError("unreadable_file", file=_printable(error.filename), reason=error.strerror)

    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = (inner for inner in folders if not _SYSTEM_FILE.search(inner))
        links = [inner for inner in folders if Path(parent, inner).is_symlink()]
        paths += (Path(parent, name) for name in names + links if not _SYSTEM_FILE.search(name))
    return [
        (_tidy(_printable(path.relative_to(folder).as_posix())), path) for path in sorted(paths)
    ]


def _tidy(name: str) -> str:
    """Spell a member's name in one way, whichever system packed it."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _printable(name: str) -> str:
    """Decode or escape a name's bytes that are not UTF-8, as they cannot be stored or shown."""
    if re.search("[\udc80-\udcff]", name):
        name = decode(name.encode(errors="surrogateescape")) or name
    return name.encode(errors="backslashreplace").decode()


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Turn the errors of reading a file or archive into a `UserError` that names it."""
    try:
        yield
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        UnicodeDecodeError,
    ) as error:
        raise UserError("damaged_archive", file=name, reason=str(error)) from error
    except OSError as error:
        raise UserError(
            "unreadable_file", file=name, reason=error.strerror or str(error)
        ) from error
