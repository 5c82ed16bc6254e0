"""Reads the files that a command was given."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from nanameyomi.api.arguments import to_named_paths, to_read_options
from nanameyomi.cli.output import tell
from nanameyomi.ingest import Article, ReadOptions, Receipt, read_articles
from nanameyomi.ingest.files import Files

Item = TypeVar("Item")
Reader = Callable[[Files, ReadOptions, Receipt], Iterator[Item]]


def read_file(path: Path, options: dict[str, Any]) -> list[Article]:
    """Read a file's articles as the values of `reading_options` say."""
    return [*read_all(read_articles, [path], to_read_options(options))]


def read_all(read: Reader[Item], paths: Iterable[Path], reading: ReadOptions) -> Iterator[Item]:
    """Yield what a reader finds. Tell what was skipped, and fail if that was everything."""
    receipt, is_empty = Receipt(), True
    for item in read(to_named_paths(paths), reading, receipt):
        is_empty = False
        yield item
    if is_empty:
        raise receipt.why_empty()
    for note in receipt.remarks():
        tell(note.text())
