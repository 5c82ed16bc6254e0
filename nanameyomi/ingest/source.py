"""Holds a file's bytes, and decodes them in the encoding that is named or detected."""

import codecs
import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath

from charset_normalizer import CharsetMatch, from_bytes

from nanameyomi.errors import UserError
from nanameyomi.ingest.limits import check_unpacked

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS",
    "euc_jis_2004": "EUC-JP",  # the variants that have ① and half-width kana
    "iso2022_jp_ext": "ISO-2022-JP",
    "cp1252": "Windows-1252",
}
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
        match = None if encoding else _detect(self._whole_lines())
        if not (codec := encoding or (match and match.encoding)):
            raise UserError("not_text", file=self.name)
        if match and self.rest is None:
            pieces: Iterable[str] = [str(match)]
        else:
            pieces = _decoded(chain([self.data], self.rest or ()), codec)
        for number, piece in enumerate(pieces):
            if _is_garbled(piece, codec):
                key = "encoding_changes" if number else "wrong_encoding" if encoding else "not_text"
                raise UserError(key, file=self.name, encoding=ENCODINGS.get(codec, codec))
            if not number and (not piece or piece.isspace()):
                raise UserError("empty_file", file=self.name)
            yield piece

    def is_unicode(self) -> bool:
        match = _detect(self._whole_lines())
        return match is not None and match.encoding.startswith("utf")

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


def decode(data: bytes) -> str | None:
    match = _detect(data)
    return None if match is None else str(match)


def _detect(data: bytes) -> CharsetMatch | None:
    # Articles are full of symbols that count as mess; the high threshold takes the least messy.
    return from_bytes(
        data, cp_isolation=[*ENCODINGS], threshold=10, preemptive_behaviour=False
    ).best()


def _decoded(chunks: Iterable[bytes], codec: str) -> Iterator[str]:
    try:
        name = codecs.lookup(codec).name
    except LookupError:
        raise UserError("unknown_encoding", encoding=codec) from None
    return codecs.iterdecode(chunks, "utf-8-sig" if name == "utf-8" else name, "replace")


def _is_garbled(text: str, codec: str) -> bool:
    """Tell whether a text was decoded in the wrong encoding.

    Decoding without an error proves little: Windows-1252 takes nearly any bytes, and UTF-8 takes
    the escapes of ISO-2022-JP.
    """
    if codec == "cp1252" and len(text.encode("ascii", "ignore")) < _MIN_ASCII_SHARE * len(text):
        return True
    n_bad = text.count("\0") + text.count("\ufffd")
    return "\x1b$B" in text or n_bad > _FREE_BAD_CHARACTERS + len(text) // _LENGTH_PER_BAD_CHARACTER
