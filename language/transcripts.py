"""Finds the speaker labels and timestamps of a transcript, which are no part of what was said."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from language.sentences import LINE_BREAK

# It takes the place of a label's characters, since splitting and tagging both pass over it.
FILLER = "\u200b"

_TIME = r"\d{1,2}[:：]\d\d(?:[:：]\d\d)?(?:[.,]\d{1,3})?(?![\d:：])"
_SPACE = r"[ \t\u3000]"
_LINE_START, _LINE_END = r"(?<![^\n\r\ufeff])", rf"{_SPACE}*(?:\r\n?|\n|\Z)"
_NAME = (
    r"(?:(?i:speaker)[ _]?\d{1,2}|(?:話者|発言者|スピーカー) ?\d{1,2}"
    r"|[^\W\d_](?:[^\W\d]|[・.'’-]){0,15}"
    r"(?:[ \u3000][A-Z\u3041-\u9fff](?:[^\W\d]|[.'’-]){0,15}){0,2})"
)
# This pattern and `_SPEAKER` are compiled only when a text may have them, as that takes long.
_TIMESTAMP = (
    # The head of a subtitle, in SRT or WebVTT, with the blank line and the number above it.
    rf"(?:{_LINE_START}(?:WEBVTT.*\s{{1,4}}|\r?\n)?(?:\d{{1,5}}\r?\n)?|(?<![\d:])\[?)"
    rf"(?P<cue>{_TIME}) ?--> ?{_TIME}\]?(?: [a-z]+:\S+)*(?:{_LINE_END})?"
    # After a name that opens its line: Speaker 1 (00:12): and, on a line alone, [山田] 10:02:05.
    rf"|{_LINE_START}(?P<before_colon>{_NAME}) ?[\[(（](?P<aside>{_TIME})[\])）][:：]"
    rf"(?:{_LINE_END})?"
    rf"|{_LINE_START}\[(?P<in_brackets>{_NAME})\] (?P<after_name>{_TIME}){_LINE_END}"
    # In brackets, anywhere.
    rf"|[\[(（［【](?P<enclosed>{_TIME})(?: ?[-–~〜] ?{_TIME})?[\])）］】](?:{_LINE_END})?"
    # At the start of a line, or on a line with only the speaker's name.
    rf"|{_LINE_START}(?:(?P<speaker>{_NAME}){_SPACE}+(?={_TIME}{_LINE_END}))?"
    rf"(?P<bare>{_TIME})(?: ?[-–~〜] ?{_TIME})?(?:{_LINE_END}|{_SPACE})"
    # With its seconds, anywhere, as in a transcript that has lost its line breaks.
    r"|(?<![\d:])(?P<full>\d\d:\d\d:\d\d)(?![\d:])[ \u3000]"
)
_HAS_TIME = re.compile(r"[:：](?<=\d.)\d\d")
_ROLE = r"(?:議員|委員|大臣|知事|参考人|証人|長|官|君|氏|さん|記者|幹事|理事|総監|司会|事務局)"
_SPEAKER = (
    # The minutes of a parliament or council: ○山田議員 and ○議長（山田太郎君）.
    rf"[○◯〇◎◆](?P<member>[^\s。、（(]{{1,24}}[（(][^\s()（）]{{1,24}}{_ROLE}[)）]"
    rf"|[^\s。、ぁ-ん]{{1,24}}{_ROLE}(?=[\sぁ-ん「：:])|[^\s。、]{{1,24}}{_ROLE}(?=\s))[：:]?"
    r"|(?P<question>[QAＱＡ][\d０-９]{0,2}|問|答|質問|回答)(?:[:：]|(?<![問答])[.．](?![A-Z]\.))"
    r"|<v (?P<voice>[^<>\n]{1,40})>"
    rf"|(?P<named>{_NAME}(?:[（(][^()（）\n]{{1,16}}[)）])?) ?(?:：|:(?![\d/]))"
    rf"|[【（(\[［](?P<enclosed>{_NAME})[】）)\]］]"
    rf"|[○◯〇](?P<marked>[^\W\d_]{{1,12}}){_SPACE}"
)
# The record of a press conference has （記者） or （答） on a line of its own above each turn.
_ROLE_ABOVE_SPEECH = rf"{_LINE_START}.(?:[^\s（(【]{{0,15}}{_ROLE}|[問答]).{_LINE_END}"
_SURE_FORMS = ("member", "voice")
# A label may stand at the start of a line, or after a sentence if line breaks were lost. Nearly all
# such places are passed over here, for having neither a label's first mark nor its last.
_TURN_START = re.compile(
    rf"[\n\r。？！?!.{FILLER}](?<![\n\r{FILLER}]{{2}})[\s\ufeff{FILLER}]{{0,200}}+"
    r"(?=[○◯〇◎◆【（(\[［<QAＱＡ]|質問|回答|[^\n。、:：]{1,64}+[:：])"
)
_SPEECH = re.compile(r"[。．.？?！!ぁ-ん…―][」”\")）]?\Z|[。？]|(?: [a-z']+){5}|.{60}")
# An interview in a paper opens each question with a dash, and often leaves the answers unmarked.
_DASHED_QUESTION = re.compile(
    rf"(?m)^\ufeff?{_SPACE}*(?P<dash>[―—─━－ー]{{2,3}}|[―—─])(?P<asked>[^―—─━－ー\r\n][^\r\n]*)"
    r"[\r\n]\s*+(?=[^―—─━－ー])"
)
_ASKS = re.compile(r"(?:[?？]|[すたんうの]か|ください|下さい|ですね|たね|[はも]。)[。．!！]?\s*\Z")
_DASHES = ("―", "—", "─", "━━", "－－", "ーー")
_MIN_QUESTIONS = 2
_MIN_TIMESTAMPS = 2
# The labels of a transcript run through this share of it, unlike a timetable at an article's end.
_MIN_COVER = 0.6
# Labels such as 価格： and 【関連記事】 look like speakers, but few of them are followed by speech.
_MIN_SPOKEN_SHARE = 0.7


class Label(NamedTuple):
    """A speaker's name or a timestamp, with the marks around it. One of the two may be empty.

    The label of an unmarked answer takes up no characters.
    """

    start: int
    stop: int
    speaker: str
    time: str  # as it is written, such as 00:12:30


def find_labels(text: str) -> list[Label]:
    """Return a transcript's labels in order. Any other text has none."""
    timestamps = _find_timestamps(text) if _HAS_TIME.search(text) else []
    untimed = without_labels(text, timestamps)
    speakers = _find_speakers(untimed, timestamps)
    by_start = {label.start: label for label in [*_find_interview(untimed), *speakers]}
    return sorted([*timestamps, *by_start.values()])


def without_labels(text: str, labels: Sequence[Label]) -> str:
    """Return a text of the same length with fillers for the labels. Each turn starts a line."""
    parts, passed = [], 0
    for start, stop, speaker, _ in labels:
        before = text[passed:start]
        is_inside_line = bool(before.strip()) and not LINE_BREAK.match(before.rstrip(" \u3000")[-1])
        first = FILLER
        if is_inside_line and (speaker or before[-1].isascii()):
            first = "\n" if speaker else " "
        parts += [before, first.ljust(stop - start, FILLER)[: stop - start]]
        passed = stop
    return "".join([*parts, text[passed:]])


def _find_timestamps(text: str) -> list[Label]:
    matches = [*re.finditer(_TIMESTAMP, text)]
    is_subtitles = any(match["cue"] for match in matches)
    if len(matches) < _MIN_TIMESTAMPS and not is_subtitles:
        return []
    if not is_subtitles and matches[0].start() > (1 - _MIN_COVER) * len(text):
        return []
    return [
        Label(
            *match.span(),
            match["speaker"] or match["before_colon"] or match["in_brackets"] or "",
            match[match.lastgroup or 0],
        )
        for match in matches
    ]


def _find_speakers(text: str, timestamps: Sequence[Label]) -> list[Label]:
    """Keep the labels of the forms in which this text names its speakers."""
    by_form: dict[str, list[re.Match[str]]] = {}
    for match in _possible_speakers(text):
        by_form.setdefault(match.lastgroup or "", []).append(match)
    named = {label.speaker for label in timestamps}
    return [
        Label(*match.span(), match[form], "")
        for form, matches in by_form.items()
        if form in _SURE_FORMS or (not any(named) and _is_dialogue(text, form, matches, by_form))
        for match in matches
    ]


def _find_interview(text: str) -> list[Label]:
    """Label the lines that open with a dash as Q and the next as A, if most of them ask."""
    matches = [*_DASHED_QUESTION.finditer(text)] if any(dash in text for dash in _DASHES) else []
    n_asking = sum(bool(_ASKS.search(match["asked"])) for match in matches)
    if n_asking < max(_MIN_QUESTIONS, len(matches) / 2):
        return []
    labels = []
    for match in matches:
        answer = Label(match.end(), match.end(), "A", "")
        if (named := re.compile(_SPEAKER).match(text, match.end())) and named["named"]:
            answer = Label(*named.span(), named["named"], "")
        labels += [Label(*match.span("dash"), "Q", ""), answer]
    return labels


def _possible_speakers(text: str) -> Iterator[re.Match[str]]:
    passed = 0
    for place in _TURN_START.finditer("\n" + text):
        start = place.end() - 1
        if start >= passed and (match := re.compile(_SPEAKER).match(text, start)):
            passed = match.end()
            yield match


def _is_dialogue(
    text: str, form: str, matches: list[re.Match[str]], by_form: dict[str, list[re.Match[str]]]
) -> bool:
    """Tell whether these labels take turns: some come again, and speech follows most of them."""
    names = Counter(match[form] for match in matches)
    if form == "question":  # and not only the initial in "A. Smith"
        return any(name[0] in "QＱ問質" for name in names) and len(matches) > 1
    if form == "marked" and "member" in by_form:
        return True
    if form == "enclosed":  # and not a heading, or the source that follows a quotation
        n_alone = sum(
            bool(LINE_BREAK.match(text, match.end()))
            and not re.compile(_ROLE_ABOVE_SPEECH).match(text, match.start())
            for match in matches
        )
        if 2 * n_alone > len(matches) or matches[0].start() > (1 - _MIN_COVER) * len(text):
            return False
    is_answering = form == "named" and "question" in by_form
    if not is_answering and (len(names) < 2 or len(names) == len(matches)):
        is_opening = not text[: matches[0].start()].strip(f" \n\ufeff{FILLER}")
        if not (is_opening and form == "named" and len(matches) > 1):
            return False
    stops = [*(match.start() for match in matches[1:]), len(text)]
    turns = (
        LINE_BREAK.split(text[match.end() : stop].replace(FILLER, "").strip())
        for match, stop in zip(matches, stops, strict=True)
    )
    n_spoken = sum(
        any(_SPEECH.search(line.rstrip()) for line in lines[:3]) and "//" not in lines[0]
        for lines in turns
    )
    return n_spoken >= _MIN_SPOKEN_SHARE * len(matches)
