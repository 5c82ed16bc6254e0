"""A file's bytes, and those as text."""

import codecs
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath

from charset_normalizer import CharsetMatch, from_bytes

from nanameyomi.ingest.limits import check_unpacked
from nanameyomi.messages import Problem

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS",
    "euc_jp": "EUC-JP",
    "iso2022_jp": "ISO-2022-JP",
    "cp1252": "Windows-1252",
}


@dataclass(frozen=True)
class Source:
    """A file, or a member of a folder or archive. Its name is a label and never a path."""

    name: str
    data: bytes
    rest: Iterator[bytes] | None = None  # of a long file of rows, whose `data` is only its start

    def text(self, encoding: str | None) -> str:
        return str(self._match(self.data, encoding))

    def pieces(self, encoding: str | None) -> Iterator[str]:
        """All its text, a part at a time. The start decides the encoding."""
        if self.rest is None:
            yield self.text(encoding)
            return
        # Whole lines have whole characters, given both bytes of a line feed in UTF-16.
        end = self.data.rfind(b"\n") + 1
        is_utf_16 = self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        codec = self._match(self.data[: end + end % 2 * is_utf_16 or None], encoding).encoding
        decoder = codecs.getincrementaldecoder("utf-8-sig" if codec == "utf_8" else codec)()
        try:
            yield from map(decoder.decode, chain([self.data], self.rest))
            yield decoder.decode(b"", final=True)
        except UnicodeError:
            raise Problem(
                "encoding_changes", file=self.name, encoding=ENCODINGS.get(codec, codec)
            ) from None

    def _match(self, data: bytes, encoding: str | None) -> CharsetMatch:
        match = _detect(data, encoding)
        if match is None and encoding:
            raise Problem("wrong_encoding", file=self.name, encoding=encoding)
        if match is None or (text := str(match)).count("\0") > 1 + len(text) // 50:
            raise Problem("not_text", file=self.name)
        if not text or text.isspace():
            raise Problem("empty_file", file=self.name)
        return match

    def package(self) -> zipfile.ZipFile:
        """A Word or Excel file as the zip that it is, once its unpacked size has been allowed."""
        package = zipfile.ZipFile(io.BytesIO(self.data))
        check_unpacked(self.name, sum(own.file_size for own in package.infolist()), len(self.data))
        return package


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def decode(data: bytes) -> str | None:
    match = _detect(data, None)
    return None if match is None else str(match)


def _detect(data: bytes, encoding: str | None) -> CharsetMatch | None:
    # Articles are full of symbols that count as mess; the high threshold takes the least messy.
    return from_bytes(
        data,
        cp_isolation=[encoding] if encoding else list(ENCODINGS),
        threshold=10,
        preemptive_behaviour=False,
    ).best()
