"""Lists articles as the rows of a table, with their keyword paths and marks."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

import numpy as np

from nanameyomi.analysis.selection import Mask, Selection
from nanameyomi.exports.spreadsheets import Row
from nanameyomi.ingest import Article, as_text
from nanameyomi.ingest.exported import SAFE_LENGTH
from nanameyomi.messages import Message
from nanameyomi.storage import database

_COLUMNS = (
    "id", "date", "title", "main_keyword", "path", "read", "starred", "tags", "note", "versions",
    "text",
)  # fmt: skip
_ARTICLES_AT_ONCE = 1000  # so that the memory does not grow with the corpus


def article_rows(selection: Selection, language: str, only: Mask | None = None) -> Iterator[Row]:
    """Yield the selected articles in the tree's order, so that a branch's stand together."""
    snapshot, marks = selection.snapshot, selection.marks
    header = [Message(f"column_{name}").text(language) for name in _COLUMNS]

    @lru_cache(1)  # a leaf's articles come together
    def names(leaf: int) -> list[str]:
        return snapshot.path_names(leaf, language)

    for row, leaf, article in _in_order(selection, only):
        pick, path = marks.pick(row), names(leaf)
        cells = (
            article.id,
            date.fromisoformat(article.date) if article.date else None,
            article.title,
            path[0],
            " > ".join(path),
            int(marks.is_read[row]),
            int(pick.is_starred),
            " ".join(pick.tags),
            pick.note,
            int(snapshot.contents.n_versions[row]),
            article.text,
        )
        record: Row = dict(zip(header, cells, strict=True))
        for name, value in article.fields.items():
            while name in record:
                name += " (column)"
            record[name] = as_text(value)
        yield record


def rows_for_header(selection: Selection, language: str) -> Iterator[Row]:
    """Yield a few rows that between them have every column: one of each kind, and the long ones.

    Those with a pick are among them, since a note may be long too.
    """
    is_listed = np.zeros(selection.snapshot.entry.build.n_rows, np.bool_)
    is_listed[selection.tree.order] = True
    is_needed, kinds = selection.marks.picked(), set()
    with database.connect(selection.snapshot.entry.folder) as stored:
        for row, names, size in stored.articles.shapes(len(is_listed)):
            if (size > SAFE_LENGTH or names not in kinds) and is_listed[row]:
                is_needed[row] = True
                kinds.add(names)
    yield from article_rows(selection, language, is_needed)


def _in_order(selection: Selection, only: Mask | None) -> Iterator[tuple[int, int, Article]]:
    """Yield each article with its row and its leaf. No database stays open between two reads."""
    order, leaves = selection.tree.order, selection.tree.leaves()
    if only is not None:
        order, leaves = order[only[order]], leaves[only[order]]
    for start in range(0, len(order), _ARTICLES_AT_ONCE):
        stretch = slice(start, start + _ARTICLES_AT_ONCE)
        rows = order[stretch].tolist()
        yield from zip(
            rows, leaves[stretch].tolist(), selection.snapshot.articles(rows), strict=True
        )
