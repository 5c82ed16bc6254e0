"""The sizes of a printed briefing, and an estimate of how much of it fits on an A4 page.

The HTML and the Word file both set these exact line heights, so the estimate holds in any font.
"""

import re
from math import ceil
from typing import NamedTuple

from nanameyomi.exports.briefing import BriefingItem

PAGE_WIDTH_MM, PAGE_HEIGHT_MM, MARGIN_MM = 210, 297, 18
_POINTS_PER_MM = 72 / 25.4
_TEXT_WIDTH = (PAGE_WIDTH_MM - 2 * MARGIN_MM) * _POINTS_PER_MM
_SPARE_HEIGHT = 20  # points, for the rule under the title and a line that the estimate missed
TEXT_HEIGHT = (PAGE_HEIGHT_MM - 2 * MARGIN_MM) * _POINTS_PER_MM - _SPARE_HEIGHT
INDENT = 12  # points, of a quoted line or a note
# The last still gives 8.5-point text. Word can only set whole and half points.
SCALES = (1.0, 0.9, 0.85)

# In ems. A Japanese character takes one, and a Latin one about this much in a wide font.
_LATIN_WIDTH = 0.6
_LATIN_RUN = re.compile("[\x00-\u024f]+")
_GAP_AROUND_LATIN = 0.5  # which word processors put between Japanese and Latin letters or digits
# A line ends early by up to so many ems, as words, numbers and punctuation are not broken.
_LOST_AT_LINE_END = 1.5


class TypeSize(NamedTuple):
    """The measures of one kind of paragraph, in points."""

    size: float
    line_height: float
    space_above: float

    def scaled(self, scale: float) -> "TypeSize":
        return TypeSize(*(round(2 * measure * scale) / 2 for measure in self))


TYPE_SIZES = {
    "title": TypeSize(18, 26, 0),
    "small": TypeSize(8, 13, 2),
    "heading": TypeSize(13, 20, 12),
    "headline": TypeSize(11, 16, 9),
    "line": TypeSize(10, 15, 1),
}


def height_of(kind: str, text: str, scale: float, small_text: str = "") -> float:
    """Estimate the points that a paragraph takes, with any text in small type at its end."""
    if not text.strip():
        return 0
    size, line_height, space_above = TYPE_SIZES[kind].scaled(scale)
    width = _ems(text) * size + _ems(f" {small_text}") * TYPE_SIZES["small"].scaled(scale).size
    room = _TEXT_WIDTH - _LOST_AT_LINE_END * size - (INDENT if kind == "line" else 0)
    return space_above + line_height * ceil(width / room)


def item_height(item: BriefingItem, scale: float) -> float:
    return (
        height_of("heading", item.heading, scale)
        + height_of("headline", "★ " * item.is_starred + item.headline, scale, item.facts)
        + sum(height_of("line", line.text, scale, line.citation) for line in item.lines)
        + sum(height_of("line", f"Note: {line}", scale) for line in item.note.splitlines())
    )


def _ems(text: str) -> float:
    runs = _LATIN_RUN.findall(text)
    return len(text) + sum(_GAP_AROUND_LATIN - (1 - _LATIN_WIDTH) * len(run) for run in runs)
