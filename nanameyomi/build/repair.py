"""Opens a corpus whatever has become of its derived files."""

from collections.abc import Callable

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.storage import catalog
from nanameyomi.storage.catalog import DamagedIndexError


def open_repaired(
    corpus: str | catalog.StoredCorpus, on_damage: Callable[[], None] = lambda: None
) -> Snapshot:
    entry = catalog.get(corpus)
    try:
        return Snapshot.open(entry)
    except DamagedIndexError:
        from nanameyomi.build.importing import rebuild

        if catalog.get(entry) == entry:  # or later builds have only cleared its files away
            on_damage()
            rebuild(entry)
        return Snapshot.open(catalog.get(entry))
