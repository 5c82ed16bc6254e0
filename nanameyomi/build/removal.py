"""Takes articles out of a corpus and brings them back, singly or as a whole batch."""

from collections.abc import Collection

from nanameyomi.build.repair import changing
from nanameyomi.errors import UserError
from nanameyomi.storage.batch_table import ImportBatch
from nanameyomi.storage.catalog import StoredCorpus


def remove(corpus: str | StoredCorpus, rows: Collection[int]) -> int:
    """Take articles out of the tree, keeping their text and marks, and return how many."""
    return _set_removed(corpus, rows, is_removed=True)


def restore(corpus: str | StoredCorpus, rows: Collection[int] | None = None) -> int:
    """Bring back the articles of these rows, or all, and return how many."""
    return _set_removed(corpus, rows, is_removed=False)


def _set_removed(
    corpus: str | StoredCorpus, rows: Collection[int] | None, *, is_removed: bool
) -> int:
    with changing(corpus) as build:
        presence = build.stored.presence
        n_before, versions = len(presence.removed_articles()), presence.versions()
        chosen = presence.removed_rows() if rows is None else rows
        presence.set_removed(
            (version for row in chosen for version in versions.of(row)), is_removed
        )
        build.settle()
        return abs(len(presence.removed_articles()) - n_before)


def undo_batch(corpus: str | StoredCorpus, shown: ImportBatch | None = None) -> ImportBatch:
    """Take back the latest batch, with its corrections and the way in which its files were read.

    Only the latest can be undone, since a later one may have left out rows as already there.
    """
    with changing(corpus) as build:
        _, *batches = build.stored.batches.all()
        if not batches or shown not in (None, batches[-1]):
            raise UserError("batch_not_latest" if shown else "no_batch", name=build.stored.name())
        build.stored.presence.set_gone(batches[-1].rows, is_erased=False)
        build.stored.batches.forget(batches[-1])
        build.settle()
    return batches[-1]
