"""Reads a PDF's text layer as one article."""

import re
import threading
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from language.width import display_width
from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document

_pdfium_lock = threading.Lock()  # it is not safe in threads, even on different documents
_FULL_LINE = 0.8  # a line with this share of the usual width was ended by the margin
_SENTENCE_END = re.compile(r"[。！？.!?][」』）\"”]*$")
_MAX_STAMP = 20  # characters; even a scanned page may have a page number or a date as text


def read_pdf(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    pages, scanned = _pages(source)
    if len(scanned) == len(pages) or not any(pages):
        raise UserError("scanned_pdf", file=source.name)
    if scanned:
        receipt.note("scanned_pages", file=source.name, pages=", ".join(map(str, scanned)))
    yield document(source.name, text=_unwrap("\n".join(filter(None, pages)).splitlines()))


def _pages(source: Source) -> tuple[list[str], list[int]]:
    """Give each page's text, and the numbers of the pages that are only a picture."""
    pages, scanned, length = [], [], 0
    with _pdfium_lock:
        try:
            opened = pypdfium2.PdfDocument(source.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise UserError("needs_password", file=source.name) from None
            raise
        with opened:
            for number, page in enumerate(opened, 1):
                # pdfium puts U+FFFE where a hyphen broke a word at the end of a line.
                pages.append(page.get_textpage().get_text_range().replace("\ufffe", "").strip())
                if len(pages[-1]) < _MAX_STAMP and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
                page.close()
                if (length := length + len(pages[-1])) > (limit := limits.MAX_ARTICLE_LENGTH):
                    raise UserError("article_too_long", place=source.name, limit=limit)
    return pages, scanned


def _unwrap(lines: list[str]) -> str:
    """Joins the lines that only the margin ended, or each would cut a word and a sentence."""
    widths = [*map(display_width, lines)]
    full = _FULL_LINE * sorted(widths)[len(widths) * 3 // 4]
    pieces = []
    for (line, following), width in zip(pairwise([*lines, ""]), widths, strict=True):
        if width < full or _SENTENCE_END.search(line[-9:]) or following[:1] in ("", "\u3000"):
            pieces.append(line + "\n")
        else:
            pieces.append(line.rstrip() + " " * (line[-1:] + following[0]).isascii())
    return "".join(pieces).strip()
