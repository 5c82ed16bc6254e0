"""Times `nanameyomi import` as a whole process, beside the usual pipeline as one."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import common
from nanameyomi.paths import SAMPLE_NEWS


def measure(*arguments: object, **environment: str) -> tuple[float, float]:
    """Seconds, and the peak gigabytes of all its processes. Shared pages count once for each."""
    started = time.perf_counter()
    command = [sys.executable, "-m", *map(str, arguments)]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=os.environ | environment, stdout=quiet, stderr=quiet)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            family = [parent, *parent.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - started, peak / 1e9


def time_import(paths: list[Path], **environment: str) -> tuple[float, float]:
    with common.scratch_home():
        return measure("nanameyomi", "import", "benchmark", *paths, **environment)


def main() -> None:
    files = common.article_files(common.parser(__doc__).parse_args().data)
    time_import([SAMPLE_NEWS])
    common.heading("Input", "Usual pipeline", "`import`", "Speed", "Peak memory")
    for label, paths in {"all": files, **{path.name: [path] for path in files}}.items():
        peer_seconds, _ = measure("benchmarks.peers", *paths)
        times, peaks = zip(*(time_import(paths) for _ in range(3)), strict=True)
        seconds = statistics.median(times)
        speed = f"{peer_seconds / seconds:.1f}×"
        common.row(
            label, f"{peer_seconds:.1f} s", f"{seconds:.1f} s", speed, f"{max(peaks):.2f} GB"
        )

    common.heading("Input", "First run after install", "Next run")
    for label, paths in {"sample": [SAMPLE_NEWS], "all": files}.items():
        with tempfile.TemporaryDirectory() as cache:
            runs = [time_import(paths, NUMBA_CACHE_DIR=cache)[0] for _ in range(2)]
        common.row(label, *(f"{seconds:.1f} s" for seconds in runs))


if __name__ == "__main__":
    main()
