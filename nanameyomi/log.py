"""The log of errors in the data folder, and what the user is told of them."""

import logging
import re
import sqlite3
import sys
import traceback
from concurrent.futures import BrokenExecutor
from functools import cache
from pathlib import Path

from filelock import FileLock

from nanameyomi.errors import UserError
from nanameyomi.messages import Message
from nanameyomi.paths import data_folder

MAX_BYTES = 1_000_000
_LOCK_SECONDS = 10
_SYSTEM_FAILURES = (OSError, sqlite3.Error, MemoryError, BrokenExecutor)

# An error's own message may quote an article, which must stay erasable. So the log leaves out what
# is quoted, unless it is a short name, and all that is not ASCII. Stack frames are kept whole.
_FRAME = r'^ *File ".*", line \d+.*(?:\n {4}.*)*'
_NAME = r"'[A-Za-z0-9_.]{1,40}'"
_QUOTED = r"""(?<![A-Za-z])b?(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_KEPT_OR_PRIVATE = re.compile(rf'({_FRAME}|{_NAME}|""")|{_QUOTED}|[^\x00-\x7f]+', re.MULTILINE)


def path() -> Path:
    return data_folder("logs") / "errors.log"


def explain(error: Exception, where: str) -> Message:
    """Word an error for the user, and log its traceback unless the fault lies in their input."""
    if isinstance(error, UserError):
        if isinstance(error.__cause__, _SYSTEM_FAILURES):
            record(where, error)
        return error.message
    kind = type(error).__name__
    if record(where, error):
        return Message("unexpected_logged", {"kind": kind, "log": str(path())})
    return Message("unexpected_unlogged", {"kind": kind})


def record(what: str, error: BaseException | None = None) -> bool:
    """Write to the log and return True or, if that fails, to standard error."""
    try:
        _logger().error("%s", what, exc_info=error)
    except OSError:
        print(what, file=sys.stderr)
        if error:
            traceback.print_exception(error)
        return False
    return True


@cache
def _logger() -> logging.Logger:
    handler = _SharedFileHandler()
    handler.setFormatter(_Formatter("%(asctime)s [process %(process)d] %(message)s"))
    logger = logging.getLogger("nanameyomi.errors")
    logger.addHandler(handler)
    logger.propagate = False
    return logger


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _KEPT_OR_PRIVATE.sub(lambda found: found[1] or "...", super().format(record))


class _SharedFileHandler(logging.Handler):
    """Any number of processes append to one file, which drops its older half when it is full.

    The standard rotating handlers rename the file, which Windows refuses while it is open anywhere.
    Unlike them, this one lets a failure to write reach the caller.
    """

    def emit(self, record: logging.LogRecord) -> None:
        file_path = path()
        entry = f"{self.format(record)}\n\n".encode(errors="replace")[-MAX_BYTES // 2 :]
        lock = FileLock(file_path.with_suffix(".lock"), _LOCK_SECONDS, preserve_lock_file=True)
        with lock, file_path.open("a+b") as file:
            if (size := file.tell()) + len(entry) > MAX_BYTES:
                file.seek(size - MAX_BYTES // 2)
                entry = file.read().partition(b"\n\n")[2] + entry
                file.truncate(0)
            file.write(entry)
