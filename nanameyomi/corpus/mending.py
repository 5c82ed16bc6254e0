"""Opens a corpus whatever has become of its derived files."""

from collections.abc import Callable

from nanameyomi.corpus import library
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.library import Damaged


def open_mended(
    corpus: str | library.Stored, on_damage: Callable[[], None] = lambda: None
) -> Corpus:
    entry = library.get(corpus)
    try:
        return Corpus.open(entry)
    except Damaged:
        from nanameyomi.corpus.build import rebuild

        if library.get(entry) == entry:  # or later builds have only cleared its files away
            on_damage()
            rebuild(entry)
        return Corpus.open(library.get(entry))
