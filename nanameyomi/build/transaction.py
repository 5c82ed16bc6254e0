"""The next build of a corpus while it is being made. Nothing shows until it is committed."""

import gc
import sqlite3
import time
import traceback
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import starmap
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree, compile_kernels, route
from clustering.revision import revise_rules
from language.batches import analyse
from language.counting import TermCounts, add_texts, no_terms
from language.sampling import choose_rules
from language.tally import Collector
from nanameyomi.analysis.fitting import fit_tree
from nanameyomi.analysis.vocabulary_edits import VocabularyEdits, with_compounds
from nanameyomi.build.redaction import redact_parts, redact_terms
from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, analysed_text
from nanameyomi.progress import OnProgress
from nanameyomi.search.index import IndexShard, SearchIndex, ShardBuilder
from nanameyomi.search.rewrites import MinHasher, find_rewrite_groups
from nanameyomi.settings import TreeSettings
from nanameyomi.storage import index
from nanameyomi.storage.database import Database
from nanameyomi.storage.edit_records import Edit, word_edits
from nanameyomi.storage.index import Index, Rewrites
from nanameyomi.storage.manifest import Manifest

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


class BuildTransaction:
    """It starts as the previous build. `analyse` and a tree-making method bring it forward."""

    _terms: TermCounts
    _rewrites: Callable[[], Rewrites]  # waits for them
    _search: tuple[IndexShard, ...]
    _fitted: Tree
    _tree: Tree

    def __init__(
        self,
        stored: Database,
        folder: Path,
        previous: Manifest | None,
        on_progress: OnProgress = lambda stage, share_done: None,
        *,
        checks_all: bool = False,
    ) -> None:
        self.stored, self.previous = stored, previous
        self.settings = previous.settings if previous else TreeSettings()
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
        self._writer = index.IndexWriter(folder, in_use)

    def __enter__(self) -> Self:
        self._clear()
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Lets go of every mapped file, since a folder cannot be deleted while one is."""
        self._signing.shutdown(cancel_futures=True)
        for name in ("_terms", "_rewrites", "_search", "_fitted", "_tree", "_before", "_writer"):
            vars(self).pop(name, None)
        if error and not self._is_committed:
            traceback.clear_frames(trace)
            gc.collect()
            self._clear()  # or a full disk would not even take a mark

    def _clear(self) -> None:
        """What a build replaces stays until the next, for readers about to open it."""
        index.discard_unused(self._folder, self.previous.folders if self.previous else None)

    @property
    def is_sound(self) -> bool:
        """Whether the previous build's index could be opened."""
        return self._before is not None

    @property
    def has_current_counts(self) -> bool:
        """Whether analysing the previous build's articles again would give the counts that it has.

        It would not after a batch, under other settings, or for counts of format 1, which are the
        only ones that include source credits.
        """
        if not (self.previous and self._before):
            return False
        rules = self._before.terms.vocabulary.rules
        is_whole = self.previous.n_analysed == self.previous.n_rows
        return is_whole and rules.skips_credits and rules.lead_only == self.settings.lead_only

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
        first_row = len(before.rewrites.groups) if before else 0
        n_texts = len(self.stored.articles) - first_row
        self._analyse(before, self.stored.articles.texts(first_row), lambda: n_texts)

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
        whole_texts: Iterable[str] = starmap(analysed_text, texts)
        if before:  # a batch is counted as the articles before it were
            terms, known = before.terms, before.rewrites
        else:
            rules, whole_texts = choose_rules(whole_texts, lead_only=self.settings.lead_only)
            terms, known = no_terms(rules), index.NO_REWRITES
        parts = [*before.search] if before else []
        is_extended = parts and len(parts[-1].texts.units) < SMALL_PART
        collector, builder = Collector(), ShardBuilder(parts.pop() if is_extended else None)
        for batch in analyse(whole_texts, terms.vocabulary.rules):
            if len(builder) >= PART_LENGTH:
                parts.append(self._writer.put_away(builder.finish()))
            collector.add(batch)
            builder.add(batch)
            self.report("analyse", min(collector.n_texts / n_expected(), 1))
        self._search = (*parts, self._writer.put_away(builder.finish()))

        text = SearchIndex(self._search).text
        signer = MinHasher(known.signatures, collector.n_texts, text)
        signed = []  # beside the counting, which would leave a core idle

        def sign(words: NDArray[np.uint64], offsets: NDArray[np.intp]) -> None:
            signed.append(self._signing.submit(signer.add, words, offsets))
            self.report("count", len(signed) / n_batches)

        n_batches = collector.n_batches
        self._terms = terms = add_texts(terms, collector.tally(terms.vocabulary, sign))
        dates = self.stored.articles.dates(len(known.days))
        days = np.append(known.days, np.array(dates, "datetime64[D]"))

        def find_rewrites() -> Rewrites:
            for own in signed:
                own.result()
            groups = find_rewrite_groups(known.groups, signer.signatures, days, terms.counts, text)
            return Rewrites(signer.signatures, days, groups)

        self._rewrites = self._signing.submit(find_rewrites).result
        self._facts["n_analysed"] = (
            self.previous.n_analysed if before and self.previous else len(days)
        )

    def fit(self) -> None:
        waiting_since = time.perf_counter()
        while self._compiled and wait([self._compiled], timeout=0.2).not_done:
            waited = time.perf_counter() - waiting_since
            self.report("compile", waited / (waited + _TYPICAL_COMPILE_SECONDS))
        self._fit(self._present(), self.edits)
        self._facts |= {"n_fitted": self._terms.counts.shape[0], "earlier_fits": ()}

    def _fit(self, rows: NDArray[np.int64], edits: tuple[Edit, ...]) -> None:
        self.report("tree", 0)
        terms, _ = self._edited(edits)
        self._fitted, effort = fit_tree(
            terms, rows, self.settings, on_progress=partial(self.report, "tree")
        )
        self._tree = self._fitted
        self._facts |= {
            "fitted_edits": word_edits(edits),
            "effort": effort,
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
        """Keep the nodes and mend their rules or, where that cannot be done, fit the tree again.

        Each fit is of the rows that the last build had, and starts from the edits that an earlier
        fit had. So undoing an edit gives back the very tree from before it.
        """
        assert self.previous
        edits, rows = word_edits(self.edits), np.sort(self._fitted.order)
        rows = np.setdiff1d(rows, [*self.stored.presence.erased_rows()], assume_unique=True)
        rows = rows if len(rows) else self._present()
        past = [*self.previous.earlier_fits, self.previous.fitted_edits]
        fits = [fitted_edits for fitted_edits in past if {*fitted_edits} <= {*edits}]
        is_revisable = self.settings.criterion == "topic" and bool(fits)
        if is_revisable and fits[-1] != past[-1]:
            self._fit(rows, fits[-1])
        tree = self._revised(fits[-1]) if is_revisable else None
        if tree is None:
            self._fit(rows, edits)
            tree, fits = self._fitted, [*(fit for fit in fits if fit != edits), edits]
        self._facts["earlier_fits"] = tuple(fits[:-1])
        present = self._present()
        counts = self._edited(edits)[0].counts[present]
        self._tree = tree.holding(present, route(tree, self.settings.criterion, counts))

    def _revised(self, fitted_edits: tuple[Edit, ...]) -> Tree | None:
        (new, glossary), (old, old_glossary) = self._edited(self.edits), self._edited(fitted_edits)
        sources = dict(glossary.sources().items() - old_glossary.sources().items())
        changed = sorted({*sources, *np.unique((new.counts != old.counts).indices).tolist()})
        return revise_rules(self._fitted, new.counts, changed, sources)

    def erase(self, rows: Collection[int]) -> None:
        """Take rows out of every array and rule, once the database has blanked them."""
        assert self.previous
        self._facts["n_erasures"] = self.previous.n_erasures + 1
        if not self.is_sound:
            self.analyse(only_new=False)
            return self.fit()
        is_erased = np.isin(np.arange(self.previous.n_rows), [*rows])
        self._terms, lost = redact_terms(self._terms, is_erased)
        self._search = redact_parts(self._search, is_erased)
        self.settle()
        # Under `variance`, a branch whose word no article has is empty, and so is never shown.
        ruled = np.intersect1d(lost, np.append(self._fitted.rule_terms, self._tree.rule_terms))
        if self.settings.criterion == "topic" and len(ruled):
            counts, trees = self._edited(self.edits)[0].counts, (self._fitted, self._tree)
            fitted, tree = (revise_rules(tree, counts, ruled.tolist(), {}) for tree in trees)
            if fitted is None or tree is None:
                return self.fit()
            self._fitted, self._tree = fitted, tree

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
            "n_removed": len(self.stored.presence.removed_articles()),
            "n_erasures": previous.n_erasures if previous else 0,
            "n_terms": len(self._terms.vocabulary),
            "n_main_branches": len(tree.branches(ROOT)),
            "finished": datetime.now(UTC).isoformat(),
        }
        _, *batches = self.stored.batches.all()
        added_on = batches[-1].added.date() if batches else None
        new = [batch.rows.start for batch in batches if batch.added.date() == added_on]
        facts |= {"first_new": min(new, default=n_rows), "added_on": added_on and str(added_on)}
        self.stored.set_build(
            Manifest(**(vars(previous) if previous else {}) | facts | self._facts)
        )
        self._is_committed = True  # first, as an interrupt may come the moment that it is
        try:
            self.stored.commit()
        except sqlite3.Error:
            self._is_committed = False
            raise

    def _present(self) -> NDArray[np.int64]:
        absent = [*self.stored.presence.absent_rows()]
        if not len(rows := np.delete(np.arange(self._terms.counts.shape[0]), absent)):
            raise UserError("none_left", name=self.stored.name())
        return rows

    def _edited(self, edits: tuple[Edit, ...]) -> tuple[TermCounts, VocabularyEdits]:
        self._terms = terms = with_compounds(self._terms, edits)
        glossary = VocabularyEdits(terms.vocabulary, edits)
        read_texts = self.stored.articles.analysed_texts
        counts = glossary.apply(terms.counts, SearchIndex(self._search), read_texts)
        return terms._replace(counts=counts), glossary
