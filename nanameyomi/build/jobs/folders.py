"""The folders that hold jobs, and the locks that say when their files may be touched.

Windows refuses to delete a file that any process has open. Two rules keep that from happening:

- A job's small files are opened only within `exclusive`, and only there is anything deleted.
- Its inputs are opened only by a holder of one of its two locks. The process that starts the job
  holds `STARTER` until the job's process has ended, and the job's process holds `RUNNER`. The
  system frees the locks of a killed process, so a job whose locks are free is not at work.
"""

import json
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from nanameyomi.paths import data_folder
from nanameyomi.read_only import is_read_only

STARTER, RUNNER = "starter.lock", "lock"
RECORD = "job.json"  # a folder without it is no job, and is deleted once nobody uses it
STATUS, RESULT, CANCEL, INPUTS = "status.json", "result.json", "cancel", "uploads"

_RETRY_SECONDS = 0.002


def root() -> Path:
    """Give the folder of all jobs. A read-only server keeps them out of the data folder."""
    return Path(_temporary_root().name) if is_read_only() else data_folder("jobs")


@cache
def _temporary_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="nanameyomi-jobs-", ignore_cleanup_errors=True)


def exclusive(jobs_root: Path) -> BaseFileLock:
    """Hold the lock on all jobs' small files. It is held for moments only, and does not nest."""
    return FileLock(jobs_root / "lock", preserve_lock_file=True, poll_interval=_RETRY_SECONDS)


def lock_of(folder: Path, role: str) -> BaseFileLock:
    """Give one of a job's own locks. Take and release it only within `exclusive`."""
    return FileLock(folder / role, preserve_lock_file=True, thread_local=False)


def is_in_use(folder: Path) -> bool:
    """Tell whether a process is starting or running the job. Call it within `exclusive`."""
    try:
        for role in (STARTER, RUNNER):
            if (folder / role).exists():
                with lock_of(folder, role).acquire(blocking=False):
                    pass
    except Timeout:
        return True
    return False


def clear_unused(folder: Path) -> None:
    """Delete the inputs of a job that is not at work, and all of a dismissed one.

    Call it within `exclusive`. What a virus scanner holds open is left for the next call.
    """
    unwanted = folder / INPUTS if (folder / RECORD).exists() else folder
    if unwanted.exists() and not is_in_use(folder):
        shutil.rmtree(unwanted, ignore_errors=True)


def read_json(path: Path) -> Any:
    """Read a job's file, or give None if it is missing or its writer was killed halfway."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def write_json(path: Path, value: Any) -> None:
    """Write in place. No reader sees half of it, since readers are within `exclusive` too."""
    path.write_text(json.dumps(value), encoding="ascii")
