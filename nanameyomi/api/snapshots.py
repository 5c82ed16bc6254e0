"""The snapshots that a process has open. All its threads share them, so each is in memory once."""

import gc
from collections import OrderedDict
from threading import Lock
from typing import NamedTuple
from weakref import WeakSet

from nanameyomi.analysis.shaping.snapshot import open_shaped
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.storage import catalog, folders
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError
from nanameyomi.storage.checksums import stamp

_MAX_OPEN = 4


class _Opened(NamedTuple):
    snapshot: Snapshot
    stamps: frozenset[tuple[int, ...]]  # the sizes and times that its files had


# They are kept by corpus id, so a new build takes the place of the old one. The last to be used
# stands last.
_opened: OrderedDict[str, _Opened] = OrderedDict()
# Those, and any that have left since the last collection and are still in memory.
_alive: WeakSet[Snapshot] = WeakSet()
_lock = Lock()


def open_shared(entry: CatalogEntry) -> Snapshot:
    """Give the snapshot of this build.

    It is opened anew if its files were touched, as reading a mapped file that has shrunk would
    kill the process.
    """
    paths = (
        path for name in entry.build.folders.names() for path in entry.folder.glob(f"{name}/*")
    )
    try:
        stamps = frozenset(tuple(stamp(path)) for path in paths)
    except OSError as error:
        raise DamagedIndexError(entry) from error
    with _lock:
        opened = _opened.pop(entry.id, None)
        if opened is None or (opened.snapshot.entry, opened.stamps) != (entry, stamps):
            opened = _Opened(open_shaped(entry), stamps)
            _alive.add(opened.snapshot)
        _opened[entry.id] = opened
        if len(_opened) > _MAX_OPEN:
            _opened.popitem(last=False)
    return opened.snapshot


def release_outdated() -> None:
    """Let go of builds that have been replaced or deleted, so that their files can be deleted."""
    current = {*catalog.list_corpora().entries}
    with _lock:
        for id_ in [id_ for id_, opened in _opened.items() if opened.snapshot.entry not in current]:
            del _opened[id_]
        kept = {opened.snapshot for opened in _opened.values()}
        has_dropped = bool({*_alive} - kept)
        _alive.intersection_update(kept)
    if has_dropped:
        gc.collect()  # a snapshot refers to itself through its caches, so nothing else frees it
    folders.sweep()
