"""The next build of a corpus while it is being made. Nothing shows until it is committed."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, date, datetime
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree, compile_kernels, route
from clustering.revision import revise_rules
from language.batches import HEAD_START, analyze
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
from nanameyomi.search.index import Part, PartBuilder, SearchIndex
from nanameyomi.search.rewrites import Signatures, find_stories, sign

# Told the stage, and how much of the whole build is done. It may raise to stop the build.
OnProgress = Callable[[str, float], None]

_SPANS = {
    "read": (0.0, 0.08),
    "analyze": (0.08, 0.8),
    "compile": (0.8, 0.86),
    "tree": (0.86, 0.98),
    "save": (0.98, 1.0),
}
_TYPICAL_COMPILE_SECONDS = 5


class Draft:
    """It starts as the previous build. `analyze` and a tree-making method bring it forward."""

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
        self._background = ThreadPoolExecutor(2)
        self._compiled: Future[None] | None = None
        self._fit_facts: dict[str, Any] = {}
        self._before: Index | None = None
        if previous:
            with suppress(OSError, EOFError, ValueError):
                self._before = before = index.load(folder, previous, thorough=checks_all)
                self._terms, self._search = before.terms, before.search
                self._fitted, self._tree = before.fitted, before.tree
                self._rewrites = lambda: before.rewrites

    @property
    def is_sound(self) -> bool:
        """Whether the previous build's index could be opened."""
        return self._before is not None

    def report(self, stage: str, share: float) -> None:
        start, stop = _SPANS[stage]
        self._on_progress(stage, start + share * (stop - start))

    def warm_up(self) -> None:
        """The first fit after an install compiles the kernels, which can start long before it."""
        self._compiled = self._background.submit(compile_kernels, self.settings.criterion)

    def analyze(self, *, only_new: bool, arriving: Iterable[Article] = ()) -> None:
        """New articles join the small part of the search index, so the large one is not written.

        `arriving` stores a new corpus's articles as it yields them. The workers start on the first
        while the others are still being read.
        """
        before = self._before if only_new else None
        terms, kept_parts = (before.terms, before.search[:1]) if before else (NO_TERMS, ())
        collector, part = Collector(), PartBuilder(*(before.search[1:] if before else ()))
        first_row, total = terms.counts.shape[0], 0

        def texts() -> Iterator[str]:
            nonlocal total
            next_row, n_ahead = first_row, 0
            for article in arriving:
                if n_ahead < HEAD_START:
                    yield (text := index.analyzed_text(article.title, article.text))
                    next_row, n_ahead = next_row + 1, n_ahead + len(text)
            self.report("analyze", 0)
            total = self.stored.count_characters(first_row)
            yield from starmap(index.analyzed_text, self.stored.texts(next_row))

        for batch in analyze(texts()):
            collector.add(batch)
            part.add(batch)
            if total:
                self.report("analyze", min(collector.n_characters / total, 1))

        # What follows would leave a core idle, so searching and rewrites go on beside it.
        finished = self._background.submit(part.finish)
        tally = collector.tally(terms.vocabulary)
        signed = self._background.submit(lambda: sign(tally, finished.result().texts))
        self._terms = add_texts(terms, tally)
        self._search = (*kept_parts, finished.result())
        days = np.array(self.stored.dates(first_row), "datetime64[D]")
        known = before, signed, days, self._terms, SearchIndex(self._search)
        self._rewrites = self._background.submit(_find_rewrites, *known).result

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
        self._fit_facts = {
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
        # What is replaced stays until the next build, for readers about to open it.
        in_use = self.previous.folders if self.previous else None
        index.discard_unused(self._folder, in_use)
        try:
            self._save()
            self.stored.commit()
        except (OSError, sqlite3.Error):
            index.discard_unused(self._folder, in_use)  # or a full disk would not even take a mark
            raise

    def _save(self) -> None:
        previous, tree, n_rows = self.previous, self._tree, self._terms.counts.shape[0]
        folders = index.save(
            Index(self._terms, self._rewrites(), self._search, self._fitted, tree),
            self._folder,
            (self._before, previous.folders) if self._before and previous else None,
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
        self.stored.set_build(
            Build(**(vars(previous) if previous else {}) | facts | self._fit_facts)
        )

    def _present(self) -> NDArray[np.int64]:
        return np.delete(np.arange(self._terms.counts.shape[0]), self.stored.removed_rows())

    def _edited(self, edits: tuple[Edit, ...]) -> tuple[TermCounts, Glossary]:
        self._terms = terms = with_compounds(self._terms, edits)
        glossary = Glossary(terms.vocabulary, edits)
        counts = glossary.apply(terms.counts, SearchIndex(self._search).whole_occurrences)
        return terms._replace(counts=counts), glossary


def _find_rewrites(
    before: Index | None,
    signed: Future[Signatures],
    days: NDArray[np.datetime64],
    terms: TermCounts,
    search: SearchIndex,
) -> Rewrites:
    signatures = signed.result()
    if before:
        signatures = np.concatenate([before.rewrites.signatures, signatures])
        days = np.concatenate([before.rewrites.days, days])
    return Rewrites(signatures, days, find_stories(signatures, days, terms.counts, search.text))
