"""Input that cannot be used. The application words each key in the reader's language."""

from typing import Any


class SegmentationError(ValueError):
    def __init__(self, key: str, **details: Any) -> None:
        super().__init__(key, details)
        self.key = key
        self.details = details
