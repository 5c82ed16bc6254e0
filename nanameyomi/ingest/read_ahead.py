"""Reads documents on every core, and gives the results in the order of the files.

The readers of documents hold the GIL, and pdfium is not safe in threads, so the workers are
processes.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from language.workers import WorkerPool, count_cores
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source, suffix_of
from nanameyomi.ingest.tables import InputTable

Reader = Callable[[Source, Receipt], list[InputTable]]  # it must be fit to send to a process
_Outcome = tuple[list[InputTable], Receipt]

# These take far longer to read than their text takes to pass between processes.
_DOCUMENT_SUFFIXES = frozenset((".docx", ".docm", ".pdf", ".rtf", ".html", ".htm", ".xhtml"))
# Starting the workers takes about this long, so a smaller import is read without them.
_SECONDS_BEFORE_WORKERS = 0.5
_MAX_WORKERS = 8  # one process stores the articles, and cannot keep up with more
_FILES_PER_TASK, _BYTES_PER_TASK = 8, 2**20
# This much is read ahead: enough to keep the workers busy, and little enough to save memory.
_TASKS_PER_WORKER, _MAX_BYTES_AHEAD = 8, 200 * 2**20


class _Task(NamedTuple):
    sources: list[Source]
    outcomes: Future[list[_Outcome]] | None  # None if this process is to read the sources


def is_document(source: Source) -> bool:
    return suffix_of(source.name) in _DOCUMENT_SUFFIXES


def read_in_order(
    sources: Iterable[Source], read: Reader, receipt: Receipt
) -> Iterator[InputTable]:
    """Yield the tables of each source. They are the same on any number of cores."""
    sources, n_workers, seconds = iter(sources), min(count_cores(), _MAX_WORKERS), 0.0
    has_loaded_reader = False
    for source in sources:
        start = time.perf_counter()
        tables = read(source, receipt)
        if is_document(source):
            # The first one's time is mostly that of loading its library, as a worker must too.
            seconds += (time.perf_counter() - start) * has_loaded_reader
            has_loaded_reader = True
        yield from tables
        if n_workers > 1 and seconds >= _SECONDS_BEFORE_WORKERS:
            yield from _read_with_workers(sources, read, receipt, n_workers)


def _read_with_workers(
    sources: Iterator[Source], read: Reader, receipt: Receipt, n_workers: int
) -> Iterator[InputTable]:
    waiting: deque[_Task] = deque()
    with WorkerPool(n_workers) as pool:
        for group in _in_groups(sources):
            work = partial(_read_apart, group, read)
            waiting.append(_Task(group, pool.submit(work) if is_document(group[0]) else None))
            # A streamed file is open only until the next one is asked for.
            while waiting and (group[0].rest is not None or _is_far_ahead(waiting, n_workers)):
                yield from _finish(waiting.popleft(), read, receipt)
        for task in waiting:
            yield from _finish(task, read, receipt)


def _in_groups(sources: Iterable[Source]) -> Iterator[list[Source]]:
    """Group adjacent documents into tasks. Any other file makes a group by itself."""
    group: list[Source] = []
    for source in sources:
        if group and not is_document(source):
            yield group
            group = []
        group.append(source)
        is_full = len(group) == _FILES_PER_TASK or _n_bytes(group) >= _BYTES_PER_TASK
        if is_full or not is_document(source):
            yield group
            group = []
    if group:
        yield group


def _n_bytes(sources: list[Source]) -> int:
    return sum(len(source.data) for source in sources)


def _is_far_ahead(waiting: deque[_Task], n_workers: int) -> bool:
    n_bytes = sum(_n_bytes(task.sources) for task in waiting)
    return len(waiting) > _TASKS_PER_WORKER * n_workers or n_bytes > _MAX_BYTES_AHEAD


def _finish(task: _Task, read: Reader, receipt: Receipt) -> Iterator[InputTable]:
    if task.outcomes is None:
        yield from read(task.sources[0], receipt)
        return
    for tables, remarks in task.outcomes.result():
        receipt.take_remarks(remarks)
        yield from tables


def _read_apart(sources: list[Source], read: Reader) -> list[_Outcome]:
    """Read whole files in a worker, each with a receipt of its own."""
    outcomes = []
    for source in sources:
        tables = read(source, receipt := Receipt())
        for table in tables:
            table.later = [*table.later]
        outcomes.append((tables, receipt))
    return outcomes
