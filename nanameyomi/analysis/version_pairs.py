"""Sets an article beside each of its rewrites and its earlier versions."""

from typing import NamedTuple

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import Article


class VersionPair(NamedTuple):
    """An article and another version of it, in the order in which they were written."""

    other_row: int
    is_other_older: bool
    is_other_replaced: bool  # by a correction, so that it is no longer in the tree
    old: Article
    new: Article

    @property
    def other(self) -> Article:
        return self.old if self.is_other_older else self.new


def pair_versions(snapshot: Snapshot, row: int, limit: int | None = None) -> list[VersionPair]:
    """Pair an article with each of its other versions, the latest to be imported first."""
    contents = snapshot.contents
    other_rows = [other for other in contents.versions(row)[::-1] if other != row][:limit]
    article, *others = snapshot.articles([row, *other_rows])
    pairs, replaced_rows = [], contents.corrections.earlier_rows()
    for other_row, other in zip(other_rows, others, strict=True):
        is_replaced = other_row in replaced_rows
        is_older = is_replaced or (other.date or "", other_row) < (article.date or "", row)
        old, new = (other, article) if is_older else (article, other)
        pairs.append(VersionPair(other_row, is_older, is_replaced, old, new))
    return pairs
