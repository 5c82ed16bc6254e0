"""Reads the files that a command was given."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from nanameyomi.cli.output import tell
from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.files import Files

Item = TypeVar("Item")
Reader = Callable[[Files, ReadOptions, Receipt], Iterator[Item]]


def named(paths: Iterable[Path]) -> Files:
    return [(path.name or str(path), path) for path in paths]


def read_all(read: Reader[Item], paths: Iterable[Path], reading: ReadOptions) -> Iterator[Item]:
    """Tells what was skipped, and fails if that was everything."""
    receipt, is_empty = Receipt(), True
    for item in read(named(paths), reading, receipt):
        is_empty = False
        yield item
    if is_empty:
        raise receipt.why_empty()
    for note in receipt.remarks():
        tell(note.text())
