"""Small kinds of job, which a job's process imports from here, and ways to watch a job."""

import time
from dataclasses import dataclass
from itertools import count

import psutil

from nanameyomi.build.jobs.job import JobOutcome, JobRequest
from tests.driving import wait_until


@dataclass(frozen=True)
class Endless(JobRequest):
    """Keeps its input open, and reports as often as it can until it is cancelled."""

    def run(self, input_path, on_progress):
        with input_path(0).open("rb"):
            for number in count():
                on_progress(f"step {number}", 0.5)
                time.sleep(0.001)


@dataclass(frozen=True)
class Measuring(JobRequest):
    def run(self, input_path, on_progress):
        return JobOutcome(result={"size": len(input_path(0).read_bytes())})


@dataclass(frozen=True)
class Faulty(JobRequest):
    def run(self, input_path, on_progress):
        return {}[input_path(0).read_text(encoding="utf-8")]


def outcome(job):
    wait_until(lambda: job.status().state != "running")
    return job.status()


def process_of(job):
    """None until it has started. The oldest is taken, as a forking worker looks the same."""
    found = [
        process
        for process in psutil.process_iter(["cmdline"])
        if str(job.folder) in (process.info["cmdline"] or [])
    ]
    return min(found, key=psutil.Process.create_time, default=None)
