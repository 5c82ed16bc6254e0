"""Tells the brackets that group a query's words from those that are only punctuation.

News is full of the second kind, as in (株)青葉 and 山田(45), and such a query must find its text.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

# They stand for the brackets that group. Folding leaves no control character in a query.
OPEN, CLOSE = "\2", "\3"
# A Japanese keyboard types ー or − for the minus.
MINUS_SIGNS = "−ー‐–-"
# Deeper brackets are ignored, so that no query can exhaust the stack.
MAX_DEPTH = 50

QUOTED = r'["“”〝]\s*[^"“”〝〟\s][^"“”〝〟]*["“”〟]'
CORNERED = r"「\s*[^「」\s][^「」]*」"
# Phrases are matched only so that the brackets and operators inside them are passed over.
_MARK = re.compile(
    rf"(?<![^\s(+{MINUS_SIGNS}])(?:{QUOTED}|{CORNERED})(?![^\s)])|[()]|(?<= )OR(?= )"
)
_SIGNED_BRACKET = re.compile(rf"(?<![^\s()])[+{MINUS_SIGNS}]\(")


def mark_groups(text: str, is_in_articles: Callable[[str], bool]) -> str:
    """Replace the brackets that group with `OPEN` and `CLOSE`, set off by spaces.

    A pair groups if it holds an OR or follows a sign. It also does if it touches no word outside
    it, unless an article has that very text.
    """
    marks = [(mark[0], mark.start()) for mark in _MARK.finditer(text)]
    ors = [place for mark, place in marks if mark == "OR"]
    signed = {bracket.end() - 1 for bracket in _SIGNED_BRACKET.finditer(text)}
    # What is written for a missing bracket lands in the extra place, which is cut off.
    characters = [*text, ""]
    for start, stop, depth in _pairs(marks, len(text)):
        if depth > MAX_DEPTH:
            characters[start] = characters[stop] = " "
            continue
        outside = text[max(start - 1, 0) : max(start, 0)] + text[stop + 1 : stop + 2]
        if start in signed:
            characters[start - 1], characters[start] = " ", f"{text[start - 1]}{OPEN} "
            characters[stop] = f" {CLOSE} "
        elif bisect_left(ors, start) < bisect_left(ors, stop) or (
            not outside.strip(" ()") and not is_in_articles(text[max(start, 0) : stop + 1])
        ):
            characters[start] = f" {OPEN} "
            characters[stop] = f" {CLOSE} " if start >= 0 else " "
    return "".join(characters[: len(text)])


def _pairs(marks: list[tuple[str, int]], length: int) -> Iterator[tuple[int, int, int]]:
    """Yield each pair's places and depth. A missing bracket is at -1, or at the text's length."""
    opened: list[int] = []
    for mark, place in marks:
        if mark == "(":
            opened.append(place)
        elif mark == ")":
            yield opened.pop() if opened else -1, place, len(opened) + 1
    while opened:
        yield opened.pop(), length, len(opened) + 1
