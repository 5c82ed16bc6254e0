"""Deleted corpora, which stay whole and where they are until they are deleted for good."""

from collections.abc import Iterable
from datetime import UTC, datetime

from nanameyomi.errors import UserError, explained
from nanameyomi.read_only import check_writable
from nanameyomi.storage import catalog, folders
from nanameyomi.storage.catalog import CatalogEntry, StoredCorpus, UnreadableCorpus


def delete(corpus: str | StoredCorpus) -> None:
    """Put a corpus in the bin. Doing so to a damaged one frees its name for its backup."""
    check_writable()
    found = (catalog.look_up(corpus) or catalog.get(corpus)) if isinstance(corpus, str) else corpus
    with explained(), folders.locked(found.id, found.name):
        if found.folder not in folders.all_folders() or folders.deleted_at(found.folder):
            raise UserError("corpus_left", name=found.name)
        folders.set_deleted_at(found.folder, datetime.now(UTC))


def entries() -> list[CatalogEntry | UnreadableCorpus]:
    """List the corpora in the bin, beginning with the latest to be deleted."""
    listed = catalog.list_corpora(in_bin=True)
    return sorted(listed, key=lambda corpus: str(corpus.deleted_at), reverse=True)


def find(name_or_id: str) -> CatalogEntry | UnreadableCorpus:
    wanted = catalog.clean_name(name_or_id)
    found = [corpus for corpus in entries() if wanted in (corpus.id, corpus.name)]
    if len(found) != 1:
        raise UserError("several_in_the_bin" if found else "not_in_the_bin", name=name_or_id)
    return found[0]


def restore(corpus: StoredCorpus) -> str:
    """Take a corpus out of the bin and return its name, which gets a number if it is taken."""
    taken = {listed.name for listed in catalog.list_corpora()}
    name = catalog.unused_name(corpus.name, taken) if corpus.name in taken else corpus.name
    with catalog.claiming(name), folders.locked(corpus.id, corpus.name):
        if not _is_in_bin(corpus):
            raise UserError("not_in_the_bin", name=corpus.name)
        catalog.check_free(name)
        if name != corpus.name:
            catalog.set_name(corpus.folder, name)
        folders.set_deleted_at(corpus.folder, None)
    return name


def delete_for_good(shown: Iterable[StoredCorpus]) -> None:
    """Delete the corpora that the user was shown, if they are still in the bin."""
    check_writable()
    with explained():
        for corpus in shown:
            with folders.locked(corpus.id, corpus.name):
                if _is_in_bin(corpus):
                    folders.discard(corpus.folder)
        folders.sweep()


def _is_in_bin(corpus: StoredCorpus) -> bool:
    return corpus.folder in folders.all_folders() and bool(folders.deleted_at(corpus.folder))
