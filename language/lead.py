"""Finds the headline and the opening sentence that stand for an article in a list."""

import re
from functools import lru_cache

from language.sentences import split_sentences
from language.transcripts import FILLER, find_labels, without_labels
from language.width import display_width

MAX_LENGTH = 160
# These widths are in Latin letters, of which a Japanese character takes two. A newspaper's lead
# runs to about 200 characters, and a first line of under 20 is a dateline or a subheading.
_FULL_LEAD_WIDTH, _MIN_LEAD_WIDTH = 400, 40
# A text without sentence ends has its lead cut after this many characters.
_MAX_LEAD_LENGTH = 600
# A transcript is known by labels that come again, which takes this many characters to show.
_TRANSCRIPT_SAMPLE = 3000
# A label that ends so is kept, since it may as well be the name of a series that opens a headline.
_NAME_BEFORE_WORDS = re.compile(r"[:：][ \u3000]*\S")


def headline(title: str, text: str) -> str:
    """Return the title, or the first sentence of an article that has none."""
    return title.strip() or headline_and_lead("", text)[0]


def headline_and_lead(title: str, text: str) -> tuple[str, str]:
    """Return the title and the first sentence or, without a title, the first two sentences.

    A transcript's speaker labels and timestamps are left out.
    """
    return _read_opening(title, text.lstrip()[:_TRANSCRIPT_SAMPLE])


def lead_length(body: str) -> int:
    """Return how many characters at the start of an article's body are its lead paragraph.

    A long paragraph, or a text that has lost its line breaks, is cut after the sentence that
    fills the width of a usual lead.
    """
    n_blanks = len(body) - len(body.lstrip())
    opening = body[n_blanks : n_blanks + _MAX_LEAD_LENGTH]
    length = width = 0
    for start, stop, n_line_breaks in split_sentences(opening):
        if width >= (_MIN_LEAD_WIDTH if n_line_breaks else _FULL_LEAD_WIDTH):
            break
        length, width = stop, width + display_width(opening[start:stop])
    return n_blanks + length


@lru_cache(4096)  # a list of headlines is drawn again at every key
def _read_opening(title: str, opening: str) -> tuple[str, str]:
    labels = [
        label
        for label in find_labels(opening)
        if label.time or not _NAME_BEFORE_WORDS.match(opening, label.stop - 1)
    ]
    said = without_labels(opening, labels)[: 4 * MAX_LENGTH]
    sentences = (said[start:stop].replace(FILLER, "") for start, stop, _ in split_sentences(said))
    others = (sentence for sentence in sentences if sentence != title.strip())
    return title.strip() or shorten(next(others, "")), shorten(next(others, ""))


def shorten(text: str, length: int = MAX_LENGTH) -> str:
    """Cut the text to at most `length` characters, the last of which is then an ellipsis."""
    return text if len(text) <= length else text[: length - 1] + "…"
