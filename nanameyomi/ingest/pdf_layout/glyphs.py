"""Asks pdfium for the characters of a page, with their places, in the order of their drawing."""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

_LINE_END_HYPHEN = 2  # pdfium's code for a hyphen at the end of a line
_DESCENT = 0.12  # the share of an em that lies below the baseline
# A bitmap font may state any size. One whose glyphs are this many ems wide is measured by them.
_MAX_GLYPH_WIDTH = 3
_MAX_SLANT = np.radians(15)  # more than a crooked scan has; such text is a stamp or a watermark
_MAX_FORM_DEPTH = 15


class Glyphs(NamedTuple):
    """Characters and their places. A point is a complex number, x + yj, with y upward."""

    codes: NDArray[np.uint32]
    corners: NDArray[np.complex128]  # (2, n): opposite corners of each one's em box
    sizes: NDArray[np.float64]
    baselines: NDArray[np.complex128]  # the unit step along each one's own baseline

    def take(self, chosen: NDArray[np.intp]) -> "Glyphs":
        return Glyphs._make(array[..., chosen] for array in self)


def is_wide(codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Tell which characters are kanji, kana or other full-width ones, and so fill their em."""
    is_half_width = (codes >= 0xFF61) & (codes <= 0xFFDF)
    is_ligature = (codes >= 0xFB00) & (codes <= 0xFB06)
    return np.asarray((codes >= 0x2E80) & ~is_half_width & ~is_ligature)


def read_glyphs(page: pypdfium2.PdfPage) -> Glyphs:
    text = page.get_textpage()
    places = range(text.count_chars())
    codes = np.fromiter(map(_unicode, repeat(_address(text)), places), np.uint32, len(places))
    codes[codes == _LINE_END_HYPHEN] = ord("-")
    # pdfium adds spaces and line ends of its own, which are wrong in vertical text.
    spaces = np.flatnonzero(codes == ord(" ")).tolist()
    codes[[place for place in spaces if _is_generated(_address(text), place)]] = 0
    kept = np.flatnonzero((codes >= ord(" ")) & (codes <= 0x10FFFF) & (codes != 0xFFFE))
    codes = codes[kept]

    # A text object is a string that was drawn at once, so its glyphs share a size and an angle.
    objects = np.array([*map(_text_object, repeat(_address(text)), kept.tolist())], np.intp)
    distinct, first, of_glyph = np.unique(objects, return_index=True, return_inverse=True)
    matrices = _fetch(_matrix, text, kept[first], np.float32, 6)
    font_sizes = np.fromiter(map(_font_size, repeat(_address(text)), kept[first].tolist()), float)
    along, up = (matrices.view(np.complex128)[:, :2].T * font_sizes)[:, of_glyph]
    baselines = np.exp(1j * np.angle(along))
    origins = _fetch(_origin, text, kept, np.float64, 2).view(np.complex128)[:, 0]

    widths, narrow = np.abs(along), np.flatnonzero(~is_wide(codes))
    boxes = _fetch(_loose_box, text, kept[narrow], np.float32, 4).view(np.complex128)
    widths[narrow] = ((boxes.T - origins[narrow]) / baselines[narrow]).real.max(axis=0)
    widest = np.zeros(len(distinct))
    np.maximum.at(widest, of_glyph, widths)
    is_misstated = widest[of_glyph] > _MAX_GLYPH_WIDTH * np.abs(along)
    up = np.where(is_misstated, 1j * baselines * widest[of_glyph], up)
    height = 1j * baselines * (up / baselines).imag  # without the slant of italics
    corners = origins + np.array([-_DESCENT * height, widths * baselines + (1 - _DESCENT) * height])

    ranks = {address: rank for rank, address in enumerate(_drawn_objects(page))}
    order = np.argsort(np.array([ranks.get(one, 0) for one in distinct])[of_glyph], stable=True)
    is_text = (np.abs(height) > 0) & np.isfinite(corners).all(axis=0)
    is_text &= np.abs(np.angle(baselines**4)) <= 4 * _MAX_SLANT
    return Glyphs(codes, corners, np.abs(height), baselines).take(order[is_text[order]])


def _drawn_objects(page: pypdfium2.PdfPage) -> Iterator[int]:
    """Yield the objects' addresses as they are drawn. pdfium's text has them sorted by x."""

    def with_contents(address: int, depth: int) -> Iterator[int]:
        yield address
        if depth < _MAX_FORM_DEPTH and _object_type(address) == raw.FPDF_PAGEOBJ_FORM:
            for number in range(_count_in_form(address)):
                yield from with_contents(_object_in_form(address, number), depth + 1)

    numbers = range(raw.FPDFPage_CountObjects(page))
    for address in map(_object_on_page, repeat(_address(page)), numbers):
        yield from with_contents(address, 0)


def _fetch(
    function: Any, text: Any, places: NDArray[np.intp], kind: type, n_values: int
) -> NDArray[np.float64]:
    """Have pdfium fill a row for each character, through one pointer or one for each value."""
    rows: NDArray[Any] = np.zeros((len(places), n_values), kind)
    start, stop = rows.ctypes.data, rows.ctypes.data + rows.nbytes
    pointers = [
        range(start + number * rows.itemsize, stop, n_values * rows.itemsize)
        for number in range(len(function.argtypes) - 2)
    ]
    list(map(function, repeat(_address(text)), places.tolist(), *pointers))
    return rows.astype(np.float64)


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle.raw, ctypes.c_void_p).value


def _with_addresses(function: Any) -> Any:
    """Declare a function of pdfium with plain addresses in the place of typed pointers.

    Several are called for each character, and making a pointer costs more than the call.
    """
    result, *arguments = (
        ctypes.c_size_t if issubclass(kind, ctypes._Pointer) else kind
        for kind in (function.restype, *function.argtypes)
    )
    return ctypes.cast(function, ctypes.CFUNCTYPE(result, *arguments))


_unicode = _with_addresses(raw.FPDFText_GetUnicode)
_is_generated = _with_addresses(raw.FPDFText_IsGenerated)
_text_object = _with_addresses(raw.FPDFText_GetTextObject)
_matrix = _with_addresses(raw.FPDFText_GetMatrix)
_font_size = _with_addresses(raw.FPDFText_GetFontSize)
_origin = _with_addresses(raw.FPDFText_GetCharOrigin)
_loose_box = _with_addresses(raw.FPDFText_GetLooseCharBox)
_object_on_page = _with_addresses(raw.FPDFPage_GetObject)
_object_type = _with_addresses(raw.FPDFPageObj_GetType)
_count_in_form = _with_addresses(raw.FPDFFormObj_CountObjects)
_object_in_form = _with_addresses(raw.FPDFFormObj_GetObject)
