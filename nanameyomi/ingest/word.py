"""Reads the text that a Word document shows, followed by its footnotes and endnotes."""

import io
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from docx.opc.pkgreader import PackageReader
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn

from nanameyomi.ingest.field_codes import CODE_END, CODE_START, without_field_codes
from nanameyomi.ingest.lines import Line
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document
from nanameyomi.ingest.word_tables import labelled_cells

Element = Any  # of lxml

# Strict documents have the same elements in another namespace.
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_PARAGRAPH, _RUN, _VALUE, _ID = map(qn, ("w:p", "w:r", "w:val", "w:id"))
# A text box is stored twice, and a move in both of its places. `w:rt` is ruby.
_NOT_SHOWN = (qn("w:del"), qn("w:moveFrom"), qn("w:rt"), "{*}Fallback")
_PLACEHOLDER = qn("w:showingPlcHdr")
_TITLE_STYLES = ("title", "heading 1")
_NOTE_PARTS = {qn("w:footnoteReference"): "footnotes", qn("w:endnoteReference"): "endnotes"}
_FORMS = {
    qn("w:t"): "{}",
    qn("w:tab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
    qn("w:instrText"): CODE_START + "{}" + CODE_END,
}
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_RUN_STYLE = f"{qn('w:rPr')}/{qn('w:rStyle')}"
_PARAGRAPH_STYLE = f"{qn('w:pPr')}/{qn('w:pStyle')}"


def read_word(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Read the body with tracked changes accepted. A first paragraph in a title style heads it."""
    source.package().close()
    opened = _WordDocument(source.data)
    paragraphs = [*opened.body.iter(_PARAGRAPH)]
    lines, title = [*map(_text, paragraphs)], ""
    first = next((place for place, line in enumerate(lines) if line.strip()), None)
    headlines: list[str] = []
    if first is not None and opened.is_title(paragraphs[first]):
        styles = [paragraph.find(_PARAGRAPH_STYLE) for paragraph in paragraphs]
        headlines = [
            line.strip(" \t\n")
            for line, style in zip(lines, styles, strict=True)
            if style is not None and style.get(_VALUE) == styles[first].get(_VALUE)
        ]
        title = lines.pop(first)
        del paragraphs[first]
    notes = [_text(line).strip() for note in opened.notes() for line in note.iter(_PARAGRAPH)]
    table = document(source.name, title=title, text="\n".join(lines + notes).strip("\n"))
    if labelled := _with_labels(opened.body, dict(zip(paragraphs, lines, strict=True))):
        table.labelled_text = "\n".join(labelled + notes)
    table.headlines = frozenset(headlines if headlines[1:] else ())
    yield table


def _with_labels(body: Element, texts: dict[Element, str]) -> list[str]:
    """Give the paragraphs with each table cell after its label, or none if there is no table."""
    tables = body.findall(qn("w:tbl"))
    outside = (texts.get(paragraph, "") for paragraph in body.iterchildren(_PARAGRAPH))
    has_text = bool(tables) and any(Line(text).has_sentence for text in outside)
    for table in tables:
        rows = [
            [
                "\n".join(texts.get(paragraph, "") for paragraph in cell.iter(_PARAGRAPH))
                for cell in row.iter(qn("w:tc"))
            ]
            for row in table.iter(qn("w:tr"))
        ]
        # A table within a table lays out a page, and its cells would be read twice.
        is_plain = table.find(f".//{qn('w:tbl')}") is None
        if is_plain and (cells := labelled_cells(rows, is_beside_text=has_text)):
            first, *rest = (one for one in table.iter(_PARAGRAPH) if one in texts)
            texts[first] = "\n".join(cells)
            for paragraph in rest:
                del texts[paragraph]
    return [*texts.values()] if tables else []


class _WordDocument:
    """The parts of a document, without what Word does not show.

    python-docx's own `Document` opens neither Strict documents nor those with macros, and parses
    every part, so only its reader of packages is used.
    """

    def __init__(self, data: bytes) -> None:
        package = PackageReader.from_file(io.BytesIO(data))  # type: ignore[no-untyped-call]
        self._parts: dict[str, bytes] = {}  # by the last word of their relationship's type
        for name, _, relationship, content in package.iter_sparts():
            if "/glossary/" not in name:  # building blocks have styles and notes of their own
                self._parts.setdefault(relationship.rpartition("/")[2], content)
        self.body = self._shown(_parse(self._parts["officeDocument"]).find(qn("w:body")))

    def is_title(self, paragraph: Element) -> bool:
        style = self._style(paragraph.find(_PARAGRAPH_STYLE))
        name = None if style is None else style.find(qn("w:name"))
        return name is not None and name.get(_VALUE, "").lower() in _TITLE_STYLES

    def notes(self) -> Iterator[Element]:
        """Yield the notes that the shown text refers to, in the order of their marks."""
        marks = [(_NOTE_PARTS[mark.tag], mark.get(_ID)) for mark in self.body.iter(*_NOTE_PARTS)]
        parts = {part for part, _ in marks} & self._parts.keys()
        notes = {
            (part, note.get(_ID)): note for part in parts for note in _parse(self._parts[part])
        }
        return (self._shown(notes[mark]) for mark in dict.fromkeys(marks) if mark in notes)

    def _shown(self, root: Element) -> Element:
        for element in [*root.iter(*_NOT_SHOWN, _PLACEHOLDER)]:
            _accept(element)
        hidden = [run for run in root.iter(_RUN) if self._is_hidden(run)]
        for run in hidden:
            run.clear()
        return root

    def _is_hidden(self, run: Element) -> bool:
        """Tell whether a run is hidden text, by its own format or else by that of its styles."""
        setting = run.find(_HIDDEN)
        if setting is None and self._has_hiding_style:
            paragraph = next(run.iterancestors(_PARAGRAPH), run)
            styles = [
                *self._with_bases(run.find(_RUN_STYLE)),
                *self._with_bases(paragraph.find(_PARAGRAPH_STYLE)),
            ]
            setting = next((found for style in styles for found in style.iterfind(_HIDDEN)), None)
        return setting is not None and setting.get(_VALUE) not in ("0", "false", "off")

    def _with_bases(self, reference: Element | None) -> list[Element]:
        """List a style and those that it is based on, the nearest first."""
        styles = []
        while (style := self._style(reference)) is not None and style not in styles:
            styles.append(style)
            reference = style.find(qn("w:basedOn"))
        return styles

    def _style(self, reference: Element | None) -> Element | None:
        return None if reference is None else self._styles.get(reference.get(_VALUE))

    @cached_property
    def _has_hiding_style(self) -> bool:
        """Few documents have one, and the styles take longer to parse than the text."""
        return b"vanish" in self._parts.get("styles", b"")

    @cached_property
    def _styles(self) -> dict[str, Element]:
        return _read_styles(self._parts["styles"]) if "styles" in self._parts else {}


def _accept(mark: Element) -> None:
    """Take out what a mark says is not there: itself, a form's prompt, or a paragraph's end."""
    owner = mark.getparent()
    if owner is None:  # it lay within something that is already out
        return
    if mark.tag == _PLACEHOLDER and mark.get(_VALUE) not in ("0", "false", "off"):
        for text in owner.itersiblings(qn("w:sdtContent")):
            text.clear()
    elif owner.tag == qn("w:rPr"):
        paragraph = next(owner.iterancestors(_PARAGRAPH), None)
        following = None if paragraph is None else paragraph.getnext()
        if paragraph is not None and following is not None and following.tag == _PARAGRAPH:
            following[:0] = [child for child in paragraph if child.tag != qn("w:pPr")]
            paragraph.getparent().remove(paragraph)
    mark.clear()


def _parse(part: bytes) -> Element:
    return parse_xml(part.replace(_STRICT, nsmap["w"].encode()))


@lru_cache(4)
def _read_styles(part: bytes) -> dict[str, Element]:
    """Give the styles by id. They are kept, since a desk's documents share a few templates."""
    return {style.get(qn("w:styleId")): style for style in _parse(part).iter(qn("w:style"))}


def _text(paragraph: Element) -> str:
    """Give a paragraph's text. python-docx's `text` would omit insertions and words with ruby."""
    pieces = (
        _FORMS[piece.tag].format(piece.text or "")
        for piece in paragraph.iter(*_FORMS)
        # A tab outside a run is a tab stop, and a text box's paragraphs are read by themselves.
        if piece.getparent().tag == _RUN and next(piece.iterancestors(_PARAGRAPH)) is paragraph
    )
    return without_field_codes("".join(pieces))
