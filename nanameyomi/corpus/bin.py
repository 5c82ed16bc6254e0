"""Deleted corpora, which stay whole until the bin is emptied."""

import shutil

from nanameyomi.corpus import database, library
from nanameyomi.corpus.library import Entry
from nanameyomi.paths import data_folder
from nanameyomi.read_only import check_writable


def delete(name: str) -> None:
    with library.reserve(name):
        entry = library.get(name)
        entry.folder.rename(library.free_folder("bin", entry.id))


def entries() -> list[Entry]:
    return library.list_corpora("bin").entries


def restore(entry: Entry) -> str:
    """Under its name, with a number if that has been taken since. Returns the name."""
    listing = library.list_corpora()
    taken = {*listing.unreadable, *(entry.name for entry in listing.entries)}
    name = library.unused_name(entry.name, taken) if entry.name in taken else entry.name
    with library.reserve(name):
        library.check_free(name)
        with database.connect(entry.folder) as stored:
            stored.set_name(name)
        entry.folder.rename(library.free_folder("corpora", entry.id))
    return name


def empty(listed: list[Entry]) -> None:
    """Only those that the user was shown."""
    check_writable()
    # Each leaves the bin in one step, so that a kill leaves no half of one to restore.
    for folder in (own.folder for own in listed if own.folder.exists()):
        folder.rename(library.free_folder("emptying"))
    shutil.rmtree(data_folder("emptying"))
