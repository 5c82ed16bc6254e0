"""Describes a document as lines, whether it came as plain text or as markup."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

# Sizes are in bytes of UTF-8, in which Japanese and English say about as much per unit.
MAX_HEADLINE_SIZE = 250
_SENTENCE = re.compile(r"[。｡]|[^\W\d][^\W\d]\.[\"'”’)]*(?:$|<)|[ぁ-ん]．")
_MIN_SENTENCE_SIZE = 16  # which "No." and "Alder Inc." are not
_HEADING_TAG = re.compile(r"<(h[1-5])>(.*)</\1>", re.IGNORECASE)
_AFTER_HEADING_TAG = re.compile(r"^(<(h[1-5])>[^<\n]*</\2>)(?=.)", re.IGNORECASE | re.MULTILINE)
CENTRED, _CENTRING = "centred", " " * 8  # the style of a plain line that is far indented
# Text is wrapped at a margin in this range of columns, and a line that reaches it is this full.
_MARGINS, _MIN_FILL = range(40, 133), 0.8
_MIN_WRAPPED_SHARE, _MIN_WRAPPED_LINES = 0.25, 2
_MIN_MAIL_MARGIN, _MAX_OVERHANG = 56, 4  # in columns; closing punctuation may pass the margin
_OPENS_A_PARAGRAPH = re.compile(r"[\s>■□◆◇●○▼▽・※【<*=_-]|[A-Z][A-Z -]+:|\d+[.)] |\w{1,8}：")
_CLOSES_A_PARAGRAPH = re.compile(r"[。！？>=_─━-]$")


@dataclass(frozen=True)
class Line:
    """A paragraph, a heading or a table's cell, which is never blank."""

    text: str
    style: str = ""  # the tags and classes around it, as in "div.story span"
    # How strongly it is set off from the line before. It is 0 within a block. In plain text it
    # counts blank lines, and in markup it grows with the element that ends there.
    gap: int = 0
    is_link: bool = False
    follows_cell: bool = False  # it goes on in the table row of the line before
    label: str = ""  # of a cell, as its table's header gives it
    is_label: bool = False  # it is such a header
    time: str = ""  # what a <time> element in it states for machines
    opens_page: bool = False  # a form feed comes before it

    @cached_property
    def size(self) -> int:
        return len(self.text.encode(errors="replace"))

    @cached_property
    def has_sentence(self) -> bool:
        return self.size >= _MIN_SENTENCE_SIZE and bool(_SENTENCE.search(self.text))

    @property
    def is_prose(self) -> bool:
        return self.has_sentence or self.size > MAX_HEADLINE_SIZE

    @property
    def heading_level(self) -> int:
        """The number of its heading tag, or 0 if it is no heading."""
        return int(self.style[1]) if re.match(r"h[1-6]\b", self.style) else 0


def joined(lines: Iterable[Line]) -> str:
    """Give the lines' text, with the cells of a table's row on one line."""
    return "".join((" " if line.follows_cell else "\n") + line.text for line in lines)[1:]


def plain_lines(text: str) -> list[Line]:
    """Cut plain text into lines. One such as <H1>…</H1> is a heading, as KH Coder has it."""
    lines, gap, opens_page = [], 0, False
    text = re.sub("(?<=[^\n])\f", "\n\f", text) if "\f" in text else text
    for written in _AFTER_HEADING_TAG.sub("\\1\n", text).split("\n"):
        opens_page |= written.startswith("\f")
        if not (stripped := written.strip(" \t\xa0\f\ufeff")) or stripped.isspace():
            gap += 1
            continue
        if heading := _HEADING_TAG.fullmatch(stripped.strip()):
            lines.append(Line(heading[2].strip() or "-", heading[1].lower(), gap + 1))
        else:
            style = CENTRED * written.startswith(_CENTRING)
            lines.append(Line(stripped, style, gap, opens_page=opens_page))
        gap, opens_page = 0, False
    return lines


def unwrapped(lines: Sequence[Line], *, is_mail: bool = False) -> list[Line]:
    """Join the lines that only a fixed margin broke. Text with no such margin stays as it is."""
    widths = [len(line.text.encode("cp932", "replace")) for line in lines]
    # A web address or a table may run past the margin, so the very longest lines do not count.
    margin = sorted(widths)[len(widths) * 9 // 10] if widths else 0
    # Most lines of a mail are greetings and addresses, so one cut sentence must show the margin.
    shown = _margin_of_cut_sentence(lines, widths) if is_mail else None
    if (margin := shown or margin) not in _MARGINS:
        return [*lines]
    runs_on = [
        _MIN_FILL * margin <= width + len(re.split("[^!-~]", following.text, maxsplit=1)[0])
        and width <= margin / _MIN_FILL
        and not (following.gap or line.style or following.style)
        and not (_CLOSES_A_PARAGRAPH.search(line.text) or _OPENS_A_PARAGRAPH.match(following.text))
        for line, following, width in zip(lines, lines[1:], widths, strict=False)
    ]
    n_cut = sum(not line.text.endswith(".") for line in compress(lines, runs_on))
    if not shown and n_cut < max(_MIN_WRAPPED_LINES, _MIN_WRAPPED_SHARE * len(lines)):
        return [*lines]
    paragraphs: list[list[Line]] = []
    for line, continues in zip(lines, [False, *runs_on], strict=True):
        if continues:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [
        replace(parts[0], text=run_together(part.text for part in parts)) for parts in paragraphs
    ]


def _margin_of_cut_sentence(lines: Sequence[Line], widths: list[int]) -> int | None:
    """Give the width at which a Japanese sentence breaks off, if no other runs further."""
    places = [place for place, line in enumerate(lines) if re.search("[。、]", line.text)]
    widest = max((widths[place] for place in places), default=0)
    is_cut = any(
        widths[place] >= max(widest - _MAX_OVERHANG, _MIN_MAIL_MARGIN)
        and re.search(r"[\w、]$", lines[place].text)
        and any(
            not line.gap and re.search("[。、]", line.text) for line in lines[place + 1 : place + 2]
        )
        for place in places
    )
    return widest if is_cut else None


def run_together(pieces: Iterable[str]) -> str:
    """Join the pieces of a paragraph, with a space between them unless either is Japanese."""
    return re.sub("(?<=[\u3000-\uffff])\n|\n(?=[\u3000-\uffff])", "", "\n".join(pieces)).replace(
        "\n", " "
    )
