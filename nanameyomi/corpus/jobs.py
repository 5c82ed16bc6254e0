"""Builds as background processes, which outlive the page that started them.

A job is a folder: the request, the uploaded files, and a status file that its process rewrites.
The process holds the folder's lock while it lives, so a crash shows as a free lock.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout

from nanameyomi.corpus import library
from nanameyomi.corpus.failures import explained
from nanameyomi.ingest import Reading
from nanameyomi.messages import Message, Problem
from nanameyomi.paths import data_folder
from nanameyomi.read_only import check_writable

# How long a process may take to start and take its lock before it counts as dead.
_START_SECONDS = 60


@dataclass(frozen=True)
class Request:
    name: str
    changes: dict[str, Any]
    files: list[tuple[str, str]] | None  # name and path of each; None asks for a rebuild
    reading: dict[str, Any]
    started: float


@dataclass(frozen=True)
class Status:
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    stage: str = "start"
    share_done: float = 0
    messages: list[Message] = field(default_factory=list)  # the receipt, or what went wrong
    seconds_left: float | None = None


@dataclass(frozen=True)
class Job:
    folder: Path
    request: Request

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder, Request(**json.loads((folder / "request.json").read_bytes())))

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def lock(self) -> FileLock:
        return FileLock(self.folder / "lock")

    @property
    def is_cancelled(self) -> bool:
        return (self.folder / "cancel").exists()

    def cancel(self) -> None:
        with suppress(FileNotFoundError):
            (self.folder / "cancel").touch()

    def dismiss(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def status(self) -> Status:
        status = self._read_status()
        if status.state != "running" or self._is_alive(status):
            return status
        status = self._read_status()  # it may have finished in between
        died = replace(status, state="failed", messages=[Message("worker_died")])
        return died if status.state == "running" else status

    def report(self, status: Status) -> None:
        _write_json(self.folder / "status.json", asdict(status))

    def _read_status(self) -> Status:
        try:
            stored = json.loads((self.folder / "status.json").read_bytes())
        except FileNotFoundError:  # another tab has dismissed it
            return Status("cancelled")
        return Status(**stored | {"messages": [Message(**item) for item in stored["messages"]]})

    def _is_alive(self, status: Status) -> bool:
        if status.stage == "start":
            return time.time() - self.request.started < _START_SECONDS
        try:
            with self.lock.acquire(blocking=False):
                return False
        except Timeout:
            return True


def start_import(
    name: str, files: Iterable[tuple[str, bytes | Path]], reading: Reading, changes: dict[str, Any]
) -> Job:
    """Import named files: paths are read where they are, and bytes are saved for the job."""
    name = library.clean_name(name)
    folder = _new_folder()
    try:
        with explained():
            paths = [(label, str(path)) for label, path in save_uploads(files, folder / "uploads")]
    except Problem:
        shutil.rmtree(folder)
        raise
    return _start(folder, Request(name, changes, paths, asdict(reading), time.time()))


def start_rebuild(name: str, changes: dict[str, Any]) -> Job:
    return _start(_new_folder(), Request(name, changes, None, {}, time.time()))


def list_jobs() -> list[Job]:
    """Running jobs, and ended ones that nobody has dismissed, oldest first."""
    jobs = []
    for folder in data_folder("jobs").iterdir():
        with suppress(FileNotFoundError, NotADirectoryError):  # being created or dismissed
            jobs.append(Job.load(folder))
    return sorted(jobs, key=lambda job: job.request.started)


def names_being_built() -> set[str]:
    return {job.request.name for job in list_jobs() if job.status().state == "running"}


def dismiss_ended(name: str) -> None:
    """Drop the reports on a corpus that has since changed or gone."""
    for job in list_jobs():
        if job.request.name == name and job.status().state != "running":
            job.dismiss()


def save_uploads(files: Iterable[tuple[str, bytes | Path]], folder: Path) -> list[tuple[str, Path]]:
    """Write bytes to numbered files, since an upload's own name must never become a path."""
    folder.mkdir(exist_ok=True)
    saved = []
    for number, (label, content) in enumerate(files):
        path = content if isinstance(content, Path) else folder / str(number)
        if isinstance(content, bytes):
            path.write_bytes(content)
        saved.append((label, path))
    return saved


def run_in_background(*arguments: str) -> None:
    """Start Python on this very package, whether it is installed or run from a checkout."""
    package_parent = str(Path(__file__).resolve().parents[2])
    search_path = os.pathsep.join(filter(None, [package_parent, os.environ.get("PYTHONPATH")]))
    process = subprocess.Popen(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": search_path},
        stdin=subprocess.DEVNULL,
    )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie


def _new_folder() -> Path:
    check_writable()
    return Path(tempfile.mkdtemp(prefix="job", dir=data_folder("jobs")))


def _start(folder: Path, request: Request) -> Job:
    dismiss_ended(request.name)
    job = Job(folder, request)
    job.report(Status())
    _write_json(folder / "request.json", asdict(request))
    run_in_background("-m", "nanameyomi.corpus.job_process", str(folder))
    return job


def _write_json(path: Path, value: Any) -> None:
    """Replaces the file in one step, so that a reader never sees half of it."""
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(value), encoding="ascii")
    for _ in range(50):
        with suppress(PermissionError):  # on Windows, while a page is reading the file
            draft.replace(path)
            return
        time.sleep(0.01)
    draft.replace(path)
