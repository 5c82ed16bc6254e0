"""What all the sessions of a server share, so that each build is in memory once."""

import gc
from functools import lru_cache

from nanameyomi.corpus.checksums import stamp
from nanameyomi.corpus.corpus import Corpus, Damaged
from nanameyomi.corpus.library import Entry


def open_shared(entry: Entry) -> Corpus:
    """Anew if its files were touched: reading a mapped file that has shrunk kills the process."""
    paths = (
        path for name in entry.build.folders.names() for path in entry.folder.glob(f"{name}/*")
    )
    try:
        stamps = frozenset(tuple(stamp(path)) for path in paths)
    except OSError as error:
        raise Damaged(entry) from error
    return _open(entry, stamps)


@lru_cache(4)
def _open(entry: Entry, stamps: frozenset[tuple[int, ...]]) -> Corpus:
    return Corpus.open(entry)


def release_shared() -> None:
    """Unmap the files. A mapped corpus keeps its disk space, and Windows cannot delete it."""
    _open.cache_clear()
    gc.collect()
