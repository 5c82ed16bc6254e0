"""Failures of the machine, in words for the user."""

import sqlite3
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from nanameyomi.messages import Problem


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (BrokenExecutor, MemoryError) as error:
        raise Problem("worker_died") from error
    except (OSError, sqlite3.Error) as error:
        raise Problem("system_error", reason=str(error)) from error
