"""What the benchmarks share: their arguments, their data and the form of their results."""

import argparse
import gzip
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds articles/ and sections/")
    return arguments


def read_text(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def read_jsonl(*paths: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for path in paths for line in read_text(path).split("\n") if line]


def article_files(data: Path) -> list[Path]:
    return sorted((data / "articles").glob("*.jsonl.gz"))


def whole_text(article: dict[str, Any]) -> str:
    return f"{article['title']}\n{article['text']}"


def median_seconds(work: Callable[[], object], n_runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(n_runs))


@contextmanager
def scratch_home() -> Iterator[Path]:
    """An empty data folder for this process and its children."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["NANAMEYOMI_HOME"] = home
        yield Path(home)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
