"""The one place where an error of the `segmentation` package becomes a `UserError`."""

from collections.abc import Iterator
from contextlib import contextmanager

from nanameyomi.errors import UserError, explained
from segmentation import SegmentationError


@contextmanager
def as_user_errors() -> Iterator[None]:
    """Raise a `SegmentationError`, or a failure of the disk, as a `UserError`.

    It works as a decorator too. The package cannot raise a `UserError` itself, because it does not
    depend on the application, but its keys are in the same catalogue of messages.
    """
    try:
        with explained():
            yield
    except SegmentationError as error:
        raise UserError(error.key, **error.details) from error
