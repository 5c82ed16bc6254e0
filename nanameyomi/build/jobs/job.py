"""Starting, watching, cancelling and dismissing a job of any kind.

A job is a folder with its request, its inputs and a status that its process rewrites. Users' text
belongs in the inputs alone, because those are deleted as soon as the job has ended or died.
"""

import os
import secrets
import subprocess
import sys
import threading
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from nanameyomi import log
from nanameyomi.build.jobs import folders
from nanameyomi.build.jobs.folders import (
    CANCEL,
    INPUTS,
    RECORD,
    RESULT,
    STATUS,
    read_json,
    write_json,
)
from nanameyomi.messages import Message
from nanameyomi.paths import IMPORT_ROOT
from nanameyomi.progress import OnProgress


@dataclass(frozen=True)
class JobOutcome:
    """Holds what a finished job has to show."""

    messages: list[Message] = field(default_factory=list)
    result: Any = None  # anything that JSON can hold


@dataclass(frozen=True)
class JobRequest(ABC):
    """Says what a job is to do. Each kind is a subclass whose fields JSON gives back unchanged."""

    @abstractmethod
    def run(self, input_path: Callable[[int], Path], on_progress: OnProgress) -> JobOutcome:
        """Do the work, in the job's process. `input_path` finds an input by its number."""


Kind = TypeVar("Kind", bound=JobRequest)


@dataclass(frozen=True)
class JobStatus:
    """Says how far a job has come, or how it ended."""

    state: Literal["running", "done", "failed", "cancelled", "dismissed"] = "running"
    stage: str = "start"
    share_done: float = 0
    messages: list[Message] = field(default_factory=list)  # the receipt, or what went wrong
    seconds_left: float | None = None


@dataclass(frozen=True)
class Job(Generic[Kind]):
    """Stands for a job's folder, through which a page follows or cancels it."""

    folder: Path
    request: Kind
    started: float
    checksums: list[int]  # of the inputs

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def is_cancelled(self) -> bool:
        return (self.folder / CANCEL).exists()

    def input_path(self, number: int) -> Path:
        return self.folder / INPUTS / str(number)

    def status(self) -> JobStatus:
        with folders.exclusive(self.folder.parent):
            return _status_of(self.folder)

    def result(self) -> Any:
        """Give the job's result, or None unless it is done and has not been dismissed."""
        with folders.exclusive(self.folder.parent):
            return read_json(self.folder / RESULT)

    def cancel(self) -> None:
        with folders.exclusive(self.folder.parent):
            if (self.folder / RECORD).exists():
                (self.folder / CANCEL).touch()

    def dismiss(self) -> None:
        with folders.exclusive(self.folder.parent):
            (self.folder / RECORD).unlink(missing_ok=True)
            folders.clear_unused(self.folder)


def start(request: Kind, inputs: Sequence[bytes] = ()) -> Job[Kind]:
    """Start a job, unless the very same one is running, as after a double click: then give that."""
    root, checksums = folders.root(), [zlib.crc32(content) for content in inputs]
    job = Job(root / f"job{secrets.token_hex(8)}", request, time.time(), checksums)
    kind, starter = _name_of(type(request)), folders.lock_of(job.folder, folders.STARTER)

    def let_go() -> None:
        with folders.exclusive(root):
            starter.release()
            folders.clear_unused(job.folder)

    try:
        with folders.exclusive(root):
            if twin := _running_twin(job):
                return twin
            (job.folder / INPUTS).mkdir(parents=True)
            starter.acquire()
            record = {"kind": kind, "started": job.started, "checksums": checksums}
            write_json(job.folder / RECORD, record | {"request": asdict(request)})
        for number, content in enumerate(inputs):
            job.input_path(number).write_bytes(content)
        run_in_background("-m", "nanameyomi.build.jobs.process", kind, str(job.folder), then=let_go)
    except BaseException:
        let_go()
        job.dismiss()
        raise
    return job


def list_jobs(kind: type[Kind]) -> list[Job[Kind]]:
    """List running jobs, and ended ones that nobody has dismissed, oldest first."""
    with folders.exclusive(root := folders.root()):
        return _jobs_in(root, kind)


def dismiss_all_ended() -> None:
    """Delete every ended job with its report, which may quote the texts that it read."""
    with folders.exclusive(root := folders.root()):
        for folder in root.glob("job*"):
            if _status_of(folder).state != "running":
                (folder / RECORD).unlink(missing_ok=True)
                folders.clear_unused(folder)


def clear_ended() -> None:
    """Delete what killed jobs have left of their inputs. Listing jobs does so too."""
    with folders.exclusive(root := folders.root()):
        _clear_all(root)


def load(folder: Path, kind: type[Kind]) -> Job[Kind] | None:
    """Read a job, or give None if it is of another kind. Call it within `folders.exclusive`."""
    record = read_json(folder / RECORD)
    if record is None or record["kind"] != _name_of(kind):
        return None
    try:
        return Job(folder, kind(**record["request"]), record["started"], record["checksums"])
    except TypeError:  # another version, whose requests have other fields, started it
        return None


def run_in_background(*arguments: str, then: Callable[[], None] = lambda: None) -> None:
    """Start Python on this very package, whether it is installed or run from a checkout."""
    search_path = os.pathsep.join(filter(None, [str(IMPORT_ROOT), os.environ.get("PYTHONPATH")]))
    process = subprocess.Popen(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": search_path},
        stdin=subprocess.DEVNULL,
    )

    def wait() -> None:
        if exit_code := process.wait():
            log.record(f"A background process ended with code {exit_code}: {' '.join(arguments)}")
        then()

    threading.Thread(target=wait, daemon=True).start()


def _name_of(kind: type[JobRequest]) -> str:
    return f"{kind.__module__}:{kind.__name__}"


def _running_twin(job: Job[Kind]) -> Job[Kind] | None:
    for other in _jobs_in(job.folder.parent, type(job.request)):
        is_same = (other.request, other.checksums) == (job.request, job.checksums)
        if is_same and not other.is_cancelled and _status_of(other.folder).state == "running":
            return other
    return None


def _jobs_in(root: Path, kind: type[Kind]) -> list[Job[Kind]]:
    _clear_all(root)
    jobs = (load(folder, kind) for folder in root.glob("job*"))
    return sorted(filter(None, jobs), key=lambda job: job.started)


def _clear_all(root: Path) -> None:
    for folder in root.glob("job*"):
        folders.clear_unused(folder)


def _status_of(folder: Path) -> JobStatus:
    if not (folder / RECORD).exists():
        return JobStatus("dismissed")
    stored = read_json(folder / STATUS) or {}
    messages = [Message(**message) for message in stored.pop("messages", [])]
    status = JobStatus(**stored, messages=messages)
    if status.state == "running" and not folders.is_in_use(folder):
        folders.clear_unused(folder)
        return replace(status, state="failed", messages=[Message("job_stopped")])
    return status
