"""The segmentation package's errors, in words for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from nanameyomi.messages import Problem
from segmentation import SegmentationError


@contextmanager
def explained() -> Iterator[None]:
    """Also a decorator."""
    try:
        yield
    except SegmentationError as error:
        raise Problem(error.key, **error.details) from error
