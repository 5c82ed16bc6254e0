"""The process of one job: `python -m nanameyomi.corpus.job_process FOLDER`."""

import shutil
import sys
import time
from pathlib import Path

from nanameyomi.corpus.jobs import Job, Status
from nanameyomi.ingest import Reading
from nanameyomi.messages import Message, Problem
from nanameyomi.progress import Countdown, throttled


class _Cancelled(Exception):
    pass


def run(job: Job) -> None:
    with job.lock:
        job.report(Status(stage="read"))
        try:
            outcome = Status("done", "save", 1, _build(job))
        except Problem as problem:
            outcome = Status("failed", messages=[problem.message])
        except (_Cancelled, KeyboardInterrupt):
            outcome = Status("cancelled")
        finally:
            shutil.rmtree(job.folder / "uploads", ignore_errors=True)
        job.report(outcome)


def _build(job: Job) -> list[Message]:
    # Imported late, as each analysis worker imports this module again.
    from nanameyomi.corpus.build import import_files, rebuild

    @throttled
    def on_progress(stage: str, share_done: float) -> None:
        if job.is_cancelled:
            raise _Cancelled
        left = countdown.seconds_left(share_done, time.monotonic())
        job.report(Status("running", stage, share_done, seconds_left=left))

    request, countdown = job.request, Countdown()
    if request.files is None:
        rebuild(request.name, request.changes, on_progress)
        return []
    files = [(name, Path(path)) for name, path in request.files]
    reading = Reading(**request.reading)
    return import_files(request.name, files, reading, request.changes, on_progress).messages()


if __name__ == "__main__":
    run(Job.load(Path(sys.argv[1])))
