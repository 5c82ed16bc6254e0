"""Takes out what stands on a page but in none of its sentences: ruby, heads and page numbers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nanameyomi.ingest.pdf_layout.order import bands, join_runs
from nanameyomi.ingest.pdf_layout.runs import ACROSS, DOWN, Box, Run, main_direction, main_size

# Ruby is usually half the size of its base and touches it. Lengths are in ems of the base.
_MAX_RUBY_SIZE, _MAX_RUBY_DISTANCE = 0.7, 0.35
_READING = re.compile(r"[ぁ-ヿ･-ﾟ•●○◦﹅﹆、\s]+")  # with the dots that mark emphasis
_JAPANESE = re.compile("[々〆ぁ-ヿ⺀-⿕㐀-鿿\uf900-\ufaff\U00020000-\U0003ffff]")

_MAX_MARGIN_ROWS = 3
_MARGIN_SHARE = 0.16  # of the page's height or width
_MIN_MARGIN_GAP = 1.25  # times the body's gap between lines
_MAX_LINE_GAP = 1.2  # ems; on a page of a few lines, the commonest gap may be no gap between lines
_MAX_HEAD_SIZE = 1.15  # times the body's size; anything larger may be a heading
_MAX_FIXED_HEAD_SIZE = 1.35  # for a page number, or a head that comes again word for word
_MIN_PAGE_SHARE = 0.4  # of pages; a head may be on the odd ones only
_MAX_BOLD_OFFSET = 0.15  # ems
_SAME_PLACE = 3  # points
_NUMBER = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})|[〇一二三四五六七八九十百]{1,5})"
_PAGE_NUMBER = re.compile(
    rf"[-‐–—―−ー・(\[〔<]*(?:page|p\.?)?{_NUMBER}(?:(?:/|of)\d+)?(?:ページ|頁)?[-‐–—―−ー・)\]〕>]*"
)
# A browser prints the time and the title above even a single page, and its address below.
_BROWSER_HEAD = re.compile(r"\d{1,4}[/.]\d\d?[/.]\d{1,4},?\d\d?:\d\d")
_BROWSER_FOOT = re.compile(r"(?:https?|file)://.*1/1")


class Page(NamedTuple):
    runs: list[Run]
    edges: Run  # without text; its box is the sheet's


class _MarginRow(NamedTuple):
    page: int
    runs: list[Run]
    place: float  # its distance from the edge
    text: str  # as it is compared
    is_in_margin: bool  # or else it is only the outermost row, and must repeat on many pages


def without_ruby(runs: list[Run]) -> list[Run]:
    """Drop the small kana that stand above a horizontal line, or right of a vertical one."""
    largest = max((run.size for run in runs), default=0)
    small = [run for run in runs if run.size <= _MAX_RUBY_SIZE * largest]
    ruby = set()
    for direction in {run.direction for run in runs}:
        readings = [run for run in small if _READING.fullmatch(run.text)]
        bases = [run for run in runs if run.direction == direction and _JAPANESE.search(run.text)]
        if not (readings and bases):
            continue
        start, top, end, _, size = np.array([(*run.box, run.size) for run in bases]).T
        for run in readings:
            box = run.seen(direction)
            is_above = np.abs(box.bottom - top) <= _MAX_RUBY_DISTANCE * size
            is_beside = (box.start < end) & (box.end > start)
            if (is_above & is_beside & (run.size <= _MAX_RUBY_SIZE * size)).any():
                ruby.add(run)
    return [run for run in runs if run not in ruby]


def without_repeats(runs: list[Run]) -> list[Run]:
    """Drop the runs that were drawn again in nearly the same place, to look bold or outlined."""
    kept, earlier = [], defaultdict[str, list[Box]](list)
    for run in runs:
        start, top, near = run.box.start, run.box.top, _MAX_BOLD_OFFSET * run.size
        if not any(abs(b.start - start) < near > abs(b.top - top) for b in earlier[run.text]):
            earlier[run.text].append(run.box)
            kept.append(run)
    return kept


def without_running_heads(pages: list[Page]) -> list[list[Run]]:
    """Drop page numbers, and what stands in the same place in the margins of several pages."""
    size = main_size(run for page in pages for run in page.runs)
    found = (row for number, page in enumerate(pages) for row in _margin_rows(number, page))
    limits = {False: _MAX_HEAD_SIZE * size, True: _MAX_FIXED_HEAD_SIZE * size}
    rows = [row for row in found if main_size(row.runs) <= limits[row.is_in_margin]]
    alike: defaultdict[tuple[str | int, ...], list[_MarginRow]] = defaultdict(list)
    for row in rows:
        for key in _keys(row) if main_size(row.runs) <= _MAX_HEAD_SIZE * size else [(row.text,)]:
            alike[key].append(row)
    dropped = [row for row in rows if row.is_in_margin and _PAGE_NUMBER.fullmatch(row.text)]
    if feet := [row for row in rows if row.is_in_margin and _BROWSER_FOOT.fullmatch(row.text)]:
        dropped += feet
        dropped += (row for row in rows if row.is_in_margin and _BROWSER_HEAD.match(row.text))
    for group in alike.values():
        for row in group:
            n_needed = 2 if row.is_in_margin else max(2, _MIN_PAGE_SHARE * len(pages))
            if (
                len({one.page for one in group if abs(one.place - row.place) < _SAME_PLACE})
                >= n_needed
            ):
                dropped.append(row)
    furniture = {run for row in dropped for run in row.runs}
    return [[run for run in page.runs if run not in furniture] for page in pages]


def _keys(row: _MarginRow) -> Iterator[tuple[str | int, ...]]:
    """Yield what a head shares with those of other pages: all but a number that counts pages."""
    yield (row.text,)
    for number in re.finditer(r"\d{1,4}(?![\d年月日])", row.text):
        yield row.text[: number.start()], int(number[0]) - row.page, row.text[number.end() :]


def _margin_rows(number: int, page: Page) -> Iterator[_MarginRow]:
    """Yield the rows near each edge of a page that a gap sets apart from the body."""
    direction, size = main_direction(page.runs), main_size(page.runs)
    lines = bands(page.runs, direction)
    gaps = sorted(after.top - before.bottom for before, after in pairwise(lines))
    line_gap = min(gaps[(len(gaps) - 1) // 2], _MAX_LINE_GAP * size) if gaps else 0
    for side in (ACROSS, DOWN):
        sheet, found = page.edges.seen(side), bands(page.runs, side)
        is_along_lines = side % 2 == direction % 2
        min_gap = _MIN_MARGIN_GAP * line_gap + size / 10 if is_along_lines else size / 2
        inward = [(band.runs, band.top - sheet.top, band.bottom - sheet.top) for band in found]
        outward = [(b.runs, sheet.bottom - b.bottom, sheet.bottom - b.top) for b in found[::-1]]
        for rows in (inward, outward) if len(found) > 1 else ():
            apart = _set_apart(rows, sheet, min_gap)
            is_label = _is_label(rows[0][0], rows[1][0], side)
            for runs, place, _ in apart or rows[:is_label]:
                text = unicodedata.normalize("NFKC", join_runs(runs, side).text).lower()
                yield _MarginRow(number, runs, place, "".join(text.split()), bool(apart))


def _is_label(row: list[Run], next_row: list[Run], side: int) -> bool:
    """Tell whether a row could be a head, being unlike the next and no part of a sentence."""
    texts = ["".join(run.text for run in runs) for runs in (row, next_row)]
    is_line = all(run.direction == side for run in row)
    is_unlike = abs(len(texts[0]) - len(texts[1])) > max(map(len, texts)) / 5
    return is_line and is_unlike and not re.search("[。、]|[.,]$", texts[0])


def _set_apart(
    rows: list[tuple[list[Run], float, float]], sheet: Box, min_gap: float
) -> list[tuple[list[Run], float, float]]:
    """Of rows with their near and far distances from an edge, take those before a wide gap."""
    margin, n_apart = _MARGIN_SHARE * (sheet.bottom - sheet.top), 0
    for count, (runs, near, far) in enumerate(rows[: min(_MAX_MARGIN_ROWS, len(rows) - 1)], 1):
        # The tier of a vertical page is a band too, but far thicker than a line.
        if near > margin or far - near > 3 * max(run.size for run in runs):
            break
        if rows[count][1] - far > min_gap:
            n_apart = count
    return rows[:n_apart]
