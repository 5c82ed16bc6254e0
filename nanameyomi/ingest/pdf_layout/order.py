"""Puts a page's runs in reading order, by cutting the page along its white space.

A gutter parts columns, or the tiers of vertical text, and is cut first. Where something spans the
gutter, the page is cut above and below that. What no cut can part is read as it was drawn.
"""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from nanameyomi.ingest.pdf_layout.runs import (
    WORD_GAP,
    Box,
    Run,
    is_same_type,
    is_under,
    main_direction,
    main_size,
)

# Lengths are in ems.
_MIN_GUTTER = 0.8
_MIN_COLUMN_WIDTH = 5  # anything narrower holds bullets, numbers or labels
_MIN_PROSE_WIDTH = 7
_FULL_SHARE = 0.8  # of its column's width; a line so long was ended by the margin
_MAX_LETTER_SPACING = 1.5  # between kanji; ruby that is longer than its base widens it so far
_MAX_GAP_IN_LINE = 3  # a line with a wider gap is a table's row, or two lines side by side
_MIN_ROWS_BESIDE = 3  # in fewer lines, the spaces between words may line up by chance
_TOUCH = 0.25  # lines that overlap by less than this are still apart
_PROSE = re.compile(r"[。、，．]|[a-z][.,](?: |$)")
WIDE = "\u2e80-\ufaff\ufe10-\ufe4f\uff00-\uff60\U00020000-\U0003ffff"  # for a character class
_WIDE = re.compile(f"[{WIDE}]")
_TWO_WORDS = re.compile(r"\S{4}")  # two letters on each side; spaced-out letters stand singly


@dataclass
class Band:
    """Runs that lie side by side, with white space above and below them all."""

    runs: list[Run]
    top: float
    bottom: float


class Block(NamedTuple):
    """Lines of one column, in reading order."""

    lines: list[Run]
    is_doubtful: bool = False


def find_blocks(runs: list[Run]) -> list[Block]:
    blocks, waiting = [], [runs] if runs else []
    while waiting:
        region = waiting.pop()
        direction = main_direction(region)
        if len(parts := _cut(region, direction)) > 1:
            waiting += reversed(parts)
        else:
            blocks.append(_read_uncut(region, direction))
    return blocks


def bands(runs: list[Run], direction: int) -> list[Band]:
    """Part runs at each strip of white that crosses them all, along lines of this direction."""
    found: list[Band] = []
    for box, run in sorted(((run.seen(direction), run) for run in runs), key=lambda it: it[0].top):
        if found and box.top < found[-1].bottom - _TOUCH * run.size:
            found[-1].runs.append(run)
            found[-1].bottom = max(found[-1].bottom, box.bottom)
        else:
            found.append(Band([run], box.top, box.bottom))
    return found


def join_runs(runs: list[Run], direction: int) -> Run:
    """Make one line of runs that stand in a row."""
    if len(runs) == 1:
        return runs[0]
    size = main_size(runs)
    placed = [(run.seen(direction), run) for run in runs]
    placed.sort(key=lambda it: (round(it[0].start, 1), it[1].drawn))
    text = placed[0][1].text
    for (before, earlier), (box, run) in pairwise(placed):
        gap, ends = (box.start - before.end) / size, text[-1] + run.text[0]
        if gap > _MAX_GAP_IN_LINE:
            text = text.rstrip(" ") + "\t"
        elif gap > (_MAX_LETTER_SPACING if _WIDE.search(ends) else WORD_GAP) and " " not in ends:
            text += " "
        elif abs(gap - 1) < WORD_GAP and _TWO_WORDS.fullmatch(earlier.text[-2:] + run.text[:2]):
            text += "\u3000"  # pdfium drops a space that was drawn by itself, as browsers do
        text += run.text
    starts, tops, ends_, bottoms = zip(*(box for box, _ in placed), strict=True)
    box = Box(min(starts), min(tops), max(ends_), max(bottoms))
    return Run(text, direction, size, min(run.drawn for run in runs), box)


def _cut(runs: list[Run], direction: int) -> list[list[Run]]:
    """Cut a region into its columns, or else above and below each stretch that has some."""
    rows, gutter = bands(runs, direction), _MIN_GUTTER * main_size(runs)
    if len(columns := _columns(runs, direction, gutter)) > 1:
        return columns
    groups: list[list[Run]] = []
    covered: list[tuple[float, float]] = []
    for row in rows:
        spans = _merged([(box.start, box.end) for box in _boxes(row.runs, direction)], gutter)
        together = _merged(covered + spans, gutter)
        # A heading may span some of the columns beside it, and leave the others' gutters open.
        is_other_type = groups and not is_same_type(groups[-1][-1], row.runs[0])
        is_at_heading = is_other_type and (len(covered) == 1 or len(together) < len(covered))
        has_same_columns = len(together) > 1 or len(covered) == len(spans) == 1
        if groups and has_same_columns and not is_at_heading:
            groups[-1] += row.runs
            covered = together
        else:
            groups.append([*row.runs])
            covered = spans
    return _with_cells_whole(groups)


def _with_cells_whole(groups: list[list[Run]]) -> list[list[Run]]:
    """Undo each cut that passes through a table's row, whose cells were drawn one by one."""
    group_of = {run: number for number, group in enumerate(groups) for run in group}
    drawn = [*pairwise(sorted(group_of, key=lambda run: run.drawn))]
    through_text = {
        group_of[after]
        for before, after in drawn
        if is_under(before, after) and group_of[before] < group_of[after]
    }
    drawn_back_over = {
        number
        for before, after in drawn
        for number in range(group_of[after] + 1, group_of[before] + 1)
    }
    whole: list[list[Run]] = []
    for number, group in enumerate(groups):
        if number in through_text and number in drawn_back_over:
            whole[-1] += group
        else:
            whole.append(group)
    return whole


def _boxes(runs: list[Run], direction: int) -> list[Box]:
    return [run.seen(direction) for run in runs]


def _merged(spans: list[tuple[float, float]], gutter: float) -> list[tuple[float, float]]:
    """Merge the spans that no gutter parts."""
    merged: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if merged and start - merged[-1][1] < gutter:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def _columns(runs: list[Run], direction: int, gutter: float) -> list[list[Run]]:
    """Cut a region at the first gutter that parts columns of text, and not those of a table."""
    boxes = _boxes(runs, direction)
    spans = _merged([(box.start, box.end) for box in boxes], gutter)
    for (_, end), (_, next_end) in pairwise(spans):
        before = [run for run, box in zip(runs, boxes, strict=True) if box.end <= end]
        after = [run for run, box in zip(runs, boxes, strict=True) if box.end > end]
        beside = [run for run in after if run.seen(direction).end <= next_end]
        if _are_columns(before, beside, direction):
            return [before, after]
    return [runs]


def _are_columns(before: list[Run], after: list[Run], direction: int) -> bool:
    if main_direction(before) != main_direction(after):
        return True
    size, lines, others = (
        main_size(before + after),
        _rows(before, direction),
        _rows(after, direction),
    )
    width = (max(line.box.end for line in lines) - min(line.box.start for line in lines)) / size
    if width < _MIN_COLUMN_WIDTH or len(lines) == len(others) == 1:
        return False
    sides = sorted([(run.drawn, 0) for run in before] + [(run.drawn, 1) for run in after])
    n_stretches = sum(1 for _ in groupby(side for _, side in sides))
    if n_stretches == 2:
        # The wide spaces of a justified line are no gutter.
        return others[0].box.top < lines[-1].box.top - size / 2 or len(others) > 1
    # Cells that were drawn by turns, several lines at a time, are best read as they were drawn.
    # Columns that were drawn a line at a time can be told from a table only by their prose.
    is_full = [line.box.end - line.box.start >= _FULL_SHARE * width * size for line in lines]
    n_ended = sum(line.text.rstrip().endswith(("。", ".")) for line in lines)
    return (
        n_stretches > len(others) >= (2 if _WIDE.search(others[0].text) else _MIN_ROWS_BESIDE)
        and width >= _MIN_PROSE_WIDTH
        and 2 * sum(is_full) > len(lines) > 2 * n_ended
        and any(_PROSE.search(line.text) for line in lines)
    )


def _rows(runs: list[Run], direction: int) -> list[Run]:
    return [join_runs(band.runs, direction) for band in bands(runs, direction)]


def _read_uncut(runs: list[Run], direction: int) -> Block:
    """Read a column from its top. If lines stand side by side, only the drawing gives an order."""
    rows = bands(runs, direction)
    is_doubtful = any(_is_overprinted(row.runs, direction) for row in rows)
    if not is_doubtful and all(_is_one_line(row, direction) for row in rows):
        return Block([join_runs(row.runs, direction) for row in rows])
    as_drawn = _drawn_lines(runs)
    n_tangled = sum(_has_prose_side_by_side(line, direction) for line in as_drawn)
    lines = [join_runs(line, line[0].direction) for line in as_drawn]
    return Block(lines, is_doubtful or n_tangled >= _MIN_ROWS_BESIDE)


def _is_overprinted(row: list[Run], direction: int) -> bool:
    """Tell whether some words are printed over others, as where a correction covers them."""
    placed = sorted((run.seen(direction), run.size) for run in row)
    return any(
        min(before.end, after.end) - after.start > _MAX_GAP_IN_LINE * size
        and abs(before.bottom - after.bottom) < size / 2
        for (before, size), (after, _) in pairwise(placed)
    )


def _is_one_line(row: Band, direction: int) -> bool:
    """Tell whether a band is one line, which may have a bullet or a label set off before it."""
    if len(row.runs) == 1:
        return row.runs[0].direction == direction
    size = max(run.size for run in row.runs)
    spans = _merged(
        [(box.start, box.end) for box in _boxes(row.runs, direction)], _MIN_GUTTER * size
    )
    n_wide = sum(end - start >= _MIN_COLUMN_WIDTH * size for start, end in spans)
    is_turned = any(run.direction != direction for run in row.runs)
    return n_wide <= 1 and row.bottom - row.top < 2 * size and not is_turned


def _drawn_lines(runs: list[Run]) -> list[list[Run]]:
    """Group the runs that were drawn one after another along one line."""
    lines: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.drawn):
        if lines and run.direction == (last := lines[-1][-1]).direction:
            overlap = min(run.box.bottom, last.box.bottom) - max(run.box.top, last.box.top)
            if overlap > _TOUCH * min(run.size, last.size) and run.box.end > last.box.start:
                lines[-1].append(run)
                continue
        lines.append([run])
    return lines


def _has_prose_side_by_side(line: list[Run], direction: int) -> bool:
    size = main_size(line)
    spans = _merged([(box.start, box.end) for box in _boxes(line, direction)], _MIN_GUTTER * size)
    n_wide = sum(end - start >= _MIN_PROSE_WIDTH * size for start, end in spans)
    return n_wide > 1 and any(_PROSE.search(run.text) for run in line)
