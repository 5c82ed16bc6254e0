"""Deleted corpora, which stay whole and where they are until they are deleted for good."""

from collections.abc import Iterable
from datetime import UTC, datetime

from nanameyomi.corpus import folders, library
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.library import Entry, Stored, Unreadable
from nanameyomi.messages import Problem
from nanameyomi.read_only import check_writable


def delete(corpus: str | Stored) -> None:
    """A damaged corpus can be deleted too, which frees its name for its backup."""
    check_writable()
    found = (library.look_up(corpus) or library.get(corpus)) if isinstance(corpus, str) else corpus
    with explained(), folders.locked(found.id, found.name):
        if found.folder not in folders.all_folders() or folders.deleted_at(found.folder):
            raise Problem("corpus_left", name=found.name)
        folders.set_deleted_at(found.folder, datetime.now(UTC))


def entries() -> list[Entry | Unreadable]:
    """The latest to be deleted first."""
    listed = library.list_corpora(in_bin=True)
    return sorted(listed, key=lambda corpus: str(corpus.deleted_at), reverse=True)


def find(name_or_id: str) -> Entry | Unreadable:
    wanted = library.clean_name(name_or_id)
    found = [corpus for corpus in entries() if wanted in (corpus.id, corpus.name)]
    if len(found) != 1:
        raise Problem("several_in_the_bin" if found else "not_in_the_bin", name=name_or_id)
    return found[0]


def restore(corpus: Stored) -> str:
    """Under its name, with a number if that has been taken since. Returns the name."""
    taken = {listed.name for listed in library.list_corpora()}
    name = library.unused_name(corpus.name, taken) if corpus.name in taken else corpus.name
    with library.claiming(name), folders.locked(corpus.id, corpus.name):
        if not _is_in_bin(corpus):
            raise Problem("not_in_the_bin", name=corpus.name)
        library.check_free(name)
        if name != corpus.name:
            library.set_name(corpus.folder, name)
        folders.set_deleted_at(corpus.folder, None)
    return name


def delete_for_good(shown: Iterable[Stored]) -> None:
    """Only those that the user was shown, and only if they are still in the bin."""
    check_writable()
    with explained():
        for corpus in shown:
            with folders.locked(corpus.id, corpus.name):
                if _is_in_bin(corpus):
                    folders.discard(corpus.folder)
        folders.sweep()


def _is_in_bin(corpus: Stored) -> bool:
    return corpus.folder in folders.all_folders() and bool(folders.deleted_at(corpus.folder))
