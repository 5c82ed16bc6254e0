"""A build's articles and indexes, apart from any tree. What is costly is made on first use."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from clustering.typicality import Typicality
from language.counting import TermCounts
from nanameyomi.analysis.facets import Facets
from nanameyomi.analysis.vocabulary_edits import VocabularyEdits
from nanameyomi.ingest import Article, analysed_text, find_field
from nanameyomi.search.index import SearchIndex
from nanameyomi.search.parallel import TranslationMemory
from nanameyomi.search.ranking import Hits, search
from nanameyomi.storage import database
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError
from nanameyomi.storage.index import Index


class Contents:
    """What all trees of one build share. Arrays have an entry a row, removed articles included."""

    def __init__(self, entry: CatalogEntry, index: Index) -> None:
        build = entry.build
        self.entry = entry
        self.search_index = SearchIndex(index.search)
        self.vocabulary, self._unedited = index.terms.vocabulary, index.terms
        self.vocabulary_edits = VocabularyEdits(self.vocabulary, build.edits)
        # This is a copy in memory, since marking must work even if the files are damaged.
        self.rewrite_groups = np.array(index.rewrites.groups)
        self.signatures, self.days = index.rewrites.signatures, index.rewrites.days
        self.is_present = np.zeros(build.n_rows, np.bool_)
        self.is_present[index.tree.order] = True
        self.is_new = np.arange(build.n_rows) >= build.first_new
        with database.connect(entry.folder) as stored:
            self.corrections = stored.presence.versions(build.n_rows)
        self.mentions = lru_cache(256)(self._find_mentions)

    def articles(self, rows: Iterable[int]) -> list[Article]:
        with database.connect(self.entry.folder) as stored:
            if stored.build().n_erasures != self.entry.build.n_erasures:
                # An erasure has wiped the words in this build's files.
                raise DamagedIndexError(self.entry)
            return [stored.articles[int(row)] for row in rows]

    def openings(self, rows: Iterable[int], length: int) -> Iterator[tuple[str, str]]:
        """Yield the title and the first characters of the text of each of these rows."""
        with database.connect(self.entry.folder) as stored:
            yield from stored.articles.openings(rows, length)

    def title_lengths(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        with database.connect(self.entry.folder) as stored:
            return np.array(stored.articles.title_lengths(rows.tolist()), np.intp)

    def ids(self) -> list[str]:
        with database.connect(self.entry.folder) as stored:
            return stored.articles.ids()

    def search(self, query: str) -> Hits:
        return search(self.search_index, query, self.is_present, self.vocabulary_edits.synonyms)

    def versions(self, row: int) -> list[int]:
        """List the rewrites of an article, with their earlier versions, in import order."""
        group = self.rewrite_groups[self.corrections.current(row)]
        rewrites = np.flatnonzero((self.rewrite_groups == group) & self.is_present).tolist()
        return sorted(version for other in rewrites for version in self.corrections.of(other))

    def without_rewrites(self, ranked: NDArray[np.int64]) -> NDArray[np.int64]:
        """Keep the first row of each rewrite group among these, in their order."""
        place = np.arange(len(ranked))
        first = np.full(len(self.rewrite_groups), len(ranked))
        np.minimum.at(first, self.rewrite_groups[ranked], place)
        return np.compress(first[self.rewrite_groups[ranked]] == place, ranked)

    def _read_texts(self, rows: list[int]) -> list[str]:
        with database.connect(self.entry.folder) as stored:
            return stored.articles.analysed_texts(rows)

    def _find_mentions(self, row: int) -> NDArray[np.int32]:
        """Find the terms in an article's `analysed_text`, as an array with a line a `Mention`."""
        (article,) = self.articles([row])
        found = self.vocabulary_edits.mentions(analysed_text(article.title, article.text))
        return np.array(found, np.int32).reshape(-1, 3)

    @cached_property
    def terms(self) -> TermCounts:
        """The counts under the editor's changes, which are a copy of them all if there are any."""
        unedited = self._unedited
        counts = self.vocabulary_edits.apply(unedited.counts, self.search_index, self._read_texts)
        return unedited._replace(counts=counts)

    @cached_property
    def n_versions(self) -> NDArray[np.intp]:
        counts = np.bincount(
            self.rewrite_groups[self.is_present], minlength=len(self.rewrite_groups)
        )
        corrected = [self.corrections.current(row) for row in self.corrections.earlier_rows()]
        np.add.at(counts, self.rewrite_groups[corrected], self.is_present[corrected])
        return counts[self.rewrite_groups]

    @cached_property
    def typicality(self) -> Typicality:
        return Typicality(self.terms.counts)

    @cached_property
    def facets(self) -> Facets:
        return Facets(self.entry.folder, self.days)

    @cached_property
    def translations(self) -> TranslationMemory:
        name = find_field("translation", self.facets.names)
        column = self.facets.column(name) if name else None
        rows = np.flatnonzero((column.codes >= 0) & self.is_present).tolist() if column else []
        articles = zip(rows, self.articles(rows), strict=True)
        return TranslationMemory(
            (row, article.text, article.field("translation")) for row, article in articles
        )
