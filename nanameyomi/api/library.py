"""All the corpora of the data folder, and the bin."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nanameyomi.api.snapshots import release_outdated
from nanameyomi.progress_display import Progress
from nanameyomi.storage import bin, catalog
from nanameyomi.storage.catalog import CatalogEntry, StoredCorpus, UnreadableCorpus

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus
    from nanameyomi.api.marks import PrivateMarks


@dataclass(frozen=True)
class Library:
    """The corpora in `$NANAMEYOMI_HOME`, which the app, the commands and Python all share.

    Args:
        progress: How the corpora that it opens show long work. True draws a bar, False is silent,
            and a function is called with the stage and the share done.
        repair: Whether a corpus that has lost index files is rebuilt when it is read. If not, it
            raises `DamagedIndexError`, so that a page can repair it in the background.
        private_marks: Where marks go in read-only mode. Without it they are refused there.

    Example:
        >>> [corpus.name for corpus in Library().corpora()]
        ['news']
    """

    progress: Progress = True
    repair: bool = True
    private_marks: "PrivateMarks | None" = None

    def corpora(self) -> list["Corpus"]:
        """List the corpora that can be opened, the one with the latest change first."""
        return [*map(self._corpus, catalog.list_corpora().entries)]

    def unreadable(self) -> list[UnreadableCorpus]:
        """List the corpora that are damaged or too new, each with its `problem`."""
        return catalog.list_corpora().unreadable

    def open(self, name: str) -> "Corpus":
        """Open the corpus of this name."""
        return self._corpus(catalog.get(name))

    def by_link(self, corpora: list["Corpus"]) -> dict[str, "Corpus"]:
        """Map each id that a link may hold to its corpus or, while that is away, to its backup."""
        copies = {id_: corpus for corpus in reversed(corpora) for id_ in corpus.entry.earlier_ids}
        return copies | {corpus.id: corpus for corpus in corpora}

    def clean_name(self, name: str) -> str:
        """Give a name in the spelling under which it is stored, or raise if it will not do."""
        return catalog.clean_name(name)

    def unused_name(self, wanted: str, also_taken: Iterable[str] = ()) -> str:
        """Give the wanted name, with a number after it if a corpus has it."""
        return catalog.unused_name(wanted, {*self.names(), *also_taken})

    def names(self) -> list[str]:
        """List the names that are taken, by unreadable corpora too."""
        return [corpus.name for corpus in catalog.list_corpora()]

    def delete(self, corpus: str | StoredCorpus) -> None:
        """Put a corpus in the bin, even one that cannot be opened."""
        bin.delete(corpus)

    def deleted(self) -> list[CatalogEntry | UnreadableCorpus]:
        """List what is in the bin, the latest first, with `id`, `name` and `deleted_at`."""
        return bin.entries()

    def undelete(self, corpus: str | StoredCorpus) -> str:
        """Take a corpus out of the bin, by its name or id. Returns the name that it now has."""
        return bin.restore(_in_bin(corpus))

    def delete_for_good(self, corpora: Iterable[str | StoredCorpus]) -> None:
        """Delete these corpora, which must be in the bin. This cannot be undone."""
        release_outdated()
        bin.delete_for_good([*map(_in_bin, corpora)])

    def release_outdated(self) -> None:
        """Free the memory and files of corpora that have changed or gone since they were read."""
        release_outdated()

    def _corpus(self, entry: CatalogEntry) -> "Corpus":
        from nanameyomi.api.corpus import Corpus  # which imports this module

        return Corpus(entry, self)


def _in_bin(corpus: str | StoredCorpus) -> StoredCorpus:
    return bin.find(corpus) if isinstance(corpus, str) else corpus
