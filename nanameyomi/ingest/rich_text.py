"""Reads the text that an RTF document shows, followed by its footnotes.

striprtf makes the text. Left alone it would show hidden text, and drop footnotes, text boxes and
the words under ruby. So those stretches are first put between marks, which come through as text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from nanameyomi.ingest.field_codes import CODE_END, CODE_START, without_field_codes
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document

_NOTE_START, _NOTE_END, _HIDDEN_START, _HIDDEN_END = "\3\4\5\6"
_NOTE = re.compile(f"{_NOTE_START}([^{_NOTE_END}]*){_NOTE_END}")
_HIDDEN = re.compile(f"{_HIDDEN_START}[^{_HIDDEN_END}]*{_HIDDEN_END}?")
# What stands at the start and the end of each kind of group, in place of its control word.
_GROUP_MARKS = {
    "fldinst": (CODE_START, CODE_END),
    "footnote": (_NOTE_START, _NOTE_END),
    "shp": (_NOTE_START, _NOTE_END),  # a text box would otherwise split the sentence at its anchor
    "shpinst": ("", ""),
    "shptxt": ("", ""),
}
_TOKEN = re.compile(
    rf"\{{\s*(?:\\\*\s*)?\\(?P<group>{'|'.join(_GROUP_MARKS)})(?![a-z]) ?"
    r"|\\(?P<word>v|deleted|plain|cell|nestcell)(?![a-z])(?P<number>\d*) ?"
    r"|\\[\\{}]|[{}]"
)
# The second byte of a Shift_JIS character may be written as the ASCII letter that it equals, and
# some programs escape no byte at all. striprtf decodes only runs of escapes.
_UNESCAPED_BYTE = re.compile(
    r"(?:(?<=\\'[89a-fA-F][0-9a-fA-F])|(?<=[\x80-\xff]))[\r\n]*(\\[\\{}]|[@-\[\]-z|~])"
    r"|([\x80-\xff])"
    r"|(?<=\\'[0-9a-fA-F]{2})[\r\n]+(?=\\')"
)


@dataclass
class _BracedGroup:
    end_mark: str = ""
    hidden_by: frozenset[str] = frozenset()  # the control words in force that hide its text


def read_rich_text(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    written = source.data.decode("latin-1").lstrip("\xef\xbb\xbf \r\n")
    if not written.startswith("{\\rtf"):
        raise ValueError("it does not begin as RTF does")
    escaped = _UNESCAPED_BYTE.sub(_escape, remove_pict_groups(written))
    text = rtf_to_text(_with_marks(escaped), errors="replace")
    # RTF writes a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = without_field_codes(_HIDDEN.sub("", text))
    notes = filter(None, map(str.strip, _NOTE.findall(text)))
    text = "\n".join([_NOTE.sub("", text).strip("\n"), *notes])
    text = re.sub(f"\t(?=\n|$)|[{_NOTE_START}-{_HIDDEN_END}]", "", text)
    yield document(source.name, text=text.strip("\n"))


def _escape(found: re.Match[str]) -> str:
    byte = found[1] or found[2]
    return f"\\'{ord(byte[-1]):02x}" if byte else ""


def _with_marks(written: str) -> str:
    groups = [_BracedGroup()]

    def mark(token: re.Match[str]) -> str:
        was_hidden, word, replacement = groups[-1].hidden_by, token["word"], token[0]
        if token[0].startswith("{"):
            start_mark, end_mark = _GROUP_MARKS.get(token["group"], ("", ""))
            groups.append(_BracedGroup(end_mark, was_hidden))
            replacement = "{" + start_mark
        elif token[0] == "}" and len(groups) > 1:
            return _hiding_mark(was_hidden, groups[-2].hidden_by) + groups.pop().end_mark + "}"
        elif word in ("cell", "nestcell"):
            replacement = "\\tab "
        elif word == "plain":
            groups[-1].hidden_by = frozenset()
        elif word:
            groups[-1].hidden_by = was_hidden - {word} | (
                {word} if token["number"] != "0" else set()
            )
        return replacement + _hiding_mark(was_hidden, groups[-1].hidden_by)

    return _TOKEN.sub(mark, written)


def _hiding_mark(before: frozenset[str], after: frozenset[str]) -> str:
    """Mark a change between shown and hidden. The braces end any control word before the mark."""
    if bool(before) == bool(after):
        return ""
    return "{" + (_HIDDEN_START if after else _HIDDEN_END) + "}"
