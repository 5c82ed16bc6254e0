"""Lists articles as the rows of a table, with their keyword paths and marks."""

from collections.abc import Iterator
from datetime import date
from functools import cache

from nanameyomi.analysis.selection import Selection
from nanameyomi.exports.spreadsheets import Row
from nanameyomi.ingest import as_text
from nanameyomi.messages import Message

_COLUMNS = (
    "id", "date", "title", "main_keyword", "path", "read", "starred", "tags", "note", "versions",
    "text",
)  # fmt: skip


def article_rows(selection: Selection, language: str) -> Iterator[Row]:
    """Yield the selected articles in the tree's order, so that a branch's stand together."""
    snapshot, marks, tree = selection.snapshot, selection.marks, selection.tree
    header = [Message(f"column_{name}").text(language) for name in _COLUMNS]
    names = cache(lambda leaf: snapshot.path_names(leaf, language))
    rows, leaves = tree.order.tolist(), tree.leaves().tolist()
    for row, leaf, article in zip(rows, leaves, snapshot.articles(rows), strict=True):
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
