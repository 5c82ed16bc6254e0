"""Holds a file's bytes, and decodes them in the encoding that is named or detected."""

import codecs
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath

from nanameyomi.errors import UserError
from nanameyomi.ingest.decoding import ENCODINGS, JIS_ESCAPE, decode_chunks, detect
from nanameyomi.ingest.limits import check_unpacked

_MIN_ASCII_SHARE = 0.75  # text in a Western European language is mostly plain letters
# A damaged file has a few bad characters. With more than these allow, the encoding is wrong.
_FREE_BAD_CHARACTERS, _LENGTH_PER_BAD_CHARACTER = 2, 50


@dataclass(frozen=True)
class Source:
    """A file, or a member of a folder or archive. Its name is a label and never a path."""

    name: str
    data: bytes
    rest: Iterator[bytes] | None = None  # of a long file of rows, whose `data` is only its start

    def text(self, encoding: str | None) -> str:
        return "".join(self.pieces(encoding))

    def pieces(self, encoding: str | None) -> Iterator[str]:
        """Yield the text piece by piece. The start decides the encoding; a bad byte becomes �."""
        if not (codec := encoding or detect(self._whole_lines())):
            raise UserError("not_text", file=self.name)
        pieces = decode_chunks(chain([self.data], self.rest or ()), codec)
        for number, piece in enumerate(chain([next(pieces, "")], pieces)):
            if _is_garbled(piece, codec):
                key = "encoding_changes" if number else "wrong_encoding" if encoding else "not_text"
                raise UserError(key, file=self.name, encoding=ENCODINGS.get(codec, codec))
            if not number and (not piece or piece.isspace()):
                raise UserError("empty_file", file=self.name)
            yield piece

    def is_unicode(self) -> bool:
        return (detect(self._whole_lines()) or "").startswith("utf")

    def _whole_lines(self) -> bytes:
        """Give the start of the file up to its last line feed, so that no character is cut."""
        end = self.data.rfind(b"\n") + 1 if self.rest else 0
        is_utf_16 = self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return self.data[: end + end % 2 * is_utf_16 or None]

    def package(self) -> zipfile.ZipFile:
        """Open a Word or Excel file as the zip that it is, after checking its unpacked size."""
        package = zipfile.ZipFile(io.BytesIO(self.data))
        check_unpacked(
            self.name, sum(member.file_size for member in package.infolist()), len(self.data)
        )
        return package


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def _is_garbled(text: str, codec: str) -> bool:
    """Tell whether a text was decoded in the wrong encoding.

    Decoding without an error proves little: Windows-1252 takes nearly any bytes, and UTF-8 takes
    the escapes of ISO-2022-JP.
    """
    if codec == "cp1252" and len(text.encode("ascii", "ignore")) < _MIN_ASCII_SHARE * len(text):
        return True
    n_bad = text.count("\0") + text.count("\ufffd")
    return (
        JIS_ESCAPE in text or n_bad > _FREE_BAD_CHARACTERS + len(text) // _LENGTH_PER_BAD_CHARACTER
    )
