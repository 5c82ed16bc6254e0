"""The next build of a corpus while it is being made. Nothing shows until it is committed."""

import gc
import sqlite3
import time
import traceback
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import starmap
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from clustering import ROOT, compile_kernels
from language.counting import TermCounts
from nanameyomi.analysis.vocabulary_edits import VocabularyEdits, with_compounds
from nanameyomi.build.edit_redaction import EditRedactor
from nanameyomi.build.indexing import Indexer, TextIndex
from nanameyomi.build.redaction import redact_shards, redact_terms
from nanameyomi.build.stages import StageProgress
from nanameyomi.build.tree_steps import Edits, Trees, TreeSteps
from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, analysed_text
from nanameyomi.progress import OnProgress
from nanameyomi.search.index import SearchIndex
from nanameyomi.settings import TreeSettings
from nanameyomi.storage import index
from nanameyomi.storage.database import Database
from nanameyomi.storage.index import Index, IndexWriter
from nanameyomi.storage.manifest import IndexFolders, Manifest

_TYPICAL_COMPILE_SECONDS = 5


class BuildTransaction:
    """Starts as the previous build, is brought forward by its methods, and is committed whole.

    `indexing` does the work on texts and `tree_steps` that on trees. A batch goes like this:

        with BuildTransaction(stored, folder, manifest) as build:
            ...  # store the new articles
            build.analyse_added()
            build.settle()
            build.commit()
    """

    # These two are there once the previous build has been loaded, or they have been made anew.
    _texts: TextIndex
    _trees: Trees

    def __init__(
        self,
        stored: Database,
        folder: Path,
        previous: Manifest | None,
        on_progress: OnProgress = lambda stage, share_done: None,
        *,
        thorough: bool = False,
    ) -> None:
        """With `thorough`, every byte of the previous index is checked before it is trusted."""
        self.stored, self.previous, self._folder = stored, previous, folder
        self.settings = previous.settings if previous else TreeSettings()
        self.edits = previous.edits if previous else ()
        self.progress = StageProgress(on_progress)
        self._n_analysed = previous.n_analysed if previous else 0
        self._n_erasures = previous.n_erasures if previous else 0
        self._started, self._is_committed = time.perf_counter(), False
        self._compiled: Future[None] | None = None
        loaded = self._load(previous, thorough=thorough) if previous else None
        self.is_sound = loaded is not None  # whether the previous build's index could be opened
        self._writer = IndexWriter(folder, loaded)
        self._indexer = Indexer(stored.articles, self._writer, self.progress)

    def __enter__(self) -> Self:
        self._discard_unused()
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Let go of every mapped file, since a folder cannot be deleted while one is."""
        self._indexer.close()
        self._writer.close()
        for name in ("_texts", "_trees", "_writer", "_indexer"):
            vars(self).pop(name, None)
        if error and not self._is_committed:
            traceback.clear_frames(trace)
            gc.collect()
            self._discard_unused()  # or a full disk would not even take a mark

    @property
    def has_current_counts(self) -> bool:
        """Whether analysing the previous build's articles again would give the counts that it has.

        It would not after a batch, under other settings, or for counts of format 1, which are the
        only ones that include source credits.
        """
        if not (self.previous and self.is_sound):
            return False
        rules = self._texts.terms.vocabulary.rules
        is_whole = self.previous.n_analysed == self.previous.n_rows
        return is_whole and rules.skips_credits and rules.lead_only == self.settings.lead_only

    def analyse_arriving(
        self, articles: Iterable[Article], n_expected: Callable[[], float]
    ) -> None:
        """Analyse a new corpus's articles while they are still being read and stored."""
        self._analyse_all(((article.title, article.text) for article in articles), n_expected)

    def analyse_stored(self) -> None:
        """Analyse all the stored articles anew."""
        n_rows = len(self.stored.articles)
        self._analyse_all(self.stored.articles.texts(0), lambda: n_rows)

    def analyse_added(self) -> None:
        """Analyse only the stored articles that the previous build lacks."""
        first_row, n_rows = self._texts.terms.counts.shape[0], len(self.stored.articles)
        texts = starmap(analysed_text, self.stored.articles.texts(first_row))
        self._texts = self._indexer.extend(self._texts, texts, lambda: n_rows - first_row)

    def fit(self) -> None:
        """Build a new tree of all the articles."""
        self._warm_up()
        waiting_since = time.perf_counter()
        while self._compiled and wait([self._compiled], timeout=0.2).not_done:
            waited = time.perf_counter() - waiting_since
            self.progress.report("compile", waited / (waited + _TYPICAL_COMPILE_SECONDS))
        self._trees = self._tree_steps().fit()

    def settle(self) -> None:
        """Bring the tree in line with the articles that the database now has."""
        self._trees = self._tree_steps().settle(self._trees)

    def follow_edits(self) -> None:
        """Bring the tree in line with `edits`."""
        erased = self.stored.presence.erased_rows()
        self._trees = self._tree_steps().follow_edits(self._trees, erased)

    def erase(self, rows: Collection[int], erased_texts: list[str]) -> None:
        """Take rows out of every array, rule and edit, once the database has blanked them."""
        self._n_erasures += 1
        if not self.is_sound:
            self.analyse_stored()
            self.edits = EditRedactor(erased_texts, SearchIndex(self._texts.search))(self.edits)
            return self.fit()
        is_erased = np.isin(np.arange(len(self.stored.articles)), [*rows])
        search = redact_shards(self._texts.search, is_erased)
        redact = EditRedactor(erased_texts, SearchIndex(search))
        terms, lost = redact_terms(self._texts.terms, is_erased, redact.is_lost)
        self._texts = replace(self._texts, terms=terms, search=search)
        self.edits = redact(self.edits)
        trees = replace(
            self._trees,
            fitted_edits=redact(self._trees.fitted_edits),
            earlier_fits=tuple(map(redact, self._trees.earlier_fits)),
        )
        steps = self._tree_steps()
        self._trees = steps.drop_terms(steps.settle(trees), lost)

    def commit(self) -> None:
        """Write the arrays that changed, and then point the database to them."""
        self.progress.report("save", 0)
        texts, trees = self._texts, self._trees
        built = Index(texts.terms, texts.rewrites(), trees.fitted, trees.current, texts.search)
        self.stored.set_build(self._manifest(self._writer.save(built)))
        self._is_committed = True  # first, as an interrupt may come the moment that it is
        try:
            self.stored.commit()
        except sqlite3.Error:
            self._is_committed = False
            raise

    def _load(self, previous: Manifest, *, thorough: bool) -> tuple[Index, IndexFolders] | None:
        with suppress(OSError, EOFError, ValueError):
            loaded = index.load(self._folder, previous, thorough=thorough)
            self._texts = TextIndex.of(loaded)
            self._trees = Trees(
                loaded.fitted,
                loaded.tree,
                previous.n_fitted,
                previous.fitted_edits,
                previous.earlier_fits,
                previous.effort,
                previous.seconds,
            )
            return loaded, previous.folders
        return None

    def _discard_unused(self) -> None:
        """What a build replaces stays until the next, for readers that are about to open it."""
        index.discard_unused(self._folder, self.previous.folders if self.previous else None)

    def _warm_up(self) -> None:
        """Start loading the tree's kernels, which take seconds to compile after an install."""
        if not self._compiled:
            self._compiled = ThreadPoolExecutor(1).submit(compile_kernels, self.settings.criterion)

    def _analyse_all(self, texts: Iterable[tuple[str, str]], n_texts: Callable[[], float]) -> None:
        joined, lead_only = starmap(analysed_text, texts), self.settings.lead_only
        self._texts = self._indexer.index_all(
            joined, n_texts, lead_only=lead_only, on_started=self._warm_up
        )
        self._n_analysed = self._texts.terms.counts.shape[0]

    def _tree_steps(self) -> TreeSteps:
        terms = with_compounds(self._texts.terms, self.edits)
        self._texts = replace(self._texts, terms=terms)
        absent = [*self.stored.presence.absent_rows()]
        if not len(present := np.delete(np.arange(terms.counts.shape[0]), absent)):
            raise UserError("none_left", name=self.stored.name())
        return TreeSteps(
            self.settings,
            self.edits,
            present,
            self._terms_under,
            self.stored.articles.openings,
            self.progress,
            self._started,
        )

    def _terms_under(self, edits: Edits) -> tuple[TermCounts, VocabularyEdits]:
        terms, read_texts = self._texts.terms, self.stored.articles.analysed_texts
        applied = VocabularyEdits(terms.vocabulary, edits)
        counts = applied.apply(terms.counts, SearchIndex(self._texts.search), read_texts)
        return terms._replace(counts=counts), applied

    def _manifest(self, folders: IndexFolders) -> Manifest:
        terms, trees, n_rows = self._texts.terms, self._trees, self._texts.terms.counts.shape[0]
        _, *batches = self.stored.batches.all()
        added_on = batches[-1].added.date() if batches else None
        new = [batch.rows.start for batch in batches if batch.added.date() == added_on]
        return Manifest(
            folders=folders,
            settings=self.settings,
            edits=self.edits,
            n_rows=n_rows,
            n_analysed=self._n_analysed,
            n_articles=len(trees.current.order),
            n_removed=len(self.stored.presence.removed_articles()),
            n_erasures=self._n_erasures,
            n_terms=len(terms.vocabulary),
            n_main_branches=len(trees.current.branches(ROOT)),
            finished=datetime.now(UTC).isoformat(),
            added_on=added_on.isoformat() if added_on else None,
            first_new=min(new, default=n_rows),
            n_fitted=trees.n_fitted,
            fitted_edits=trees.fitted_edits,
            seconds=trees.seconds,
            effort=trees.effort,
            earlier_fits=trees.earlier_fits,
        )
