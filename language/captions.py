"""Joins caption lines, which break wherever the screen is full and not where sentences end."""

import re
from collections.abc import Collection

from language.sentences import Span
from language.transcripts import FILLER

# A line that ends or begins so is part of a longer sentence. Commas do not count, since blogs and
# poems break their lines there on purpose.
_OPEN_END = re.compile(
    r"(?:[はがをのにでとてもや]|\b(?:the|an?|of|to|in|and|that|for|with|is|was))\Z"
)
_DEPENDENT_START = re.compile(
    r"[をはがのにでとっんーゃゅょッャュョ、るれてら]|し[たてま]|ま[すしせ]|され|する|[a-z]+\b"
)
_STOPPED = re.compile(rf"[。｡．.！？!?][」』）)”\"’']*[\s{FILLER}]*\Z")
# Of the line breaks in a list of headlines or of whole utterances, under a tenth look so.
_MIN_BROKEN_SHARE = 0.2
# Text with full stops is joined only on more evidence, as its lines may be its paragraphs.
_MIN_BROKEN_SHARE_WITH_STOPS, _MIN_BROKEN_WITH_STOPS = 0.35, 3
# Lines also run on if most of them, and at least this many, are cut at exactly one width.
_MIN_FULL_LINES = 4
_EDGE = 8  # characters at a line's end that are read


def join_caption_lines(
    text: str, spans: list[Span], turn_starts: Collection[int], *, has_stops: bool
) -> list[Span]:
    """Join each line that lacks a stop to the next, if the text's lines run on as captions do.

    The spans whose numbers are in `turn_starts` are joined to nothing before them.
    """
    breaks = [number for number in range(1, len(spans)) if spans[number].n_line_breaks]
    unstopped = [
        number
        for number in breaks
        if text[(stop := spans[number - 1].stop) - 1] != "。"
        and not _STOPPED.search(text, max(stop - _EDGE, 0), stop)
        and number not in turn_starts
    ]
    least = _MIN_BROKEN_SHARE * len(breaks)
    if has_stops:
        least = max(_MIN_BROKEN_SHARE_WITH_STOPS * len(breaks), _MIN_BROKEN_WITH_STOPS)
    if len(unstopped) < least or not unstopped:
        return spans
    if sum(_is_broken(text, spans[number - 1], spans[number]) for number in unstopped) < least:
        lengths = [spans[number - 1].stop - spans[number - 1].start for number in unstopped]
        n_full = lengths.count(max(lengths))
        if has_stops or n_full < max(_MIN_FULL_LINES, len(lengths) / 2):
            return spans
    # A blank line parts paragraphs, unless every caption has one.
    n_blank = sum(spans[number].n_line_breaks > 1 for number in unstopped)
    keeps_blank = 4 * n_blank < len(unstopped)
    joined = {n for n in unstopped if not (keeps_blank and spans[n].n_line_breaks > 1)}
    sentences: list[Span] = []
    for number, span in enumerate(spans):
        if number in joined:
            sentences[-1] = sentences[-1]._replace(stop=span.stop)
        elif number in turn_starts or (keeps_blank and span.n_line_breaks > 1):
            sentences.append(span)
        else:  # a caption that ends with its sentence is no paragraph
            sentences.append(span._replace(n_line_breaks=0))
    return sentences


def _is_broken(text: str, above: Span, below: Span) -> bool:
    return bool(
        _OPEN_END.search(text, max(above.stop - _EDGE, above.start), above.stop)
        or _DEPENDENT_START.match(text, below.start)
    )
