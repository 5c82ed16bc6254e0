"""Turns bytes into text, with the Japanese encodings read as browsers read them.

Windows writes its own characters, such as ① and 髙, in EUC-JP and ISO-2022-JP at their places in
its Shift_JIS. Python's codecs refuse those places, or know them for other kanji.
"""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import suppress

from charset_normalizer import from_bytes

from nanameyomi.errors import UserError

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS",
    "euc_jp": "EUC-JP",
    "iso2022_jp": "ISO-2022-JP",
    "cp1252": "Windows-1252",
}
JIS_ESCAPE = "\x1b$B"

# EUC-JIS-2004 has a character wherever Windows has one, so it stands in for EUC-JP in detection.
_DETECTED_AS = {"euc_jis_2004": "euc_jp", "iso2022_jp_ext": "iso2022_jp"}
_CANDIDATES = ["utf_8", "utf_16", "cp932", "cp1252", *_DETECTED_AS]
_CODECS = {"utf-8": "utf-8-sig", "shift_jis": "cp932", "iso2022_jp": "iso2022_jp_ext"}
_JIS_CODECS = ("euc_jp", "iso2022_jp_ext")
_WINDOWS_SIGNS = dict(zip("〜‖−¢£¬", "～∥－￠￡￢", strict=True))
_WINDOWS_ERRORS = "nanameyomi.windows"


def detect(data: bytes) -> str | None:
    """Name the encoding of some bytes, or give None if they are not text."""
    # Articles are full of symbols that count as mess; the high threshold takes the least messy.
    matches = from_bytes(data, cp_isolation=_CANDIDATES, threshold=10, preemptive_behaviour=False)
    # Bytes are not valid UTF-8 by chance, however much tidier its accents would look as kanji.
    match = next((one for one in matches if one.encoding == "utf_8" and b"\0" not in data), None)
    match = match or matches.best()
    # With one of Windows's characters in it, ISO-2022-JP passes only for UTF-8.
    if data.isascii() and JIS_ESCAPE.encode() in data:
        return "iso2022_jp"
    return None if match is None else _DETECTED_AS.get(match.encoding, match.encoding)


def decode(data: bytes, encoding: str | None = None) -> str | None:
    """Decode bytes in the named or detected encoding. The result is None if they are not text."""
    encoding = encoding or detect(data)
    return encoding and "".join(decode_chunks([data], encoding))


def decode_chunks(chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Decode a stream, in which a bad byte becomes �."""
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        raise UserError("unknown_encoding", encoding=encoding) from None
    if (codec := _CODECS.get(name, name)) in _JIS_CODECS:
        return map(_with_windows_signs, codecs.iterdecode(chunks, codec, _WINDOWS_ERRORS))
    return codecs.iterdecode(chunks, codec, "replace")


def _with_windows_signs(text: str) -> str:
    for standard, windows in _WINDOWS_SIGNS.items():
        text = text.replace(standard, windows)
    return text


def _windows_character(error: UnicodeError) -> tuple[str, int]:
    """Read the two bytes that a JIS codec refused as the same row and cell of Shift_JIS."""
    assert isinstance(error, UnicodeDecodeError)
    first = 0xA1 if error.encoding == "euc_jp" else 0x21
    place = [byte - first for byte in error.object[error.start : error.start + 2]]
    if len(place) < 2 or not all(0 <= number < 94 for number in place):
        return "\ufffd", error.end
    lead, trail = divmod(place[0] * 94 + place[1], 188)
    pair = [lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)]
    with suppress(UnicodeDecodeError):
        return bytes(pair).decode("cp932"), error.start + 2
    return "\ufffd", error.start + 2


codecs.register_error(_WINDOWS_ERRORS, _windows_character)
