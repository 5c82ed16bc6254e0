"""Finds the marks by which lines can recur: a wording, a label, a date or a style.

A mark is a string that the user can also type, to say where a file's articles part.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from nanameyomi.ingest.dates import find_date
from nanameyomi.ingest.lines import Line

DATE, EACH_LINE, BLANK_LINE = "<date>", "<line>", "<blank>"
COPYRIGHT = "©"

_MAX_WORDING_LENGTH = 60  # a longer line that recurs is text, and no part of a form
_MAX_DATE_LINE_LENGTH = 100
_LABEL = re.compile(
    r"\s*[■□◆◇●○▼▽]?(?:([^\W\d][\w /()（）・-]{0,24}?)\s*(?::(?!//)|：|\t)"
    r"|[【\[［]([^\W\d]{1,12})[】\]］])\s*"
)
_NUMBER = re.compile(r"[A-Za-z]*\d(?:[A-Za-z\d]|[,.](?=\d))*")
_RULE = re.compile(r"([^\w\s]|_)(?: ?\1){2,}")
_COPYRIGHT = re.compile(r"(copyright\b|©|\(c\) )|.{0,80}all rights reserved\.?$", re.IGNORECASE)
_BULLET = re.compile("[■□◆◇●○◎▼▽★☆#]+")


def label_of(line: Line) -> tuple[str, str]:
    """Part a line such as "LENGTH: 20 words" into its label and its value. The label may be ""."""
    if line.label or not (found := _LABEL.match(line.text)):
        return line.label, line.text
    return found[1] or found[2], line.text[found.end() :]


def is_rule(line: Line) -> bool:
    return bool(_RULE.fullmatch(line.text))


def date_in(line: Line) -> str | None:
    is_short = len(line.text) <= _MAX_DATE_LINE_LENGTH and not line.has_sentence
    return find_date(line.text) if is_short else None


def wording(text: str) -> str:
    """Spell a line so that its numbers do not matter: "12 of 74" becomes "0 of 0"."""
    return _NUMBER.sub("0", " ".join(unicodedata.normalize("NFKC", text).split()))


def find_marks(lines: Sequence[Line]) -> dict[str, list[int]]:
    """Give the places of the lines that have each mark, for the marks that recur."""
    places = defaultdict(list)
    for place, line in enumerate(lines):
        if line.style and line.gap:
            places[f"<{line.style}>"].append(place)
        if mark := _mark_in_text(line):
            # A notice of two lines, or a date above a headline with a date, is one occurrence.
            is_second = mark in (COPYRIGHT, DATE) and places[mark][-1:] == [place - 1]
            places[mark] += [place] * (not is_second)
    return {mark: found for mark, found in places.items() if len(found) > 1}


def _mark_in_text(line: Line) -> str | None:
    if is_copyright(line):
        return COPYRIGHT
    if label := label_of(line)[0]:
        return f"{label}:"
    if date_in(line):
        return DATE
    if bullet := not is_rule(line) and _BULLET.match(line.text):
        return bullet[0]
    return wording(line.text) if len(line.text) <= _MAX_WORDING_LENGTH or is_rule(line) else None


def is_copyright(line: Line) -> bool:
    return len(line.text) < 4 * _MAX_WORDING_LENGTH and bool(_COPYRIGHT.match(line.text))


def places_of(mark: str, lines: Sequence[Line], marks: dict[str, list[int]]) -> list[int]:
    """Find the lines that a user's mark means: one of `marks`, or else how the lines begin."""
    if mark in (EACH_LINE, BLANK_LINE):
        return [at for at, line in enumerate(lines) if mark == EACH_LINE or line.gap or not at]
    start = wording(mark)
    if found := marks.get(mark) or marks.get(start):
        return found
    return [
        place
        for place, line in enumerate(lines)
        if wording(line.text[: 4 * len(mark)]).startswith(start)
        or re.match(rf"<{re.escape(mark.strip('<>').lower())}[ .>]", f"<{line.style}>")
    ]
