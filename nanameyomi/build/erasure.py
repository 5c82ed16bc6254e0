"""Erases articles for good, from one corpus at a time. `nanameyomi.takedown` covers them all."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from nanameyomi.build.transaction import BuildTransaction
from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, identity
from nanameyomi.ingest.identity import ErasedWordings, WordingHash
from nanameyomi.storage import catalog, database, scrubbing
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.storage.database import Database

# An answer this wide that nobody else gave is one person's. A shorter one is anybody's.
_PERSONAL_WIDTH = 20


@dataclass(frozen=True)
class Erasure:
    """Says what is to be erased from a corpus."""

    rows: frozenset[int]
    # Those that tell an article from every other. Any row that has one is erased too, in every
    # corpus, and is never imported again.
    wordings: ErasedWordings


def plan(stored: Database, rows: Collection[int]) -> Erasure:
    """Gather every version of these articles, and every copy of those."""
    versions = _with_all_versions(stored, rows)
    wordings = {key for row in versions if (key := _identifying(stored, stored.articles[row]))}
    return Erasure(frozenset(versions | matching(stored, wordings).rows), wordings)


def matching(stored: Database, wordings: ErasedWordings) -> Erasure:
    """Gather the articles that have one of these wordings in some version."""
    rows = (row for wording in wordings for row in stored.articles.rows_with_hashes(*wording))
    return Erasure(frozenset(_with_all_versions(stored, rows)), wordings)


def apply(entry: CatalogEntry, erasure: Erasure) -> None:
    """Erase the rows in one transaction and then scrub. The caller holds the corpus's lock."""
    with (
        database.connect(entry.folder) as stored,
        BuildTransaction(stored, entry.folder, entry.build) as build,
    ):
        texts = []
        for row in erasure.rows:
            wording = WordingHash.of(article := stored.articles[row])
            texts += [article.title, article.text]
            is_known_by_wording = identity.is_erased(wording, erasure.wordings)
            # A stock answer keeps its id, which is all that tells it when its file comes again.
            stored.articles.blank(row, "" if is_known_by_wording else article.id)
        stored.presence.set_gone(erasure.rows, is_erased=True)
        stored.presence.add_erased_wordings(erasure.wordings)
        stored.batches.forget_file_names(erasure.rows)
        build.erase(erasure.rows, texts)
        build.commit()
    scrubbing.finish(entry.folder)


def erase_wordings(entry: CatalogEntry, wordings: ErasedWordings) -> None:
    """Erase whatever articles of the corpus have these wordings, as `apply` does."""
    with database.connect(entry.folder) as stored:
        found = matching(stored, wordings)
    if found.rows:
        apply(entry, found)


def erase_as_elsewhere(entry: CatalogEntry) -> None:
    """Keep a restored backup from bringing back what has been erased since it was made."""
    erase_wordings(entry, erased_anywhere())


def erased_anywhere() -> ErasedWordings:
    """Gather the wordings erased from any corpus of the data folder, or of the bin."""
    wordings: ErasedWordings = set()
    for entry in (*catalog.list_corpora().entries, *catalog.list_corpora(in_bin=True).entries):
        with suppress(UserError), database.connect(entry.folder) as stored:
            wordings |= stored.presence.erased_wordings()
    return wordings


def _with_all_versions(stored: Database, rows: Iterable[int]) -> set[int]:
    """Add the other versions, even of undone batches, and drop what is erased already."""
    first_rows = stored.presence.first_rows()
    firsts = {first_rows.get(row, row) for row in rows}
    later = {row for row, first in first_rows.items() if first in firsts}
    return (firsts | later) - stored.presence.erased_rows()


def _identifying(stored: Database, article: Article) -> tuple[int, int | None] | None:
    """Give the hashes that tell an article from every other, if its wording does that."""
    wording = WordingHash.of(article)
    if identity.width_of(article.text) >= identity.DISTINCTIVE_WIDTH:
        return wording.text, None
    if not identity.is_short_answer(article):
        return wording
    is_wide = identity.width_of(article.title + article.text) >= _PERSONAL_WIDTH
    return wording if is_wide and len(stored.articles.rows_with_hashes(*wording)) == 1 else None
