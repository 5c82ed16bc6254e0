"""Reads the files that a command was given."""

from pathlib import Path
from typing import Any

from nanameyomi.api.arguments import to_named_paths, to_read_options, with_remarks
from nanameyomi.cli.output import tell
from nanameyomi.ingest import Article, Receipt, read_articles


def read_file(path: Path, options: dict[str, Any]) -> list[Article]:
    """Read a file's articles as the values of `reading_options` say."""
    receipt = Receipt()
    articles = read_articles(to_named_paths(path), to_read_options(options), receipt)
    return [*with_remarks(articles, receipt, tell)]
