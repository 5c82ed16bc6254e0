"""The segmentation package's errors, in words for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from nanameyomi.errors import UserError
from segmentation import SegmentationError


@contextmanager
def explained() -> Iterator[None]:
    """Also a decorator."""
    try:
        yield
    except SegmentationError as error:
        raise UserError(error.key, **error.details) from error
