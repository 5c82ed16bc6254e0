"""The process of one job: `python -m nanameyomi.build.jobs.process MODULE:CLASS FOLDER`."""

import gc
import pkgutil
import shutil
import sys
import time
from dataclasses import asdict
from pathlib import Path

from nanameyomi import log
from nanameyomi.build.jobs import folders
from nanameyomi.build.jobs.job import Job, JobRequest, JobStatus, load
from nanameyomi.progress import Countdown, throttled


class _Cancelled(Exception):
    pass


def run(kind: type[JobRequest], folder: Path) -> None:
    lock = folders.lock_of(folder, folders.RUNNER)
    with folders.exclusive(folder.parent):
        job = load(folder, kind)
        # Without its inputs, it was taken for dead: its starter was killed before this point.
        if job is None or not (folder / folders.INPUTS).exists():
            return
        lock.acquire()
    status = _work(job)
    gc.collect()  # closes any input that an interrupted reader still had open
    with folders.exclusive(folder.parent):
        shutil.rmtree(folder / folders.INPUTS, ignore_errors=True)
        folders.write_json(folder / folders.STATUS, asdict(status))
        lock.release()


def _work(job: Job[JobRequest]) -> JobStatus:
    countdown = Countdown()

    def write(name: str, value: object) -> None:
        with folders.exclusive(job.folder.parent):
            folders.write_json(job.folder / name, value)

    @throttled
    def on_progress(stage: str, share_done: float) -> None:
        if job.is_cancelled:
            raise _Cancelled
        left = countdown.seconds_left(share_done, time.monotonic())
        write(folders.STATUS, asdict(JobStatus("running", stage, share_done, seconds_left=left)))

    try:
        on_progress("start", 0)
        outcome = job.request.run(job.input_path, on_progress)
        if outcome.result is not None:
            write(folders.RESULT, outcome.result)
        return JobStatus("done", "save", 1, outcome.messages)
    except (_Cancelled, KeyboardInterrupt):
        return JobStatus("cancelled")
    except Exception as error:
        return JobStatus(
            "failed", messages=[log.explain(error, f"{type(job.request).__name__} job")]
        )


if __name__ == "__main__":
    run(pkgutil.resolve_name(sys.argv[1]), Path(sys.argv[2]))
