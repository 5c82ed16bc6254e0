"""Joins the lines that only a margin ended, across columns and pages."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nanameyomi.ingest.pdf_layout.order import WIDE, Block
from nanameyomi.ingest.pdf_layout.runs import SIZE_TOLERANCE, Run, is_same_type, is_under, main_size

# Lengths are in ems.
_PARAGRAPH_STEP = 1.3  # times a column's usual step; a longer one parts paragraphs
_MIN_MEASURE = 6  # no text is set in a narrower column
# A full line may end this far short of the margin. Letters of many widths leave the most room.
_WIDE_SLACK, _SLACK, _SLACK_SHARE = 1.2, 2.5, 0.15
_INDENT, _MAX_FIRST_INDENT = 0.6, 5
# Verse and lists are ragged: fewer than this share of their unfinished lines end at a margin.
_MIN_FULL_SHARE, _MIN_LINES_TO_JUDGE = 0.5, 4
# Words are being broken to fit if so many times more lines end in a hyphen than chance explains.
_HYPHEN_EXCESS = 3
_MIN_WIDTH_SHARE = 0.75  # of the line before, for a line in the middle of a sentence
_LONG_LINE = 20  # a heading or a list's item is seldom so long
_MAX_INTERRUPTION = 30  # lines of captions and footnotes between the halves of a sentence

_CLOSERS = '」』）】〕》〉"”’)\\]'
_NO_START = (
    "、。，．」』）ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々"  # never the start of a paragraph
)
_PARTICLES = "とでをがはのにもやな"  # after a quotation, they show that its sentence goes on
_SENTENCE_END = re.compile(rf"[。．！？.!?][{_CLOSERS}]*$|[」』]$")
_HAS_SENTENCE = re.compile(r"[。．！？、，]|[.!?,][\"”’)]*(?:\s|$)")
_ITEM = re.compile(r"\u3000|[•●○◎■□◆◇▲△▼▽★☆※①-⑳]|[-–*] |[(（]?\d{1,2}(?:[.)] |[．）](?!\d))")
_FIELD = re.compile(r"[A-Z][A-Za-z/-]+(?: [A-Za-z]+){0,2}: |(?:Copyright|©|\(c\)) ?\d{4}")
_UNBREAKABLE = re.compile(rf"[「『（]*(?:[^\s{WIDE}]+|.)[{_NO_START}？！]*")
_WIDE = re.compile(f"[{WIDE}]")
_NARROW = re.compile(f"[^{WIDE}]")
_BROKEN_WORD = "\0"  # stands for a hyphen at a line's end, until the whole text is known


class _Column:
    """Lines of one size that stand each under the one before."""

    def __init__(self, runs: list[Run], page: int) -> None:
        self.page, self.size = page, runs[0].size
        self.lines = [_Line(run, self, place) for place, run in enumerate(runs)]
        ends = sorted(run.box.end for run in runs)
        self.end = ends[-1 - len(ends) // 10]  # a few lines may overhang the margin
        self.width = (self.end - min(run.box.start for run in runs)) / self.size
        steps = sorted(after.box.bottom - before.box.bottom for before, after in pairwise(runs))
        self.step = steps[len(steps) // 3] if steps else 0
        are_full = [
            line.reaches_margin(following.word_width, line.slack)
            for line, following in pairwise(self.lines)
            if not line.ends_sentence
        ]
        is_ragged = sum(are_full) < _MIN_FULL_SHARE * len(are_full)
        self.is_ragged = is_ragged and len(are_full) >= _MIN_LINES_TO_JUDGE


class _Line:
    """A line of a column, with what decides whether its paragraph goes on."""

    def __init__(self, run: Run, column: _Column, place: int) -> None:
        self.run, self.column, self.place = run, column, place
        self.text = run.text.lstrip(" ").rstrip()
        self.width = (run.box.end - run.box.start) / run.size
        self.ends_sentence = bool(_SENTENCE_END.search(self.text[-8:]))
        self.is_prose = bool(_HAS_SENTENCE.search(self.text))
        is_all_wide = not _NARROW.search(self.text)
        self.slack = _WIDE_SLACK if is_all_wide else max(_SLACK, _SLACK_SHARE * self.width)
        # The first word would have stood on the line before, if there had been room for it.
        word = _UNBREAKABLE.match(self.text)
        self.word_width = self.width * len(word[0] if word else "") / len(self.text)

    @property
    def is_last(self) -> bool:
        return self is self.column.lines[-1]

    def neighbours(self) -> list["_Line"]:
        around = self.column.lines[max(self.place - 1, 0) : self.place + 2]
        return [line for line in around if line is not self]

    def reaches_margin(self, word_width: float, slack: float = 0) -> bool:
        """Tell whether a word had no room before the column's margin, or that of a picture."""
        end, size = self.run.box.end, self.run.size
        if self.column.end - end < (word_width + slack) * size:
            return self.column.width >= _MIN_MEASURE
        return self.width >= _MIN_MEASURE and any(
            abs(line.run.box.end - end) < (word_width - 0.5) * size and not line.ends_sentence
            for line in self.neighbours()
        )

    def is_flush(self) -> bool:
        """Tell whether it starts about where a neighbour does, as one set to the right does not."""
        offsets = [self.run.box.start - line.run.box.start for line in self.neighbours()]
        return min(offsets, default=0) < _MAX_FIRST_INDENT * self.run.size

    def is_indented(self) -> bool:
        starts = [line.run.box.start for line in self.neighbours()]
        return bool(starts) and self.run.box.start - min(starts) > _INDENT * self.run.size


def join_lines(pages: list[list[Block]]) -> tuple[str, list[int]]:
    """Give the text with a line for each paragraph, and the pages whose order is in doubt."""
    columns = (column for number, page in enumerate(pages, 1) for column in _columns(number, page))
    lines = [line for column in columns for line in column.lines]
    doubtful = {n for n, page in enumerate(pages, 1) if any(block.is_doubtful for block in page)}
    heading_size = (1 + SIZE_TOLERANCE) * main_size(line.run for line in lines)
    paragraphs: list[str] = []
    taken: set[_Line] = set()
    for place, line in enumerate(lines):
        if line in taken:
            continue
        is_heading = line.run.size > heading_size
        paragraph = _paragraph_from(place, lines, taken, may_skip=not is_heading)
        taken.update(paragraph)
        if is_heading or _is_prose(paragraph):
            paragraphs.append(_join(paragraph))
        else:  # a list, whose longest lines only look full
            paragraphs += (item.text for item in paragraph)
        if not is_heading and paragraph[-1] is not lines[-1] and _is_left_open(paragraph):
            doubtful.add(paragraph[-1].column.page)
    return _mend_hyphens("\n".join(paragraphs), len(lines)), sorted(doubtful)


def _columns(page: int, blocks: list[Block]) -> Iterator[_Column]:
    stacked: list[Run] = []
    for run in (run for block in blocks for run in block.lines):
        if stacked and not is_under(stacked[-1], run):
            yield _Column(stacked, page)
            stacked = []
        stacked.append(run)
    if stacked:
        yield _Column(stacked, page)


def _paragraph_from(
    place: int, lines: list[_Line], taken: set[_Line], *, may_skip: bool
) -> list[_Line]:
    """Gather a paragraph's lines. Captions and footnotes may stand inside one of its sentences."""
    paragraph, n_skipped = [lines[place]], 0
    for later in range(place + 1, len(lines)):
        line, following = paragraph[-1], lines[later]
        is_open = may_skip and line.is_last and not line.ends_sentence and _is_prose(paragraph)
        is_aside = following in taken or not is_same_type(line.run, following.run)
        if is_open and n_skipped < _MAX_INTERRUPTION and (is_aside or _is_label(following, line)):
            n_skipped += 1
        elif not is_aside and _goes_on(paragraph, following):
            paragraph.append(following)
            n_skipped = 0
        else:
            break
    return paragraph


def _is_label(candidate: _Line, line: _Line) -> bool:
    """Tell whether a line is a lone label, such as a running head that no other page repeats."""
    is_short = candidate.width < line.width - _SLACK
    return is_short and len(candidate.column.lines) == 1 and not candidate.is_prose


def _goes_on(paragraph: list[_Line], following: _Line) -> bool:
    line = paragraph[-1]
    if following.text[0] in _NO_START:
        return True
    if line.text[-1] in "」』" and following.text[0] in _PARTICLES:
        return _is_wrapped(paragraph, following)
    if "\t" in line.text + following.text:
        return _hangs_beside_label(line, following)
    if _are_fields(line, following):
        return False
    step = following.run.box.bottom - line.run.box.bottom
    is_spaced = (
        following.column.page == line.column.page
        and following.run.box.start < line.run.box.end
        and step > _PARAGRAPH_STEP * line.column.step + line.run.size / 4
    )
    if not (is_spaced or _ITEM.match(following.text) or line.ends_sentence):
        return _is_wrapped(paragraph, following)
    # Against any of those signs of a new paragraph, only a line that is quite full goes on.
    is_full = not line.column.is_ragged and _is_full(paragraph, following, slack=0.1)
    if line.ends_sentence:
        is_new = is_spaced or following.is_indented() or following.text[0] in "「『"
        is_measured = len(paragraph) > 1 or not (line.is_last or following.ends_sentence)
        return is_full and is_measured and not (is_new or _ITEM.match(following.text))
    is_in_list = _ITEM.match(following.text) and _ITEM.match(paragraph[0].text.lstrip("\u3000"))
    return is_full and _is_prose(paragraph) and not is_in_list


def _hangs_beside_label(line: _Line, following: _Line) -> bool:
    """Tell whether a sentence that began beside a label, as in a form, goes on under itself."""
    label, _, text = line.text.partition("\t")
    indent = (following.run.box.start - line.run.box.start) / line.run.size
    is_open = line.is_prose and not line.ends_sentence and line.reaches_margin(1, line.slack)
    return is_open and "\t" not in text + following.text and indent > len(label)


def _are_fields(line: _Line, following: _Line) -> bool:
    """Tell whether either line is of a form, whose short lines may end together by chance."""
    if _FIELD.match(following.text):
        return not re.search("(?: [a-z]+|,)$", line.text) or bool(_FIELD.match(line.text))
    is_field = _FIELD.match(line.text) and not following.text[0].islower()
    return bool(is_field) and any(
        _FIELD.match(other.text) and not other.ends_sentence for other in line.neighbours()
    )


def _is_wrapped(paragraph: list[_Line], following: _Line) -> bool:
    """Tell whether a line that stops inside a sentence was stopped by a margin."""
    line = paragraph[-1]
    # A sentence that begins on a line must go on, unless it is a credit in brackets.
    has_begun = "。" in line.text and line.text[-1] not in _CLOSERS
    if len(paragraph) > 1 and line.width > _MIN_WIDTH_SHARE * paragraph[-2].width:
        has_begun |= "。" in paragraph[-2].text + following.text and line.text[-1] not in _CLOSERS
    if has_begun and line.width >= _MIN_MEASURE and not following.is_indented():
        return True
    is_english_line = " " in line.text and line.width >= _MIN_MEASURE
    if following.text[0].islower() and (is_english_line or line.text.endswith("-")):
        return True
    if line.width >= _LONG_LINE and not line.is_last and re.search(" [a-z]+$", line.text):
        return True
    if line.column.is_ragged or not line.is_flush():
        return False
    slack = max(_SLACK, line.slack)
    is_as_wide = len(paragraph) > 1 and abs(line.width - paragraph[-2].width) < slack
    is_tail = line.is_prose and following.ends_sentence and following.width <= line.width
    return _is_full(paragraph, following, slack) or is_as_wide or is_tail


def _is_full(paragraph: list[_Line], following: _Line, slack: float) -> bool:
    line = paragraph[-1]
    if len(line.column.lines) > 1:
        return line.reaches_margin(following.word_width, slack)
    # A line that stands alone shows no margin, but the column before or after it does.
    measure = paragraph[-2].width if len(paragraph) > 1 else following.column.width
    room = measure - line.width if following.is_last else abs(measure - line.width)
    return line.width >= _MIN_MEASURE and room < following.word_width + slack


def _is_prose(paragraph: list[_Line]) -> bool:
    return any(line.is_prose for line in paragraph)


def _is_left_open(paragraph: list[_Line]) -> bool:
    """Tell whether a column ends in the middle of a sentence, whose rest was not found."""
    line = paragraph[-1]
    is_cut = line.is_last and not line.ends_sentence and line.text[-1] not in _CLOSERS
    return is_cut and len(paragraph) > 1 and _is_prose(paragraph) and line.reaches_margin(1)


def _join(paragraph: list[_Line]) -> str:
    pieces = [paragraph[0].text]
    for line in paragraph[1:]:
        last, first = pieces[-1][-2:], line.text[0]
        if re.fullmatch("[A-Za-z][-\xad]", last) and first.islower():
            pieces[-1] = pieces[-1][:-1] + _BROKEN_WORD * (last[-1] == "-")
        elif not (_WIDE.search(last + first + line.text[1:2]) or re.fullmatch(r"\S[-–—/]", last)):
            pieces.append(" ")
        pieces.append(line.text)
    return "".join(pieces)


def _mend_hyphens(text: str, n_lines: int) -> str:
    """Drop the hyphens that only broke a word. The text's other words are the best evidence."""
    if not (n_broken := text.count(_BROKEN_WORD)):
        return text
    words = {*re.findall(r"[\w\0]+", text.lower()), *re.findall(r"\b\w+-\w+", text.lower())}
    hyphens_per_word = len(re.findall("[a-z]-[a-z]", text)) / (text.count(" ") + 1)
    breaks_words = n_broken > _HYPHEN_EXCESS * hyphens_per_word * n_lines

    def mend(found: re.Match[str]) -> str:
        first, second = found[1].lower(), found[2].lower()
        is_compound = f"{first}-{second}" in words or {first, second} <= words or not breaks_words
        return found[1] + "-" * (is_compound and first + second not in words)

    return re.sub(r"\b(\w+)\0(?=(\w+))", mend, text).replace(_BROKEN_WORD, "")
