"""Measures how wide a text is on screen. It loads no NumPy, so that `--help` can use it."""

from unicodedata import east_asian_width


def display_width(text: str) -> int:
    """Return the width in Latin letters. Kanji, kana and signs such as ○ count as two each."""
    return sum(1 + (east_asian_width(char) in "WFA") for char in text)
