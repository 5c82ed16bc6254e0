"""How much room a text takes. It loads no NumPy, so that `--help` can use it."""

from unicodedata import east_asian_width


def display_width(text: str) -> int:
    """In Latin letters, as a Japanese font shows it: kanji, kana and signs such as ○ count two."""
    return sum(1 + (east_asian_width(char) in "WFA") for char in text)
