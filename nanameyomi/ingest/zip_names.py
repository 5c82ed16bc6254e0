"""The names of a zip's members, as their author saw them.

`ZipInfo.filename` differs between systems. On Windows every backslash byte in it has become a
slash, including the second byte of Shift_JIS characters such as 表 and 予, and only from Python
3.12 on does it follow the Unicode path field. So names are read from the bytes in the archive.
"""

import struct
import zlib
from contextlib import suppress
from zipfile import ZipInfo

from nanameyomi.ingest.decoding import decode

_UTF8_FLAG = 0x800
_FIELD_HEADER = struct.Struct("<HH")  # an extra field's kind and length
_UNICODE_PATH_FIELD = 0x7075


def member_names(members: list[ZipInfo]) -> list[str]:
    """List the members' names. Those that state no encoding share one, which is detected."""
    stated = [_stated_name(member) for member in members]
    unstated = [member for member, name in zip(members, stated, strict=True) if not name]
    guessed = iter(_guess_names(unstated))
    return [(name or next(guessed)).partition("\0")[0] for name in stated]


def _name_bytes(member: ZipInfo) -> bytes:
    """Recover a name's bytes. Without the UTF-8 flag zipfile reads CP437, which loses none."""
    return member.orig_filename.encode("cp437")


def _stated_name(member: ZipInfo) -> str | None:
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    # The field holds its version and the ordinary name's checksum, then the name in UTF-8.
    # Another checksum means that the member was renamed by a program that ignored the field.
    prefix = struct.pack("<BL", 1, zlib.crc32(_name_bytes(member)))
    fields = member.extra
    while len(fields) >= _FIELD_HEADER.size:
        kind, length = _FIELD_HEADER.unpack_from(fields)
        end = _FIELD_HEADER.size + length
        content, fields = fields[_FIELD_HEADER.size : end], fields[end:]
        if kind == _UNICODE_PATH_FIELD and content.startswith(prefix):
            with suppress(UnicodeDecodeError):
                return content.removeprefix(prefix).decode()
    return None


def _guess_names(members: list[ZipInfo]) -> list[str]:
    lines = [_name_bytes(member).replace(b"\n", b" ") for member in members]
    text = decode(b"\n".join(lines))
    if text and len(names := text.split("\n")) == len(members):
        return names
    return [member.orig_filename for member in members]
