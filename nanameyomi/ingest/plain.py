"""Reads text and Markdown files, and the livedoor and Aozora Bunko collections."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.separated import separator_of_table, to_table
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document

_LIVEDOOR = re.compile(
    r"(?P<url>https?://\S+)\n(?P<date>\d{4}-\d\d-\d\dT[\d:+-]+)\n(?P<title>.*)\n?"
)
_COLOPHON = re.compile(r"^(?:底本[：:]|［＃本文終わり］)", re.MULTILINE)
_NOTATION = re.compile(r"\A\s*-{20,}\n.*?\n-{20,}\n", re.DOTALL)
_RUBY = re.compile("《[^《》\n]*》|｜")
_ANNOTATION = re.compile("(※?)［＃([^［］\n]*)］")
_FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.{0,20000}?)\n---\n", re.DOTALL)
_HEADING = re.compile(r"\s*# +(.+)(?:\n|$)")


def read_text(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    text = options.text(source)
    if head := _LIVEDOOR.match(text):
        name = PurePosixPath(source.name).stem
        outlet = re.fullmatch(r"(.+)-\d+", name)
        parts = head.groupdict() | {"id": name, "outlet": outlet[1] if outlet else ""}
        yield document(source.name, text=text[head.end() :].strip("\n"), **parts)
    elif (colophon := _COLOPHON.search(text)) and "青空文庫" in text[colophon.start() :]:
        yield _read_aozora(source.name, text[: colophon.start()].replace("\r\n", "\n"))
    elif separator := separator_of_table(text):
        lines = io.StringIO(text, newline="")
        yield to_table(source.name, lines, separator, receipt, has_header=options.has_header)
    else:
        yield document(source.name, text=text)


def _read_aozora(name: str, text: str) -> InputTable:
    """Read an Aozora Bunko text, which opens with its title, author and a key to its notation."""
    head, _, body = text.lstrip().partition("\n\n")
    *titles, author = _without_notation(head).split("\n")
    # A translator or editor is credited after the author.
    if len(titles) > 1 and author.endswith(("訳", "編")):
        author = f"{titles.pop()}、{author}"
    body = _without_notation(_NOTATION.sub("", body)).strip("\n")
    return document(name, title=" ".join(titles) or author, text=body, author=author * bool(titles))


def _without_notation(text: str) -> str:
    text = _RUBY.sub("", text)
    for _ in range(2):  # an annotation may quote a character that needs one itself
        text = _ANNOTATION.sub(lambda found: _character(found[2]) if found[1] else "", text)
    return text


def _character(description: str) -> str:
    """Restore a character that Shift_JIS lacks from its code in Unicode or JIS X 0213."""
    with suppress(ValueError):
        if code := re.search(r"U\+([0-9A-F]{4,5})", description):
            return chr(int(code[1], 16))
        if code := re.search(r"([12])-(\d\d?)-(\d\d?)", description):
            plane = b"\x8f" * (code[1] == "2")
            return (plane + bytes([160 + int(code[2]), 160 + int(code[3])])).decode("euc_jis_2004")
    return "〓"


def read_markdown(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Read a Markdown file as typed, with fields from its front matter and its top heading."""
    import yaml

    text, parts = options.text(source), {}
    if not options.as_given and (front := _FRONT_MATTER.match(text)):
        try:
            # This loader makes only strings, lists and dicts, so 007 and dates stay as typed.
            fields = dict(yaml.load(front[1], yaml.BaseLoader))
        except (yaml.YAMLError, ValueError):
            receipt.note("broken_front_matter", file=source.name)
        else:
            roles = {
                column: role for role, column in named_columns([*fields]).items() if role != "text"
            }
            for key, value in fields.items():
                words = value if isinstance(value, list) else [value]
                parts[roles.get(key, key)] = ", ".join(
                    word for word in words if isinstance(word, str)
                )
            text = text[front.end() :].lstrip("\n")
    heading = None if options.as_given else _HEADING.match(text)
    if heading and parts.setdefault("title", heading[1].strip()) == heading[1].strip():
        text = text[heading.end() :].lstrip("\n")
    table = document(source.name)
    table.rows[0] |= parts | {"text": text}
    yield table
