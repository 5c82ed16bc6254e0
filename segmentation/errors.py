"""Input that cannot be used. Each key's wording is in errors.toml, in English and Japanese."""

import tomllib
from functools import partial
from pathlib import Path
from typing import Any


class SegmentationError(ValueError):
    """A text, model or thesaurus cannot be used. It prints as an English sentence.

    The application words its `key` and `details` in the reader's language.
    """

    def __init__(self, key: str, **details: Any) -> None:
        super().__init__(key, details)
        self.key = key
        self.details = details

    def __str__(self) -> str:
        wording = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        return str(wording[self.key]["en"].format(**self.details))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would pass `args` by position, and the details are keywords."""
        return partial(type(self), self.key, **self.details), ()
