"""Reads a Word document as one article."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document

# A text box is stored twice, and a move in both of its places. `w:rt` is ruby.
_IS_SHOWN = "[not(ancestor::w:rt or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
_TITLE_STYLES = (
    "w:style[w:name[@w:val='Title' or @w:val='heading 1' or @w:val='Heading 1']]/@w:styleId"
)
_FORMS = {
    qn("w:t"): "{}",
    qn("w:tab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
    qn("w:instrText"): "\1{}\2",  # XML can hold neither mark
}


def read_word(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Read the body with tracked changes accepted. A first paragraph in a title style heads it."""
    source.package().close()
    opened = docx.Document(io.BytesIO(source.data))
    paragraphs = opened.element.body.xpath(f".//w:p{_IS_SHOWN}")
    lines, title = [*map(_text, paragraphs)], ""
    first = next((place for place, line in enumerate(lines) if line.strip()), None)
    titles = opened.styles.element.xpath(_TITLE_STYLES)
    if first is not None and paragraphs[first].style in titles:
        title = lines.pop(first)
    yield document(source.name, title=title, text="\n".join(lines).strip("\n"))


def _text(paragraph: Any) -> str:
    """Give a paragraph's text. python-docx's `text` would omit insertions and words with ruby."""
    pieces = paragraph.xpath(f".//w:r[not(ancestor::w:del)]/*{_IS_SHOWN}")
    direct_pieces = (piece for piece in pieces if next(piece.iterancestors(qn("w:p"))) is paragraph)
    text = "".join(_FORMS.get(piece.tag, "").format(piece.text or "") for piece in direct_pieces)
    return re.sub("\1(.*?)\2", _ruby_base, text.replace("\2\1", ""), flags=re.DOTALL)


def _ruby_base(field_code: re.Match[str]) -> str:
    """Give the word under ruby, which older documents hold as an equation in a field's code."""
    ruby = re.search(r"EQ .*\\up \d+\(.*\),(.*)\)", field_code[1])
    return ruby[1] if ruby else ""
