"""A file's bytes, and those as text."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath

import charset_normalizer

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

    def text(self, encoding: str | None) -> str:
        text = decode(self.data, encoding)
        if text is None and encoding:
            raise Problem("wrong_encoding", file=self.name, encoding=encoding)
        if text is None or text.count("\0") > 1 + len(text) // 50:
            raise Problem("not_text", file=self.name)
        if not text or text.isspace():
            raise Problem("empty_file", file=self.name)
        return text

    def package(self) -> zipfile.ZipFile:
        """A Word or Excel file as the zip that it is, once its unpacked size has been allowed."""
        package = zipfile.ZipFile(io.BytesIO(self.data))
        check_unpacked(self.name, sum(own.file_size for own in package.infolist()), len(self.data))
        return package


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def decode(data: bytes, encoding: str | None = None) -> str | None:
    # Articles are full of symbols that count as mess; the high threshold takes the least messy.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=[encoding] if encoding else list(ENCODINGS),
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)
