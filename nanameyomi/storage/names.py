"""The rules for the names that users give to corpora and to segmentation models."""

import unicodedata
from collections.abc import Container
from itertools import count

from nanameyomi.errors import UserError

MAX_NAME_LENGTH = 100


def unused_name(wanted: str, taken: Container[str]) -> str:
    """Give the wanted name or, if that is taken, the first free one such as "news (2)"."""
    stem = unicodedata.normalize("NFC", wanted[: MAX_NAME_LENGTH - 10]).strip()
    names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)


def clean_name(name: str) -> str:
    """Give a name one spelling, since macOS hands over file names with accents taken apart."""
    name = unicodedata.normalize("NFC", name).strip()
    has_control = any(unicodedata.category(char) in ("Cc", "Cs") for char in name)
    if has_control or not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError("bad_name", max_length=MAX_NAME_LENGTH)
    return name
