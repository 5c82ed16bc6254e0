"""The next build of a corpus while it is being made. Nothing shows until it is committed."""

import sqlite3
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, date, datetime
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree, compile_kernels, route
from clustering.revision import revise_rules
from language.batches import analyse
from language.counting import NO_TERMS, TermCounts, add_texts
from language.tally import Collector
from nanameyomi.corpus import index
from nanameyomi.corpus.database import Build, Database
from nanameyomi.corpus.edits import Edit, word_edits
from nanameyomi.corpus.fitting import fit_tree
from nanameyomi.corpus.glossary import Glossary, with_compounds
from nanameyomi.corpus.index import Index, Rewrites
from nanameyomi.corpus.settings import Settings
from nanameyomi.ingest import Article
from nanameyomi.progress import OnProgress
from nanameyomi.search.index import Part, PartBuilder, SearchIndex
from nanameyomi.search.rewrites import Signer, find_stories

# In proportion to their times on a large corpus, so that the time left can be told.
_SPANS = {
    "read": (0.0, 0.01),
    "analyse": (0.01, 0.76),
    "count": (0.76, 0.83),
    "compile": (0.83, 0.84),
    "tree": (0.84, 0.99),
    "save": (0.99, 1.0),
}
_TYPICAL_COMPILE_SECONDS = 5
# In characters. A part of the search index is made in memory, and only a small one is made again
# to take in a batch.
PART_LENGTH, SMALL_PART = 32_000_000, 3_000_000


class Draft:
    """It starts as the previous build. `analyse` and a tree-making method bring it forward."""

    _terms: TermCounts
    _rewrites: Callable[[], Rewrites]  # waits for them
    _search: tuple[Part, ...]
    _fitted: Tree
    _tree: Tree

    def __init__(
        self,
        stored: Database,
        folder: Path,
        previous: Build | None,
        on_progress: OnProgress = lambda stage, share_done: None,
        *,
        checks_all: bool = False,
    ) -> None:
        self.stored, self.previous = stored, previous
        self.settings = previous.settings if previous else Settings()
        self.edits = previous.edits if previous else ()
        self._folder, self._on_progress = folder, on_progress
        self._started = time.perf_counter()
        self._signing = ThreadPoolExecutor(1)
        self._share_done = 0.0
        self._compiled: Future[None] | None = None
        self._facts: dict[str, Any] = {}
        self._is_committed = False
        self._before: Index | None = None
        if previous:
            with suppress(OSError, EOFError, ValueError):
                self._before = before = index.load(folder, previous, thorough=checks_all)
                self._terms, self._search = before.terms, before.search
                self._fitted, self._tree = before.fitted, before.tree
                self._rewrites = lambda: before.rewrites
        in_use = (self._before, previous.folders) if self._before and previous else None
        self._writer = index.Writer(folder, in_use)

    def __enter__(self) -> Self:
        self._clear()
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._signing.shutdown(cancel_futures=True)
        if kind and not self._is_committed:
            self._clear()  # or a full disk would not even take a mark

    def _clear(self) -> None:
        """What a build replaces stays until the next, for readers about to open it."""
        index.discard_unused(self._folder, self.previous.folders if self.previous else None)

    @property
    def is_sound(self) -> bool:
        """Whether the previous build's index could be opened."""
        return self._before is not None

    def report(self, stage: str, share: float) -> None:
        start, stop = _SPANS[stage]
        self._share_done = max(self._share_done, start + share * (stop - start))
        self._on_progress(stage, self._share_done)

    def warm_up(self) -> None:
        """The first fit after an install compiles the kernels, which can start long before it."""
        self._compiled = ThreadPoolExecutor(1).submit(compile_kernels, self.settings.criterion)

    def analyse(self, *, only_new: bool) -> None:
        """The stored articles: all, or those that the previous build lacks."""
        before = self._before if only_new else None
        first_row = len(before.rewrites.stories) if before else 0
        n_texts = self.stored.n_rows() - first_row
        self._analyse(before, self.stored.texts(first_row), lambda: n_texts)

    def analyse_arriving(
        self, articles: Iterable[Article], n_expected: Callable[[], float]
    ) -> None:
        """A new corpus's articles, while they are still being read and stored."""
        self._analyse(None, ((article.title, article.text) for article in articles), n_expected)

    def _analyse(
        self,
        before: Index | None,
        texts: Iterable[tuple[str, str]],
        n_expected: Callable[[], float],
    ) -> None:
        parts = [*before.search] if before else []
        is_extended = parts and len(parts[-1].texts.units) < SMALL_PART
        collector, builder = Collector(), PartBuilder(parts.pop() if is_extended else None)
        for batch in analyse(starmap(index.analysed_text, texts)):
            if len(builder) >= PART_LENGTH:
                parts.append(self._writer.put_away(builder.finish()))
            collector.add(batch)
            builder.add(batch)
            self.report("analyse", min(collector.n_texts / n_expected(), 1))
        self._search = (*parts, self._writer.put_away(builder.finish()))

        terms, known = (before.terms, before.rewrites) if before else (NO_TERMS, index.NO_REWRITES)
        text = SearchIndex(self._search).text
        signer = Signer(known.signatures, collector.n_texts, text)
        signed = []  # beside the counting, which would leave a core idle

        def sign(words: NDArray[np.uint64], offsets: NDArray[np.intp]) -> None:
            signed.append(self._signing.submit(signer.add, words, offsets))
            self.report("count", len(signed) / n_batches)

        n_batches = collector.n_batches
        self._terms = terms = add_texts(terms, collector.tally(terms.vocabulary, sign))
        days = np.append(known.days, np.array(self.stored.dates(len(known.days)), "datetime64[D]"))

        def find_rewrites() -> Rewrites:
            for own in signed:
                own.result()
            stories = find_stories(known.stories, signer.signatures, days, terms.counts, text)
            return Rewrites(signer.signatures, days, stories)

        self._rewrites = self._signing.submit(find_rewrites).result
        self._facts["n_analysed"] = (
            self.previous.n_analysed if before and self.previous else len(days)
        )

    def fit(self) -> None:
        waiting_since = time.perf_counter()
        while self._compiled and wait([self._compiled], timeout=0.2).not_done:
            waited = time.perf_counter() - waiting_since
            self.report("compile", waited / (waited + _TYPICAL_COMPILE_SECONDS))
        self.report("tree", 0)
        terms, _ = self._edited(self.edits)
        self._fitted, effort = fit_tree(
            terms, self._present(), self.settings, on_progress=partial(self.report, "tree")
        )
        self._tree = self._fitted
        self._facts |= {
            "n_fitted": terms.counts.shape[0],
            "fitted_edits": word_edits(self.edits),
            "effort": asdict(effort) if effort else None,
            "seconds": time.perf_counter() - self._started,
        }

    def settle(self) -> None:
        """Route added and restored articles by the rules as they are, and drop removed ones."""
        self.report("tree", 0)
        tree, present = self._tree, self._present()
        stays = np.isin(tree.order, present)
        rows, leaves = tree.order[stays], tree.leaves()[stays]
        if len(new := np.setdiff1d(present, rows, assume_unique=True)):
            routed = route(tree, self.settings.criterion, self._edited(self.edits)[0].counts[new])
            rows, leaves = np.append(rows, new), np.append(leaves, routed)
        self._tree = tree.holding(rows, leaves)

    def follow_edits(self) -> None:
        """Keep the nodes and mend their rules, if the tree's kind and its past allow it."""
        fitted_edits = self.previous.fitted_edits if self.previous else ()
        if self.settings.criterion != "topic" or not {*fitted_edits} <= {*self.edits}:
            return self.fit()
        (new, glossary), (old, old_glossary) = self._edited(self.edits), self._edited(fitted_edits)
        sources = dict(glossary.sources().items() - old_glossary.sources().items())
        changed = sorted({*sources, *np.unique((new.counts != old.counts).indices).tolist()})
        revised = revise_rules(self._fitted, new.counts, changed, sources)
        if revised is None:
            return self.fit()
        rows = self._present()
        self._tree = revised.holding(rows, route(revised, "topic", new.counts[rows]))

    def commit(self) -> None:
        self.report("save", 0)
        previous, tree, n_rows = self.previous, self._tree, self._terms.counts.shape[0]
        folders = self._writer.save(
            Index(self._terms, self._rewrites(), self._fitted, tree, self._search)
        )
        facts: dict[str, Any] = {
            "folders": folders,
            "settings": self.settings,
            "edits": self.edits,
            "n_rows": n_rows,
            "n_articles": len(tree.order),
            "n_terms": len(self._terms.vocabulary),
            "n_main_branches": len(tree.branches(ROOT)),
            "finished": datetime.now(UTC).isoformat(),
        }
        today = date.today().isoformat()
        if previous is None:
            facts |= {"first_new": n_rows, "added_on": None}
        elif n_rows > previous.n_rows and previous.added_on != today:
            facts |= {"first_new": previous.n_rows, "added_on": today}
        self.stored.set_build(Build(**(vars(previous) if previous else {}) | facts | self._facts))
        self._is_committed = True  # first, as an interrupt may come the moment that it is
        try:
            self.stored.commit()
        except sqlite3.Error:
            self._is_committed = False
            raise

    def _present(self) -> NDArray[np.int64]:
        return np.delete(np.arange(self._terms.counts.shape[0]), self.stored.removed_rows())

    def _edited(self, edits: tuple[Edit, ...]) -> tuple[TermCounts, Glossary]:
        self._terms = terms = with_compounds(self._terms, edits)
        glossary = Glossary(terms.vocabulary, edits)
        counts = glossary.apply(terms.counts, SearchIndex(self._search).whole_occurrences)
        return terms._replace(counts=counts), glossary
