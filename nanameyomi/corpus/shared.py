"""What all the sessions of a server share, so that each build is in memory once."""

import gc
from functools import lru_cache

from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.library import Entry
from nanameyomi.corpus.misfits import find_misfits
from nanameyomi.corpus.selection import find


@lru_cache(4)
def open_shared(entry: Entry) -> Corpus:
    return Corpus.open(entry)


def release_shared() -> None:
    """Unmap the files. A mapped corpus keeps its disk space, and Windows cannot delete it."""
    open_shared.cache_clear()
    find.cache_clear()
    find_misfits.cache_clear()
    gc.collect()
