"""Finds the headline and the opening sentence that stand for an article in a list."""

from functools import lru_cache

from language.sentences import split_sentences

MAX_LENGTH = 160


def headline(title: str, text: str) -> str:
    """Return the title, or the first sentence of an article that has none."""
    return title.strip() or headline_and_lead("", text)[0]


def headline_and_lead(title: str, text: str) -> tuple[str, str]:
    """Return the title and the first sentence or, without a title, the first two sentences."""
    return _read_opening(title, text.lstrip()[: 4 * MAX_LENGTH])


@lru_cache(4096)  # a list of headlines is drawn again at every key
def _read_opening(title: str, opening: str) -> tuple[str, str]:
    sentences = (opening[start:stop] for start, stop, _ in split_sentences(opening))
    others = (sentence for sentence in sentences if sentence != title.strip())
    return title.strip() or shorten(next(others, "")), shorten(next(others, ""))


def shorten(text: str, length: int = MAX_LENGTH) -> str:
    """Cut the text to at most `length` characters, the last of which is then an ellipsis."""
    return text if len(text) <= length else text[: length - 1] + "…"
