"""Reads a PDF's text layer as one article."""

import re
import threading
import unicodedata
from collections.abc import Iterator

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from language.lookalikes import mend_radicals
from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.pdf_layout.furniture import (
    Page,
    without_repeats,
    without_ruby,
    without_running_heads,
)
from nanameyomi.ingest.pdf_layout.glyphs import read_glyphs
from nanameyomi.ingest.pdf_layout.order import find_blocks
from nanameyomi.ingest.pdf_layout.paragraphs import join_lines
from nanameyomi.ingest.pdf_layout.runs import ACROSS, Box, Run, find_runs
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document

_pdfium_lock = threading.Lock()  # it is not safe in threads, even on different documents
# Fonts name some glyphs by codes that nobody types: ligatures, punctuation for vertical lines
# and, for kanji such as 長, radicals.
_GLYPH_FORM = re.compile("[\ufb00-\ufb06\ufe10-\ufe19\ufe30-\ufe44\ufe47\ufe48]")
_MAX_STAMP = 20  # characters; even a scanned page may have a page number or a date as text


def read_pdf(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    pages, scanned = _pages(source)
    if len(scanned) == len(pages) or not any(page.runs for page in pages):
        raise UserError("scanned_pdf", file=source.name)
    if scanned:
        receipt.note("scanned_pages", file=source.name, pages=", ".join(map(str, scanned)))
    text, doubtful = join_lines([*map(find_blocks, without_running_heads(pages))])
    if doubtful:
        receipt.note("unsure_pdf_order", file=source.name, pages=", ".join(map(str, doubtful)))
    yield document(source.name, text=mend_radicals(_GLYPH_FORM.sub(_as_typed, text)))


def _as_typed(form: re.Match[str]) -> str:
    """Give the letters of a ligature, or the full-width sign that a vertical form stands for."""
    codes = unicodedata.decomposition(form[0]).split()[1:]
    typed = "".join(chr(int(code, 16)) for code in codes)
    return chr(ord(typed) + 0xFEE0) if len(typed) == 1 and typed.isascii() else typed


def _pages(source: Source) -> tuple[list[Page], list[int]]:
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
                runs = without_ruby(without_repeats(find_runs(read_glyphs(page))))
                left, bottom, right, top = page.get_bbox()
                pages.append(Page(runs, Run("", ACROSS, 0, 0, Box(left, -top, right, -bottom))))
                n_characters = sum(len(run.text) for run in runs)
                if n_characters < _MAX_STAMP and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
                page.close()
                if (length := length + n_characters) > (limit := limits.MAX_ARTICLE_LENGTH):
                    raise UserError("article_too_long", place=source.name, limit=limit)
    return pages, scanned
