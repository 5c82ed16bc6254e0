"""Opens a corpus whatever has become of its derived files."""

from collections.abc import Callable

from nanameyomi.corpus import library
from nanameyomi.corpus.corpus import Corpus, Damaged


def open_mended(name: str, on_damage: Callable[[], None] = lambda: None) -> Corpus:
    entry = library.get(name)
    try:
        return Corpus.open(entry)
    except Damaged:
        from nanameyomi.corpus.build import rebuild

        if library.get(name) == entry:  # or later builds have only cleared its files away
            on_damage()
            rebuild(name)
        return Corpus.open(library.get(name))
