"""What all the sessions of a server share, so that each build is in memory once."""

import gc
from collections import OrderedDict
from threading import Lock

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.storage import catalog, folders
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError
from nanameyomi.storage.checksums import stamp

_MAX_OPEN = 4

_Stamps = frozenset[tuple[int, ...]]
# By id, so that a new build takes the place of the old one. The latest to be used is last.
_open: OrderedDict[str, tuple[Snapshot, _Stamps]] = OrderedDict()
_lock = Lock()
# Those that have left it. Each refers to itself through its caches, so only a collection frees it.
_retired: list[Snapshot] = []


def open_shared(entry: CatalogEntry) -> Snapshot:
    """Anew if its files were touched: reading a mapped file that has shrunk kills the process."""
    paths = (
        path for name in entry.build.folders.names() for path in entry.folder.glob(f"{name}/*")
    )
    try:
        stamps = frozenset(tuple(stamp(path)) for path in paths)
    except OSError as error:
        raise DamagedIndexError(entry) from error
    with _lock:
        corpus, known = _open.pop(entry.id, (None, None))
        if corpus is None or (corpus.entry, known) != (entry, stamps):
            _retired.extend([corpus] if corpus else [])
            corpus = Snapshot.open(entry)
        _open[entry.id] = corpus, stamps
        if len(_open) > _MAX_OPEN:
            _retired.append(_open.popitem(last=False)[1][0])
    return corpus


def release_outdated() -> None:
    """Let go of builds that have been replaced or deleted, so that their files can be deleted."""
    current = {*catalog.list_corpora().entries}
    with _lock:
        outdated = [id_ for id_, (corpus, _) in _open.items() if corpus.entry not in current]
        _retired.extend(_open.pop(id_)[0] for id_ in outdated)
        has_garbage = bool(_retired)
        _retired.clear()
    if has_garbage or folders.discarded_folders():
        gc.collect()
        folders.sweep()
