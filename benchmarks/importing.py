"""Times `nanameyomi import` as a whole process, beside the usual pipeline as one."""

import json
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

N_RUNS = 3


def measure(*arguments: object, **environment: str) -> tuple[float, float]:
    """Run a module, and return its seconds and the peak gigabytes of all its processes.

    Memory that the processes share counts once for each of them.
    """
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


def count_leaves(paths: list[Path]) -> int:
    """Count the leaves of the tree that an import builds, which also warms the caches."""
    with common.scratch_home():
        common.run_command("import", "benchmark", *paths)
        nodes = common.run_command("tree", "benchmark", "--json").splitlines()
    return sum(bool(json.loads(node)["articles"]) for node in nodes)


def compare(label: str, paths: list[Path]) -> None:
    """Time the two in turns, so that a slow spell of the machine falls on both."""
    n_leaves = count_leaves(paths)
    peer_times, times, peaks = zip(
        *(
            (measure("benchmarks.peers", n_leaves, *paths)[0], *time_import(paths))
            for _ in range(N_RUNS)
        ),
        strict=True,
    )
    peer, ours = statistics.median(peer_times), statistics.median(times)
    figures = f"{peer:.1f} s", f"{ours:.1f} s", f"{peer / ours:.1f}×", f"{max(peaks):.2f} GB"
    common.row(label, f"{n_leaves:,}", *figures)


def main() -> None:
    files = common.article_files(common.parser(__doc__).parse_args().data)
    common.heading("Input", "Leaves", "Usual pipeline", "`import`", "Speed", "Peak memory")
    for label, paths in {"all": files, **{path.name: [path] for path in files}}.items():
        compare(label, paths)

    common.heading("Input", "First run after install", "Next run")
    for label, paths in {"sample": [SAMPLE_NEWS], "all": files}.items():
        with tempfile.TemporaryDirectory() as cache:
            runs = [time_import(paths, NUMBA_CACHE_DIR=cache)[0] for _ in range(2)]
        common.row(label, *(f"{seconds:.1f} s" for seconds in runs))


if __name__ == "__main__":
    main()
