"""The one way in for every change to a stored corpus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from nanameyomi.corpus import folders, integrity, library, marks, scrubbing
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.library import Entry, Stored
from nanameyomi.messages import Problem
from nanameyomi.read_only import check_writable


@contextmanager
def writing(
    corpus: Stored, on_wait: Callable[[], object] | None = None, *, thorough: bool = False
) -> Iterator[Entry]:
    """The corpus as it is now, locked and found sound. What a killed writer left is cleared.

    `on_wait` is as for `folders.locked`, and `thorough` as for `integrity.verify`.
    """
    check_writable()
    with explained(), folders.locked(corpus.id, corpus.name, on_wait):
        folders.sweep()
        entry = _read_again(corpus)
        integrity.verify(entry.folder, thorough=thorough)
        folders.clear_scratch(entry.folder)
        scrubbing.finish(entry.folder)
        yield entry
        with suppress(Problem):  # the change has been made, so it must not be reported as failed
            integrity.record_as_sound(entry.folder)


def rename(corpus: str | Stored, new_name: str) -> None:
    entry = library.get(corpus)
    if library.clean_name(new_name) != entry.name:
        with library.claiming(new_name), writing(entry):
            library.check_free(new_name)
            library.set_name(entry.folder, new_name)


def check(corpus: str | Stored) -> None:
    """Read the articles and marks through. Raises a `Problem` that names any damage."""
    with writing(library.get(corpus), on_wait=lambda: None, thorough=True):
        pass


def start_new_marks(corpus: str | Stored) -> None:
    """Go on without the marks, if their file is gone. One that is there is never replaced."""
    check_writable()
    entry = library.get(corpus)
    with explained(), folders.locked(entry.id, entry.name):
        if marks.is_missing(entry.folder):
            marks.create(entry.folder)


def _read_again(corpus: Stored) -> Entry:
    """Only a caller who knows that a corpus is in the bin may change it there."""
    if not corpus.deleted_at:
        return library.get(corpus)
    for entry in library.list_corpora(in_bin=True).entries:
        if entry.id == corpus.id:
            return entry
    raise Problem("not_in_the_bin", name=corpus.name)
