"""Reads mail: one message in an .eml file, or many in an mbox."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.header import decode_header
from email.message import EmailMessage
from itertools import chain
from typing import Any

from nanameyomi.errors import UserError
from nanameyomi.ingest.decoding import decode
from nanameyomi.ingest.lines import joined, plain_lines, unwrapped
from nanameyomi.ingest.markup import markup_to_text
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source, suffix_of
from nanameyomi.ingest.splitting.documents import split_message
from nanameyomi.ingest.tables import InputTable, documents

# The standard `mailbox` module reads only from a path, and an archive's member has none.
_MBOX_SEPARATOR = re.compile(
    # A separator that lacks its time is known by the headers below it.
    rb"^From(?: \S+ .*\d\d:\d\d.*\n|(?: \S*)? *\r?\n(?=[\w-]+:.*\n(?:[ \t]|[\w-]+:)))",
    re.MULTILINE,
)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def read_mail(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    data = source.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    is_parted = _MBOX_SEPARATOR.match(data)
    written = [data]
    if is_parted or suffix_of(source.name) == ".mbox":
        written = [_ESCAPED_FROM.sub(rb"\1", one) for one in _MBOX_SEPARATOR.split(data) if one]
    parsed = (message_from_bytes(one, policy=policy.default) for one in written)
    table, attached = documents(source.name), {}
    for number, message in enumerate(chain.from_iterable(map(_undigested, parsed)), 1):
        has_headers = any(name in message for name in ("from", "subject", "date"))
        if number == 1 and not (is_parted or has_headers):
            raise UserError("not_mail", file=source.name)
        row = {
            "id": _header(message, "message-id").strip("<>"),
            "title": _header(message, "subject"),
            "text": "\n".join(
                filter(None, (_body(one, source, options) for one in _shown(message)))
            ),
            "date": _header(message, "date"),
            "author": _header(message, "from"),
        }
        for part in split_message(table, row["text"], options, receipt) or [row]:
            table.add(number, row | {"id": ""} | part)
        if names := [part.get_filename() for part in message.walk() if part.get_filename()]:
            attached[number] = ", ".join(map(str, names))
    if len(table.rows) == 1 and not is_parted:
        table.unit, table.rows[0]["id"] = "file", table.rows[0]["id"] or source.name
    for number, listed in attached.items():
        receipt.note("attachments", place=table.place(number), names=listed)
    yield table


def _undigested(message: Any) -> list[EmailMessage]:
    """Give the messages that a mailing list sent as one digest, or else the message itself."""
    digests = (part for part in message.walk() if part.get_content_type() == "multipart/digest")
    parts = (part for digest in digests if digest.is_multipart() for part in digest.get_payload())
    return [
        part.get_payload(0) for part in parts if part.get_content_type() == "message/rfc822"
    ] or [message]


def _header(message: EmailMessage, name: str) -> str:
    """Decode a header. The standard policy would garble the ① and 髙 of Japanese mailers."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    if not raw.isascii() or "\x1b" in raw:
        raw = decode(raw.encode("ascii", "surrogateescape")) or ""
    parts = decode_header(re.sub(r"\r?\n(?=[ \t])", "", raw))
    return "".join(
        part if isinstance(part, str) else _decoded(part, charset or "raw-unicode-escape")
        for part, charset in parts
    ).strip()


def _decoded(data: bytes, charset: str | None) -> str:
    """Decode as the message says, or as detected if it names no encoding or a wrong one."""
    with suppress(UserError):
        if charset and (text := decode(data, charset)) and "\ufffd" not in text:
            return text
    return decode(data) or data.decode(errors="replace")


def _shown(part: Any) -> Iterator[EmailMessage]:
    """Yield the parts that a mailer shows in turn: text around pictures, and forwarded mail."""
    if not part.is_multipart() or part.get_content_subtype() in ("alternative", "related"):
        yield part
        return
    for place, inner in enumerate(part.get_payload()):
        if not (place and inner.get_filename()):
            yield from _shown(inner)


def _body(message: EmailMessage, source: Source, options: ReadOptions) -> str:
    """Give the plain text, or else that of the HTML, and join the lines that a mailer cut."""
    for kind in ("plain", "html"):
        part = message.get_body((kind,))
        data = part.get_payload(decode=True) if part else None
        if not (part and isinstance(data, bytes) and data.strip()):
            continue
        if options.encoding:
            text = options.text(replace(source, data=data))
        else:
            text = _decoded(data, part.get_content_charset()).replace("\r\n", "\n")
        if kind == "html":
            return markup_to_text(text)
        if str(part.get_param("format")).lower() == "flowed":
            space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!\n--) \n", space, text)
        return joined(unwrapped(plain_lines(text), is_mail=True))
    return ""
