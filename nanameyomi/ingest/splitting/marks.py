"""Finds the marks by which lines can recur: a wording, a label, a date or a style.

A mark is a string that the user can also type, to say where a file's articles part.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from nanameyomi.ingest.dates import find_date, parse_date
from nanameyomi.ingest.lines import Line
from nanameyomi.messages import Message

DATE, EACH_LINE, BLANK_LINE = "<date>", "<line>", "<blank>"
PAGE, HEADLINE = "<page>", "<headline>"
_MARK_NAMES = {
    DATE: Message("mark_date"),
    EACH_LINE: Message("mark_line"),
    BLANK_LINE: Message("mark_blank"),
    PAGE: Message("mark_page"),
    HEADLINE: Message("mark_headline"),
}
COPYRIGHT = "©"

_MAX_WORDING_LENGTH = 60  # a longer line that recurs is text, and no part of a form
_MAX_DATE_LINE_LENGTH = 100
_LABEL = re.compile(
    # A short label may be spaced out to the width of the others.
    r"\s*[■□◆◇●○▼▽]?(?:([^\W\d](?:(?:\u3000+\w){1,3}|[\w /()（）・-]{0,24}?))\s*(?::(?!//)|：|\t)"
    r"|[【\[［]([^\W\d]{1,12})[】\]］])\s*"
)
_NUMBER = re.compile(r"[A-Za-z]*\d(?:[A-Za-z\d]|[,.](?=\d))*")
_RULE = re.compile(r"([^\w\s]|_)(?: ?\1){2,}")
_COPYRIGHT = re.compile(r"(copyright\b|©|\(c\) )|.{0,80}all rights reserved\.?$", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(19|20)\d{6}")
_CREDIT = re.compile(r"新聞|日報|[朝夕]刊|\d ?(?:ページ|頁|文?字)")
_BULLET = re.compile("[■□◆◇●○◎▼▽★☆#]+")


def label_of(line: Line) -> tuple[str, str]:
    """Part a line such as "LENGTH: 20 words" into its label and its value. The label may be ""."""
    if line.label or not (found := _LABEL.match(line.text)):
        return line.label, line.text
    return found[1] or found[2], line.text[found.end() :]


def is_rule(line: Line) -> bool:
    return bool(_RULE.fullmatch(line.text))


def date_in(line: Line) -> str | None:
    if len(line.text) > _MAX_DATE_LINE_LENGTH or line.has_sentence:
        return None
    if _COMPACT_DATE.fullmatch(line.text) and parse_date(line.text):
        return line.text
    return find_date(line.text) or (line.time if line.time and parse_date(line.time) else None)


def name_of_mark(mark: str) -> Message | str:
    """Give a mark as a reader should see it: in words, unless it is the file's own text."""
    return _MARK_NAMES.get(mark, mark)


def is_credit(line: Line) -> bool:
    """Tell whether a dated line also names a newspaper, an edition, a page or a length."""
    return bool(_CREDIT.search(line.text))


def _stray_dates(lines: Sequence[Line], places: list[int]) -> set[int]:
    """Find the dates in headlines and texts, in a file that dates its articles in their credits."""

    def shape(place: int) -> tuple[bool, str]:
        text, date = lines[place].text, date_in(lines[place]) or ""
        return text.lstrip().startswith(date), date.lstrip("0123456789")[:1]

    credits = {place for place in places if is_credit(lines[place])}
    if len(credits) < max(2, len(places) / 2):
        return set()
    shapes = {*map(shape, credits)} if len(credits) < len(places) else set()
    return {place for place in places if place not in credits and shape(place) not in shapes}


def wording(text: str) -> str:
    """Spell a line so that its numbers do not matter: "12 of 74" becomes "0 of 0"."""
    return _NUMBER.sub("0", " ".join(unicodedata.normalize("NFKC", text).split()))


def find_marks(lines: Sequence[Line]) -> dict[str, list[int]]:
    """Give the places of the lines that have each mark, for the marks that recur."""
    labels = [label_of(line)[0] for line in lines]
    counts, places = Counter(labels), defaultdict[str, list[int]](list)
    for place, (line, label) in enumerate(zip(lines, labels, strict=True)):
        # A word before a colon that comes only once is a part of the line.
        for mark in _marks_of(line, label if counts[label] > 1 else ""):
            places[mark].append(place)
    for mark in [mark for mark in (COPYRIGHT, DATE) if mark in places]:
        strays = _stray_dates(lines, places[mark]) if mark == DATE else set()
        kept: list[int] = []
        for place in places[mark]:
            # A notice of two lines, or a date above a headline with a date, is one occurrence.
            kept += [place] * (place not in strays and kept[-1:] != [place - 1])
        places[mark] = kept
    return {mark: found for mark, found in places.items() if len(found) > 1}


def _marks_of(line: Line, label: str) -> Iterator[str]:
    if line.style and line.gap:
        yield f"<{line.style}>"
    if bullet := not is_rule(line) and _BULLET.match(line.text):
        yield bullet[0]
    if is_copyright(line):
        yield COPYRIGHT
    elif label:
        yield f"{label}:"
    elif date_in(line):
        yield DATE
    elif is_rule(line) or (len(line.text) <= _MAX_WORDING_LENGTH and not bullet):
        yield wording(line.text)


def is_copyright(line: Line) -> bool:
    return len(line.text) < 4 * _MAX_WORDING_LENGTH and bool(_COPYRIGHT.match(line.text))


def _headline_places(lines: Sequence[Line]) -> list[int]:
    """Find a short line above each stretch of text. If the file has blank lines, it follows one."""
    has_gaps = any(line.gap for line in lines[1:])
    places, run = [], list[int]()
    for place, line in enumerate(lines):
        if not line.is_prose:
            run += [place] * bool(line.gap or not has_gaps or not place)
        elif run:
            # A byline may stand above the next headline, and then the wider gap tells them apart.
            places.append(run[0] and max(run, key=lambda at: lines[at].gap))
            run = []
    # Where articles are set further apart than sections are, the other lines are subheadings.
    widest = max((lines[place].gap for place in places if place), default=0)
    apart = [place for place in places if lines[place].gap == widest or not place]
    return apart if len(apart) > 2 else places


def places_of(mark: str, lines: Sequence[Line], marks: dict[str, list[int]]) -> list[int]:
    """Find the lines that a user's mark means: one of `marks`, or else how the lines begin."""
    if mark in (EACH_LINE, BLANK_LINE):
        return [at for at, line in enumerate(lines) if mark == EACH_LINE or line.gap or not at]
    if mark == PAGE:
        return [at for at, line in enumerate(lines) if line.opens_page or not at]
    if mark == HEADLINE:
        return _headline_places(lines)
    start = wording(mark)
    if found := marks.get(mark) or marks.get(start):
        return found
    return [
        place
        for place, line in enumerate(lines)
        if wording(line.text[: 4 * len(mark)]).startswith(start)
        or re.match(rf"<{re.escape(mark.strip('<>').lower())}[ .>]", f"<{line.style}>")
    ]
