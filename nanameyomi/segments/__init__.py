"""Segmentation as users meet it: saved models, corrections, and studies of labelled texts."""

from collections.abc import Iterator
from contextlib import contextmanager

from nanameyomi.messages import Problem
from segmentation import SegmentationError


@contextmanager
def explained() -> Iterator[None]:
    """Gives the segmentation package's errors their wording. Also a decorator."""
    try:
        yield
    except SegmentationError as error:
        raise Problem(error.key, **error.details) from error
