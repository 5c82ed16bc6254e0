"""Writes a briefing as a Word file, in named styles that its reader can restyle."""

import io
import re
from datetime import datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from nanameyomi.exports import page_fit
from nanameyomi.exports.briefing import Briefing, BriefingItem, UnreadAccount
from nanameyomi.exports.documents import quote_address
from nanameyomi.messages import Message

_FONT = "Yu Gothic"  # which Windows and Office for Mac both have
_INK, _GREY, _BLUE = (RGBColor.from_string(code) for code in ("22252B", "5C6370", "1F5FA8"))
# Each paragraph style, with its kind in `page_fit.TYPE_SIZES`.
_STYLES = {
    "Normal": "small",
    "Title": "title",
    "Heading 1": "heading",
    "Heading 2": "headline",
    "List Bullet": "line",
    "Body Text": "line",
}
_FACTS, _LINK = "Facts", "Source Link"
_COLUMN_WIDTHS_MM = (44, 18, 18, 94)
_MAX_PROPERTY_LENGTH = 255
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_docx(briefing: Briefing) -> bytes:
    document = docx.Document()
    _set_up(document, briefing)
    document.add_paragraph(_one_line(briefing.title), "Title")
    document.add_paragraph().add_run(_one_line(briefing.covers), _FACTS)
    for item in briefing.items:
        _add_item(document, item, briefing.language)
    if briefing.unread:
        _add_unread(document, briefing.unread, briefing.language)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _set_up(document: Document, briefing: Briefing) -> None:
    """Replace the template's American page, its fonts and its author."""
    page, properties = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(page_fit.PAGE_WIDTH_MM), Mm(page_fit.PAGE_HEIGHT_MM)
    page.left_margin = page.right_margin = Mm(page_fit.MARGIN_MM)
    page.top_margin = page.bottom_margin = Mm(page_fit.MARGIN_MM)
    properties.title = _one_line(briefing.title)[:_MAX_PROPERTY_LENGTH]
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now()
    for language in document.styles.element.xpath("//w:lang"):
        language.set(qn("w:eastAsia"), "ja-JP")
    for name, kind in _STYLES.items():
        style = document.styles[name]
        size, line_height, space_above = page_fit.TYPE_SIZES[kind].scaled(briefing.scale)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # a theme's font would win over a named one
        for script in ("ascii", "hAnsi", "eastAsia"):
            fonts.set(qn(f"w:{script}"), _FONT)
        style.font.size, style.font.color.rgb = Pt(size), _INK
        style.font.bold = kind in ("title", "heading", "headline")
        spacing = style.paragraph_format
        spacing.line_spacing, spacing.space_before = Pt(line_height), Pt(space_above)
        spacing.space_after = Pt(0)
        if kind == "line":
            spacing.left_indent = Pt(page_fit.INDENT)
    bullets = document.styles["List Bullet"].paragraph_format
    bullets.first_line_indent = Pt(-page_fit.INDENT)
    bullets.tab_stops.add_tab_stop(Pt(page_fit.INDENT))
    for name, colour in ((_FACTS, _GREY), (_LINK, _BLUE)):
        font = document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font
        font.size, font.color.rgb = document.styles["Normal"].font.size, colour


def _add_item(document: Document, item: BriefingItem, language: str) -> None:
    if item.heading.strip():
        document.add_paragraph(_one_line(item.heading), "Heading 1")
    headline = document.add_paragraph("★ " * item.is_starred, "Heading 2")
    headline.paragraph_format.keep_with_next = bool(item.shown_lines)
    _add_link(headline, item.headline, item.url, None)
    if item.facts:
        headline.add_run(f"  {_one_line(item.facts)}", _FACTS).bold = False
    for line in item.shown_lines:
        paragraph = document.add_paragraph(f"{_one_line(line.text)} ", "List Bullet")
        _add_link(paragraph, f"[{line.citation}]", line.url, _LINK)
    if item.note:
        paragraph = document.add_paragraph(style="Body Text")
        paragraph.add_run(Message("briefing_note").text(language)).bold = True
        paragraph.add_run(" " + "\n".join(map(_one_line, item.note.splitlines())))


def _add_link(paragraph: Paragraph, text: str, url: str, style: str | None) -> None:
    """Add text as a link. python-docx can only read links."""
    run = paragraph.add_run(_one_line(text), style)
    target = paragraph.part.relate_to(quote_address(url), RELATIONSHIP_TYPE.HYPERLINK, True)
    link = OxmlElement("w:hyperlink", {qn("r:id"): target})
    run.element.addprevious(link)
    link.append(run.element)


def _add_unread(document: Document, unread: UnreadAccount, language: str) -> None:
    document.add_paragraph(Message("briefing_unread").text(language), "Heading 1")
    document.add_paragraph(unread.summary, "Body Text")
    if not unread.branches:
        return
    columns = ("keyword", "n_unread", "n_articles", "unopened")
    header = [Message(f"briefing_{column}").text(language) for column in columns]
    rows = [
        [branch.keyword, f"{branch.n_unread:,}", f"{branch.n_articles:,}", branch.unopened]
        for branch in unread.branches
    ]
    table = document.add_table(0, len(header), "Table Grid")
    for column, width in zip(table.columns, _COLUMN_WIDTHS_MM, strict=True):
        column.width = Mm(width)
    for texts in (header, *rows):
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.paragraphs[0].add_run(_one_line(text)).bold = texts is header


def _one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]+", " ", _NOT_IN_XML.sub("", text))
