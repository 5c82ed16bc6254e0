"""Opens a corpus for reading or for a change, whatever has become of its derived files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build.importing import rebuild
from nanameyomi.build.transaction import BuildTransaction
from nanameyomi.storage import catalog, database
from nanameyomi.storage.catalog import DamagedIndexError, StoredCorpus
from nanameyomi.storage.writing import writing


def open_repaired(
    corpus: str | StoredCorpus, on_damage: Callable[[], None] = lambda: None
) -> Snapshot:
    """Open the current build. If its index is damaged, tell `on_damage` and rebuild it first."""
    entry = catalog.get(corpus)
    try:
        return Snapshot.open(entry)
    except DamagedIndexError:
        if catalog.get(entry) == entry:  # or later builds have only cleared its files away
            on_damage()
            rebuild(entry)
        return Snapshot.open(catalog.get(entry))


@contextmanager
def changing(corpus: str | StoredCorpus) -> Iterator[BuildTransaction]:
    """Give a transaction for a change that takes a moment, and commit it if the block succeeds."""
    with (
        writing(open_repaired(corpus).entry) as entry,
        database.connect(entry.folder) as stored,
        BuildTransaction(stored, entry.folder, entry.build) as build,
    ):
        if not build.is_sound:
            raise DamagedIndexError(entry)
        yield build
        build.commit()
