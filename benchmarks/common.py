"""What the benchmarks share: their arguments, their data and the form of their results."""

import argparse
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the peers' pipeline imports this module, and must not pay for ours
    from nanameyomi import Corpus
    from nanameyomi.analysis.snapshot import Snapshot

CORPUS_NAME = "benchmark"


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds articles/ and sections/")
    return arguments


def read_text(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def read_jsonl(*paths: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for path in paths for line in read_text(path).split("\n") if line]


def read_corpus(data: Path, name: str) -> list[dict[str, Any]]:
    """Read a file of articles/ or short/ by its name, or the English side of the Kyoto articles."""
    if name == "kyoto in English":
        rows = read_jsonl(data / "parallel" / "kyoto.jsonl.gz")
        return [{"text": row["translation"], "category": row["category"]} for row in rows]
    (path,) = (*data.glob(f"articles/{name}.jsonl.gz"), *data.glob(f"short/{name}.jsonl.gz"))
    return read_jsonl(path)


def article_files(data: Path) -> list[Path]:
    return sorted((data / "articles").glob("*.jsonl.gz"))


def whole_text(article: dict[str, Any]) -> str:
    return f"{article.get('title', '')}\n{article['text']}"


def openings(
    articles: list[dict[str, Any]], rows: Iterable[int], length: int
) -> Iterator[tuple[str, str]]:
    """Give titles and the first characters of texts, as a stored corpus does when it is fitted."""
    return ((articles[row].get("title", ""), articles[row]["text"][:length]) for row in rows)


def median_seconds(work: Callable[[], object], n_runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(n_runs))


@contextmanager
def scratch_home() -> Iterator[Path]:
    """Give this process and its children an empty data folder."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["NANAMEYOMI_HOME"] = home
        yield Path(home)


def write_jsonl(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    """Write the rows one at a time, since there may be a million of them."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


@contextmanager
def created(rows: Iterable[dict[str, Any]], **settings: Any) -> Iterator["Corpus"]:
    """Import the rows as a corpus in a scratch data folder.

    Benchmarks look answers up by row, so it is an error if the import leaves any row out.
    """
    from nanameyomi import Corpus

    rows = list(rows)
    with scratch_home():
        corpus = Corpus.create(CORPUS_NAME, rows, progress=False, **settings)
        if len(corpus) != len(rows):
            raise ValueError(f"Not every row became an article:\n{corpus.receipt}")
        yield corpus


@contextmanager
def imported(rows: Iterable[dict[str, Any]], **settings: Any) -> Iterator["Snapshot"]:
    """Do as `created` does, but give the snapshot, for benchmarks that read its arrays."""
    with created(rows, **settings) as corpus:
        yield corpus.snapshot()


def run_command(*arguments: object) -> bytes:
    line = [sys.executable, "-m", "nanameyomi", *map(str, arguments)]
    return subprocess.run(line, check=True, capture_output=True).stdout


def seconds_each(work: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    return [median_seconds(partial(work, argument), 1) for argument in inputs]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
