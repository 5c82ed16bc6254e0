"""Works out which rows a read mark covers, both to preview it and to store it."""

from nanameyomi import Corpus


def rows_read_with(corpus: Corpus, rows: list[int], n_rows_then: int) -> list[int]:
    """List the articles and their rewrites, except any imported since the mark was made."""
    n_rows = min(n_rows_then, corpus.entry.build.n_rows)
    with_rewrites = corpus.marks.with_rewrites(row for row in rows if 0 <= row < n_rows)
    return [row for row in with_rewrites if row < n_rows]
