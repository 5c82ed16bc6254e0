"""The one way in for every change to a stored corpus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from nanameyomi.errors import UserError, explained
from nanameyomi.read_only import check_writable
from nanameyomi.storage import catalog, folders, integrity, marks, scrubbing
from nanameyomi.storage.catalog import CatalogEntry, StoredCorpus


@contextmanager
def writing(
    corpus: StoredCorpus, on_wait: Callable[[], object] | None = None, *, thorough: bool = False
) -> Iterator[CatalogEntry]:
    """Give the corpus as it is now, locked and found sound, and clear what a killed writer left.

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
        with suppress(UserError):  # the change has been made, so it must not be reported as failed
            integrity.record_as_sound(entry.folder)


def rename(corpus: str | StoredCorpus, new_name: str) -> None:
    entry = catalog.get(corpus)
    if catalog.clean_name(new_name) != entry.name:
        with catalog.claiming(new_name), writing(entry):
            catalog.check_free(new_name)
            catalog.set_name(entry.folder, new_name)


def check(corpus: str | StoredCorpus) -> None:
    """Read the articles and marks through, and raise a `UserError` that names any damage."""
    with writing(catalog.get(corpus), on_wait=lambda: None, thorough=True):
        pass


def start_new_marks(corpus: str | StoredCorpus) -> None:
    """Go on without the marks, if their file is gone. One that is there is never replaced."""
    check_writable()
    entry = catalog.get(corpus)
    with explained(), folders.locked(entry.id, entry.name):
        if marks.is_missing(entry.folder):
            marks.create(entry.folder)


def _read_again(corpus: StoredCorpus) -> CatalogEntry:
    """Only a caller who knows that a corpus is in the bin may change it there."""
    if not corpus.deleted_at:
        return catalog.get(corpus)
    for entry in catalog.list_corpora(in_bin=True).entries:
        if entry.id == corpus.id:
            return entry
    raise UserError("not_in_the_bin", name=corpus.name)
