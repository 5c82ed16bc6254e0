"""Chains a page's glyphs into runs: unbroken stretches of one line.

Vertical writing is horizontal writing turned by a right angle, as is the text of a turned page.
So each run has a direction, and all later steps see the page turned until the text reads across.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.strings import to_text
from nanameyomi.ingest.pdf_layout.glyphs import Glyphs, is_wide

ACROSS, DOWN, BACK, UP = DIRECTIONS = range(4)  # in clockwise quarter turns

# Lengths are in ems. A run ends at a wider gap than these, since columns may be one em apart.
_MAX_GAP, _MAX_WIDE_GAP = 0.8, 0.3  # the latter is between full-width glyphs, beyond their usual
WORD_GAP = 0.15  # beyond the usual gap between letters; a narrower one is kerning
_MIN_OVERLAP = 0.3  # of two neighbours, across their line
_MIN_SIZE_RATIO = 0.7  # ruby and superscripts are smaller, and make runs of their own
# So few glyphs show no direction: the digits of 10月 stand side by side in a vertical line.
_MAX_UPRIGHT = 4
SIZE_TOLERANCE = 0.1
_MIN_LINE_STEP, _MAX_LINE_STEP = 0.5, 3.2  # from one line of a column to the next
_MAX_INDENT = 1.5  # a line of one letter may lie wholly within the next one's indent
# OCR guesses a size for each line. With so many sizes, those this near the middle are one.
_MANY_SIZES, _OCR_SIZE_TOLERANCE = 8, 0.25
_LOOSE_SPACING = 0.2  # a wider usual gap suggests that the glyphs were not drawn line by line


class Box(NamedTuple):
    """A rectangle as it lies when the text reads across: lines follow from top to bottom."""

    start: float
    top: float
    end: float
    bottom: float


@dataclass(slots=True, eq=False)
class Run:
    """Some text in one line, and where it stands."""

    text: str
    direction: int
    size: float
    drawn: int  # its place in the order of drawing
    box: Box  # as seen in its own direction

    def seen(self, direction: int) -> Box:
        """Give the box as it lies when text of this direction reads across."""
        box = self.box
        for _ in range((direction - self.direction) % 4):
            box = Box(box.top, -box.end, box.bottom, -box.start)
        return box


def main_direction(runs: Iterable[Run]) -> int:
    lengths: Counter[int] = Counter()
    for run in runs:
        lengths[run.direction] += len(run.text)
    return max(lengths, key=lengths.__getitem__, default=ACROSS)


def main_size(runs: Iterable[Run]) -> float:
    """Find the size of the type in which most of the text is set."""
    lengths: Counter[float] = Counter()
    for run in runs:
        lengths[run.size] += len(run.text)
    return max(lengths, key=lengths.__getitem__, default=1)


def is_same_type(one: Run, other: Run) -> bool:
    is_as_large = abs(one.size - other.size) <= SIZE_TOLERANCE * one.size
    shows_no_direction = min(len(one.text), len(other.text)) == 1
    return is_as_large and (one.direction == other.direction or shows_no_direction)


def is_under(before: Run, after: Run) -> bool:
    """Tell whether one run stands where the next line of another's column would."""
    step = (after.box.bottom - before.box.bottom) / before.size
    apart = max(before.box.start, after.box.start) - min(before.box.end, after.box.end)
    is_next = _MIN_LINE_STEP < step < _MAX_LINE_STEP and apart < _MAX_INDENT * before.size
    return is_next and before.direction == after.direction and is_same_type(before, after)


def find_runs(glyphs: Glyphs) -> list[Run]:
    """Chain the glyphs that follow one another both in drawing and on the page."""
    if not len(glyphs.codes):
        return []
    steps = _Steps(glyphs)
    if steps.usual_gap > _LOOSE_SPACING:
        by_place = (_Steps(glyphs.take(steps.order_of_lines(way))) for way in (ACROSS, DOWN))
        steps = min(steps, *by_place, key=lambda one: round(one.usual_gap / _LOOSE_SPACING))
    glyphs, links, main = steps.glyphs, *steps.links()
    firsts = np.flatnonzero(np.r_[True, links < 0])
    stops = np.r_[firsts[1:], len(glyphs.codes)]
    directions = np.where(stops - firsts > 1, np.r_[links, main][firsts], main)
    edges = steps.edges[:, np.repeat(directions, stops - firsts), np.arange(len(glyphs.codes))]
    boxes = np.r_[
        np.minimum.reduceat(edges[:2], firsts, 1), np.maximum.reduceat(edges[2:], firsts, 1)
    ]
    sizes = np.maximum.reduceat(glyphs.sizes, firsts).round(2).clip(min=0.01)
    is_near_middle = np.abs(sizes / (middle := _median(sizes)) - 1) < _OCR_SIZE_TOLERANCE
    if len({*sizes[is_near_middle].tolist()}) >= _MANY_SIZES:
        sizes[is_near_middle] = middle

    spaced = np.flatnonzero(steps.is_space(links)) + 1
    text = to_text(np.insert(_whole_characters(glyphs.codes), spaced, ord(" ")))
    cuts = np.r_[firsts + spaced.searchsorted(firsts), len(text)].tolist()
    described = zip(directions.tolist(), sizes.tolist(), boxes.T.tolist(), strict=True)
    runs = (
        Run(text[cuts[number] : cuts[number + 1]].replace("\0", ""), way, size, number, Box(*box))
        for number, (way, size, box) in enumerate(described)
    )
    return [run for run in runs if run.text.strip()]


class _Steps:
    """Measures the step from each glyph to the next."""

    def __init__(self, glyphs: Glyphs) -> None:
        self.glyphs = glyphs
        turned = (glyphs.corners[:, None] * np.array([1, 1j, -1, -1j])[:, None]).conj()
        along, across = turned.real, turned.imag
        # The shape is (4, n_directions, n_glyphs), in the order of the fields of `Box`.
        self.edges = np.array([along.min(0), across.min(0), along.max(0), across.max(0)])
        start, top, end, bottom = self.edges
        smaller = np.minimum(glyphs.sizes[:-1], glyphs.sizes[1:])
        larger = np.maximum(glyphs.sizes[:-1], glyphs.sizes[1:])
        overlap = np.minimum(bottom[:, :-1], bottom[:, 1:]) - np.maximum(top[:, :-1], top[:, 1:])
        thickness = np.minimum((bottom - top)[:, :-1], (bottom - top)[:, 1:])
        advance = np.diff(start + end) / 2
        # The direction in which a glyph best clears the one before it is that of the step.
        gaps = (start[:, 1:] - end[:, :-1]) / larger
        self.direction = np.where(advance > 0, gaps, -np.inf).argmax(axis=0)
        chosen = self.direction, np.arange(len(smaller))
        self.gap = gaps[chosen]
        self._is_in_line = (overlap >= _MIN_OVERLAP * thickness)[chosen]
        self._is_in_line &= smaller >= _MIN_SIZE_RATIO * larger
        # The letters of a ligature have one place, and an accent lies over its letter.
        self._is_same_place = self._is_in_line & (
            self.gap < -0.9 * (end - start)[:, 1:][chosen] / larger
        )
        self.usual_gap = _median(np.where(self._is_in_line, self.gap, _MAX_GAP))

    def order_of_lines(self, direction: int) -> NDArray[np.intp]:
        start, top, _, bottom = self.edges[:, direction]
        by_height = np.argsort(top + bottom, stable=True)
        is_new_line = np.diff((top + bottom)[by_height], prepend=0) > self.glyphs.sizes[by_height]
        return by_height[np.lexsort((start[by_height], is_new_line.cumsum()))]

    def links(self) -> tuple[NDArray[np.intp], int]:
        """Give the direction of each step within a run, or -1, and the commonest direction."""
        wide = is_wide(self.glyphs.codes)
        wide_limit = min(_MAX_WIDE_GAP + max(self.usual_gap, 0), _MAX_GAP)
        is_near = self.gap < np.where(wide[:-1] & wide[1:], wide_limit, _MAX_GAP)
        links = np.where(self._is_in_line & is_near, self.direction, -1)
        if (telling := links[(links >= 0) & ~self._is_same_place]).size:
            main = int(np.bincount(telling).argmax())
        else:
            main = round(-np.angle(self.glyphs.baselines[0]) / (np.pi / 2)) % 4
        links[self._is_same_place] = main
        # Number each stretch of equal links, to cut the short ones that run against the page.
        stretches = (np.diff(links, prepend=-2) != 0).cumsum()
        is_short = np.bincount(stretches)[stretches] < _MAX_UPRIGHT - 1
        is_word = wide[:-1] & wide[1:] & (self.gap < WORD_GAP)
        links[(links != main) & is_short & ~is_word] = -1
        links[1:][(links[1:] != links[:-1]) & (links[:-1] >= 0)] = -1
        return links, main

    def is_space(self, links: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Tell which steps pass from one Latin word to the next with no space drawn between."""
        codes = self.glyphs.codes
        is_letter = ~is_wide(codes) & (codes != ord(" "))
        between_letters = (links >= 0) & is_letter[:-1] & is_letter[1:]
        runs = (links < 0).cumsum()
        # Letter-spacing widens every gap of a run, and the narrowest shows by how much.
        narrowest = np.full(len(links) + 1, _MAX_GAP)
        np.minimum.at(narrowest, runs[links >= 0], self.gap[links >= 0])
        return np.asarray(between_letters & (self.gap > WORD_GAP + narrowest[runs].clip(min=0)))


def _median(values: NDArray[np.float64]) -> float:
    return float(np.sort(values)[len(values) // 2]) if len(values) else 0


def _whole_characters(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Put a character beyond U+FFFF in the place of its first half, and NUL in the other's."""
    codes = codes.copy()
    high = np.flatnonzero((codes[:-1] >> 10 == 0xD800 >> 10) & (codes[1:] >> 10 == 0xDC00 >> 10))
    codes[high] = 0x10000 + (codes[high] % 1024 << 10) + codes[high + 1] % 1024
    codes[high + 1] = 0
    codes[codes >> 11 == 0xD800 >> 11] = 0xFFFD
    return codes
