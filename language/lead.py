"""Finds the headline and the opening sentence that stand for an article in a list."""

from functools import lru_cache

from language.sentences import split_sentences
from language.width import display_width

MAX_LENGTH = 160
# These widths are in Latin letters, of which a Japanese character takes two. A newspaper's lead
# runs to about 200 characters, and a first line of under 20 is a dateline or a subheading.
_FULL_LEAD_WIDTH, _MIN_LEAD_WIDTH = 400, 40
# A text without sentence ends has its lead cut after this many characters.
_MAX_LEAD_LENGTH = 600


def headline(title: str, text: str) -> str:
    """Return the title, or the first sentence of an article that has none."""
    return title.strip() or headline_and_lead("", text)[0]


def headline_and_lead(title: str, text: str) -> tuple[str, str]:
    """Return the title and the first sentence or, without a title, the first two sentences."""
    return _read_opening(title, text.lstrip()[: 4 * MAX_LENGTH])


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
    sentences = (opening[start:stop] for start, stop, _ in split_sentences(opening))
    others = (sentence for sentence in sentences if sentence != title.strip())
    return title.strip() or shorten(next(others, "")), shorten(next(others, ""))


def shorten(text: str, length: int = MAX_LENGTH) -> str:
    """Cut the text to at most `length` characters, the last of which is then an ellipsis."""
    return text if len(text) <= length else text[: length - 1] + "…"
