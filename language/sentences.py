"""Cuts a text into sentences, in linear time and with offsets into the text as given."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from language.abbreviations import is_abbreviation

# A longer stretch in brackets is a passage, or its closing bracket belongs to another.
MAX_QUOTE_LENGTH = 300
# In a wrapped text, a line that fills this share of the width runs on into the next.
_FULL_SHARE = 0.84
# Mail and PDF are wrapped to widths in this range, in characters.
_MIN_WRAP_WIDTH, _MAX_WRAP_WIDTH = 10, 160

LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_BLANK = " \t\u3000\xa0\u200b\ufeff"
_CLOSER_OF = dict(zip("「『｢“〝（(［[【〔〈《｛", "」』｣”〟))]]】〕〉》｝", strict=True))
_SAME_BRACKET = {"）": ")", "］": "]"}  # people open in one width and close in the other
_QUOTES = '」』｣”〟"'
_CLOSERS = re.escape("".join([*_CLOSER_OF.values(), *_SAME_BRACKET]))
_BRACKET = re.compile(f'[{re.escape("".join(_CLOSER_OF))}{_CLOSERS}"]')
_MARKS = "。｡．！？!?.‼⁇⁈⁉"
_EMOJI = "\U0001f300-\U0001faff☀-☄☺♡♥♪-♬✊-✌✨❗❣❤⭐"
# What follows the opening bracket of (笑), (拍手) or a face such as (^^) or (T_T).
_FACE = (
    r"(?:[苦爆微]?笑い?|[泣涙汗怒爆]|拍手|(?=[^()（）]{0,8}[\^＾_＿´｀ω∀▽≧◕Д])"
    r"(?:[^\w()（）]|[_ωДдoOTtmvノﾉ]){2,12})[)）]"
)
_FLOURISH = rf"(?:[{_EMOJI}\ufe0f\u200d]|[（(]{_FACE})"
# The pattern opens with one set of characters, which lets the search skip all others quickly.
_STOP = re.compile(
    rf"[{_MARKS}▼▲◆{_EMOJI}（(](?:(?<=[{_MARKS}])"
    # Front-page columns end a paragraph with a black mark in place of the full stop.
    r"|(?<=[ただるいうすかんくむつぬ」\u3099][▼▲◆])"
    # Casual writing ends a sentence with an emoji or a face, after a predicate or a final particle.
    rf"|(?<=[ただるいうすんねよなわぞさー〜～\u3099].)(?:(?<=[{_EMOJI}])|(?<=[（(]){_FACE}))"
    rf"(?:[{_MARKS}]|{_FLOURISH})*(?:[{_CLOSERS}’]|[\"'](?!\w)| ''(?!\S))*"
)
_RUNS_ON = re.compile(
    r"[、，,]|と(?!ころ[がで]|にかく|もかく|もあれ|ても|き[にど]|うとう|りわけ|りあえず)|って|など"
    r"|なんて|を|の[はがをにでだ]|の(?![ぁ-ゖ])|[がはもにでやへ](?![ぁ-ゖ])|で[あす]|だ[。っと]"
    r"|への|に[はも]|につい|から(?![ぁ-ゖ])|みたい|っぽ|らし[いく]|が(?!っ|ん)"
)
_MORE_QUOTES = re.compile(r"(?:[「『][^「」『』]{1,60}[」』]){1,8}")
# Who spoke, after a quoted question or cry: "Why?" Tom asked.
_ATTRIBUTION = re.compile(
    r" (?:[A-Z][\w.]* ){1,3}(?:asked|asks|said|says|cried|shouted|replied|wondered|demanded)"
    r"(?:[.,]| (?!that\b|the\b|s?he\b|it\b|they\b))"
)
_SOURCE = re.compile(r" ?[(（][^()（）.。]{1,40}[)）]")  # after a quotation: (Smith 55)
_SPACED_DOTS = re.compile(r"(?: \.){1,3}(?!\w)")
# An item of an English list that runs along one line: 1. or 2) or • 3. or b.
_LIST_ITEM = re.compile(r"(?<!\S)(?:[•⁃] ?)?(\d{1,2}|[a-z])(\.\)|[.)]) (?=[A-Z])")
_ADDRESS_GOES_ON = re.compile(r"[\w.]{1,64}@")
_NUMERALS = "〇一二三四五六七八九十"
_ITEM_NUMBER = re.compile(r"[\d一二三四五六七八九十IVXⅠ-Ⅻ.．]{1,5}")
_NOT_BLANK = re.compile(rf"[^\s{_BLANK}]")
_LETTER = re.compile(r"[^\W_]")


class Span(NamedTuple):
    """A sentence without the white space around it."""

    start: int
    stop: int
    n_line_breaks: int  # before it: 0 inside a paragraph, 2 or more after a blank line


def split_sentences(text: str) -> list[Span]:
    """Return the place of each sentence. A full stop inside quotes or brackets ends none."""
    spans: list[Span] = []
    has_words = False  # whether the last span does
    for line_start, line_stop, n_line_breaks in _paragraphs(text):
        line, start = text[line_start:line_stop], 0
        for stop in _sentence_ends(line):
            first = _NOT_BLANK.search(line, start, stop)
            if first is None:
                continue
            is_worded = bool(_LETTER.search(line, start, stop))
            if spans and not (is_worded and has_words):
                # Dots or a row of stars are no sentence; on a line of their own they part two.
                spans[-1] = spans[-1]._replace(stop=line_start + stop)
            else:
                if n_line_breaks and spans:
                    n_line_breaks += _ends_in_ornament(text, spans[-1])
                spans.append(Span(line_start + first.start(), line_start + stop, n_line_breaks))
            has_words, start, n_line_breaks = has_words or is_worded, stop, 0
    return spans


def _ends_in_ornament(text: str, span: Span) -> bool:
    *above, last_line = LINE_BREAK.split(text[span.start : span.stop])
    return bool(above) and not _LETTER.search(last_line)


def _paragraphs(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield the start and stop of each line that holds anything, and the line breaks before it.

    In a text that was wrapped to a width, as mail and PDF are, a full line runs on into the next.
    """
    starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]
    lines = [line.rstrip(_BLANK) for line in LINE_BREAK.split(text)]
    full = _full_length(lines)
    opened, n_line_breaks = None, 0
    for start, line, below in zip(starts, lines, [*lines[1:], ""], strict=True):
        if not line:
            n_line_breaks += 1
            continue
        opened = start if opened is None else opened
        if len(line) < full or not _may_continue(below):
            yield opened, start + len(line), n_line_breaks
            opened, n_line_breaks = None, 1


def _may_continue(line: str) -> bool:
    """Return whether a line can continue the one above, which a blank or indented one cannot."""
    return bool(line) and line[0] not in _BLANK


def _full_length(lines: list[str]) -> float:
    """Return the length from which a line is full, or infinity if the text is not wrapped."""
    filled = [line for line in lines if line]
    if len(filled) < 3:
        return float("inf")
    width = sorted(map(len, filled))[-1 - len(filled) // 10]  # a title or a link may stick out
    full = [
        line
        for line, below in pairwise(lines)
        if len(line) >= _FULL_SHARE * width and _may_continue(below)
    ]
    n_broken = sum(line[-1].isalnum() or line[-1] in "、，," for line in full)
    has_sentences = any(_STOP.search(line[:-2]) for line in filled)  # unlike a list of headlines
    breaks_sentences = n_broken >= max(2, len(full) / 2)
    is_wrapped = _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH and breaks_sentences and has_sentences
    return _FULL_SHARE * width if is_wrapped else float("inf")


def _sentence_ends(line: str) -> Iterator[int]:
    """Yield where each sentence of a line stops, and last the line's length."""
    if not _LIST_ITEM.match(line):
        return _ends_at_stops(line)
    items = _list_items(line)
    stops = [*(len(line[: item.start()].rstrip()) for item in items[1:]), len(line)]
    return (
        item.end() + end
        for item, stop in zip(items, stops, strict=True)
        for end in _ends_at_stops(line[item.end() : stop])
    )


def _list_items(line: str) -> list[re.Match[str]]:
    """Find the markers that count on from the one that opens the line, and are written like it."""

    def number(item: re.Match[str]) -> int:
        return int(item[1]) if item[1].isdecimal() else ord(item[1])

    items: list[re.Match[str]] = []
    for item in _LIST_ITEM.finditer(line):
        if not items or (number(item), item[2]) == (number(items[-1]) + 1, items[-1][2]):
            items.append(item)
    return items


def _ends_at_stops(line: str) -> Iterator[int]:
    stops = [*_STOP.finditer(line)]
    # Brackets matter only if a stop has more of the line after it.
    enclosures = _enclosures(line) if stops and stops[0].end() < len(line) else []
    start = passed = 0
    for match in stops:
        place, end = match.span()
        if place < passed:
            continue
        while enclosures and enclosures[-1][1] <= place:
            enclosures.pop()
        if enclosures and enclosures[-1][0] < place:
            is_end = _ends_with_enclosure(line, start, match, *enclosures[-1])
        elif line[place] == "。":
            is_end = True
        elif match[0] == "." and (dots := _SPACED_DOTS.match(line, end)):
            # Three spaced dots mark an omission, and a fourth is the full stop.
            passed, is_first = dots.end(), line[place - 1 : place] != " "
            is_end = len(dots[0]) != len(" . .") and not _runs_on(line, passed)
            end = end if is_first else passed
        else:
            is_end = _is_full_stop(line, start, match)
        if is_end:
            yield (start := end)
    yield len(line)


def _ends_with_enclosure(
    line: str, start: int, match: re.Match[str], opening: int, closing: int
) -> bool:
    """Return whether a stop inside brackets or quotation marks ends the sentence around them."""
    if match.end() < closing or _runs_on(line, match.end()):
        return False
    is_inside_sentence = bool(_NOT_BLANK.search(line, start, opening))
    if line[closing - 1] not in _QUOTES:
        return not is_inside_sentence
    if (more := _MORE_QUOTES.match(line, match.end())) and _runs_on(line, more.end()):
        return False  # 「いつ？」「どこで？」と聞いた
    if match[0][0] not in "。｡" and _SOURCE.match(line, match.end()):
        return False
    if match[0][0] in "。｡.．":
        return True
    if line[closing - 1] in "」』｣":  # 番組「なぜ？」放送開始
        return not is_inside_sentence or line[opening - 1] in "、，"
    return not _ATTRIBUTION.match(line, match.end())


def _enclosures(line: str) -> list[tuple[int, int]]:
    """Return the outermost stretches in matching brackets, the last one first."""
    found: list[tuple[int, int]] = []
    unclosed: dict[str, list[int]] = {closer: [] for closer in [*_CLOSER_OF.values(), '"']}
    for match in _BRACKET.finditer(line):
        bracket, place = _SAME_BRACKET.get(match[0], match[0]), match.start()
        waiting = unclosed[_CLOSER_OF.get(bracket, bracket)]
        is_near = bool(waiting) and place - waiting[-1] <= MAX_QUOTE_LENGTH
        if bracket in _CLOSER_OF or (bracket == '"' and not is_near and _may_open(line, place)):
            waiting.append(place)
        elif is_near:
            opening = waiting.pop()
            while found and found[-1][1] > opening:
                opening = min(opening, found.pop()[0])
            found.append((opening, place + 1))
    return found[::-1]


def _may_open(line: str, place: int) -> bool:
    """Return whether a straight quotation mark can open a quote.

    One that stands before a space, or after a digit as in 12", cannot.
    """
    return bool(line[place + 1 : place + 2].strip()) and not line[place - 1 : place].isdigit()


def _is_full_stop(line: str, start: int, match: re.Match[str]) -> bool:
    mark, place = match[0], match.start()
    if mark[0] in "｡▼▲◆":
        return True
    if mark[0] not in _MARKS:
        return "。" in mark or not _runs_on(line, match.end())
    before, after = line[max(start, place - 8) : place], line[match.end() : match.end() + 2]
    if mark[0] not in ".．":
        is_inside_word = mark.isascii() and before[-1:].isascii() and after[:1].strip() != ""
        return not is_inside_word and not _runs_on(line, match.end())
    if place - start <= 8 and _ITEM_NUMBER.fullmatch(before.strip()):
        return False
    if not _is_western(before[-1:]) and before[-1:] not in "°”’":
        is_decimal = len(mark) == 1 and after != "" and {before[-1], after[0]} <= {*_NUMERALS}
        return not is_decimal and (mark[0] == "．" or not mark.startswith(".."))
    if mark[0] == "．":
        return not _is_western(after[:1])  # 3．14, Ｕ．Ｓ
    if mark in (".", ". ''") and before[-1:] == " " == after[:1]:
        return True  # a stop that stands apart, as in tokenised text, which may have no capitals
    if mark[:2] != ".." and is_abbreviation(line, start, place):
        return False
    is_glued = before[-2:].islower() and after.istitle() and after.isalpha()  # the end.Then
    is_glued = is_glued and not _ADDRESS_GOES_ON.match(line, match.end())
    is_spaced = not after[:1].strip() or before[-1:] in "”’"
    return (is_glued or is_spaced) and not _runs_on(line, match.end())


def _is_western(char: str) -> bool:
    return char.isdecimal() or (char.isascii() and char != "") or char.lower() != char.upper()


def _runs_on(line: str, place: int) -> bool:
    """Return whether the sentence goes on, as in 「行く。」と言った or "Go!" he said."""
    rest = unicodedata.normalize("NFC", line[place : place + 8])
    return bool(_RUNS_ON.match(rest)) or rest.lstrip()[:1].islower()
