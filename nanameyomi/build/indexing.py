"""Analyses articles' texts into term counts, search shards and groups of rewrites."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from language.batches import BatchAnalyser
from language.counting import TermCounts, add_texts, no_terms
from language.sampling import choose_rules
from language.spool import ArraySpool
from language.tally import PhraseCollector
from language.workers import return_freed_memory
from nanameyomi.build.stages import StageProgress
from nanameyomi.paths import data_folder
from nanameyomi.search.index import IndexShard, SearchIndex, ShardBuilder
from nanameyomi.search.rewrites import Signatures, find_rewrite_groups, min_hashes
from nanameyomi.storage.article_table import ArticleTable
from nanameyomi.storage.index import NO_REWRITES, Index, IndexWriter, Rewrites

# A shard is made in memory, so it ends at this many characters.
SHARD_LENGTH = 32_000_000
# Up to this length the last shard is made again to take in a batch, which keeps shards few.
SMALL_SHARD = 3_000_000


@dataclass(frozen=True)
class TextIndex:
    """Holds all of an `Index` but its trees."""

    terms: TermCounts
    search: tuple[IndexShard, ...]
    # Rewrites are found in a thread while the tree is built. Calling this waits for them.
    rewrites: Callable[[], Rewrites]

    @classmethod
    def of(cls, index: Index) -> "TextIndex":
        return cls(index.terms, index.search, lambda: index.rewrites)


class Indexer:
    """Makes the `TextIndex` of one build."""

    def __init__(
        self, articles: ArticleTable, writer: IndexWriter, progress: StageProgress
    ) -> None:
        self._articles, self._writer, self._progress = articles, writer, progress
        self._background = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._background.shutdown(cancel_futures=True)

    def index_all(
        self,
        texts: Iterable[str],
        n_expected: Callable[[], float],
        *,
        lead_only: bool,
        on_started: Callable[[], None],
    ) -> TextIndex:
        """Analyse a whole corpus. Its texts may still be arriving, so their number is estimated.

        `on_started` is called once the workers are starting, so that its work does not delay them.
        """
        with BatchAnalyser(texts) as analyser:
            on_started()
            terms = no_terms(choose_rules(analyser.first_texts, lead_only=lead_only))
            return self._extend(TextIndex(terms, (), lambda: NO_REWRITES), analyser, n_expected)

    def extend(
        self, earlier: TextIndex, texts: Iterable[str], n_expected: Callable[[], float]
    ) -> TextIndex:
        """Add rows for more texts, which are counted as those before them were."""
        with BatchAnalyser(texts) as analyser:
            return self._extend(earlier, analyser, n_expected)

    def _extend(
        self, earlier: TextIndex, analyser: BatchAnalyser, n_expected: Callable[[], float]
    ) -> TextIndex:
        with closing(ArraySpool(data_folder("work"))) as spool:
            collector, shards = PhraseCollector(spool), [*earlier.search]
            is_extended = shards and len(shards[-1].texts.units) < SMALL_SHARD
            builder = ShardBuilder(shards.pop() if is_extended else None)
            for batch in analyser.batches(earlier.terms.vocabulary.rules):
                if len(builder) >= SHARD_LENGTH:
                    shards.append(self._writer.put_away(builder.finish()))
                collector.add(batch)
                builder.add(batch)
                self._progress.report("analyse", min(collector.n_texts / n_expected(), 1))
            finished = self._background.submit(
                lambda: SearchIndex((*shards, self._writer.put_away(builder.finish())))
            )
            return self._count(earlier, collector, finished)

    def _count(
        self, earlier: TextIndex, collector: PhraseCollector, search: Future[SearchIndex]
    ) -> TextIndex:
        """Choose the terms. The last shard and the MinHashes are made beside that."""
        known, n_batches = earlier.rewrites(), collector.n_batches

        def text(row: int) -> str:
            return search.result().text(row)

        hashing: deque[Future[Signatures]] = deque()
        next_row = len(known.days)

        def hash_texts(words: NDArray[np.uint64], offsets: NDArray[np.intp]) -> None:
            nonlocal next_row
            first_row, next_row = next_row, next_row + len(offsets) - 1
            work = partial(min_hashes, words, offsets, lambda place: text(first_row + place))
            hashing.append(self._background.submit(work))
            self._progress.report("count", len(hashing) / n_batches)

        def store_signatures() -> Signatures:
            batches = (hashing.popleft().result() for _ in range(n_batches))
            return self._writer.stack_signatures(known.signatures, batches)

        return_freed_memory()
        tally = collector.tally(earlier.terms.vocabulary, hash_texts)
        stored = self._background.submit(store_signatures)
        return_freed_memory()
        terms = add_texts(earlier.terms, tally, self._writer.stack_counts)
        del tally
        return_freed_memory()
        signatures, dates = stored.result(), self._articles.dates(len(known.days))
        days = np.append(known.days, np.array(dates, "datetime64[D]"))

        def find_rewrites() -> Rewrites:
            groups = find_rewrite_groups(known.groups, signatures, days, terms.counts, text)
            return Rewrites(signatures, days, groups)

        shards = tuple(search.result().shards)
        return TextIndex(terms, shards, self._background.submit(find_rewrites).result)
