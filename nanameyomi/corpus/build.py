"""Imports articles and builds their index. A build that fails or is stopped changes nothing."""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from clustering import ROOT, compile_kernels
from language.counting import TermCounts, count_terms
from nanameyomi.corpus import database, index, library
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.database import Build, Database
from nanameyomi.corpus.settings import Settings
from nanameyomi.ingest import Article, Reading, Receipt, read_articles
from nanameyomi.messages import Problem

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


def import_files(
    name: str,
    files: Iterable[tuple[str, Path]],
    reading: Reading | None = None,
    changes: dict[str, Any] | None = None,
    on_progress: OnProgress = lambda stage, share_done: None,
) -> Receipt:
    """Create or extend a corpus from paths, each with the name to call it by.

    `changes` holds the fields of `Settings` that differ from the corpus's own, or the defaults.
    """
    builder, receipt = _Builder(on_progress), Receipt()
    with _explained(), library.reserve(name) as scratch:
        entry = library.find(name)
        settings = (entry.build.settings if entry else Settings()).updated(changes or {})
        if entry is None:
            database.create(scratch)
        folder = entry.folder if entry else scratch
        with database.connect(folder) as stored:
            articles = read_articles(files, reading or Reading(), receipt)
            builder.store(articles, stored, entry.build.n_articles if entry else 0, receipt)
            if entry is None or receipt.n_added or settings != entry.build.settings:
                stored.set_name(library.clean_name(name))
                terms = _stored_terms(entry) if entry and not receipt.n_added else None
                builder.build(stored, folder, settings, terms=terms, previous=entry)
        if entry is None:
            library.publish(scratch)
    return receipt


def rebuild(
    name: str,
    changes: dict[str, Any] | None = None,
    on_progress: OnProgress = lambda stage, share_done: None,
) -> None:
    """Build the tree again. The articles are analysed again only if the index is damaged."""
    builder = _Builder(on_progress)
    with _explained(), library.reserve(name):
        entry = library.get(name)
        terms = _stored_terms(entry)
        with database.connect(entry.folder) as stored:
            settings = entry.build.settings.updated(changes or {})
            builder.build(stored, entry.folder, settings, terms=terms, previous=entry)


def _stored_terms(entry: library.Entry) -> TermCounts | None:
    """None if the index is damaged."""
    try:
        return Corpus.open(entry).terms
    except Problem:
        return None


class _Builder:
    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._started = time.perf_counter()

    def store(
        self, articles: Iterable[Article], stored: Database, n_stored: int, receipt: Receipt
    ) -> None:
        self._report("read", 0)
        for n_read, article in enumerate(articles, 1):
            if stored.add(article):
                receipt.n_added += 1
            else:
                receipt.n_known += 1
            if n_read % 1000 == 0:
                self._report("read", n_read / (n_read + 20_000))  # the total is not known yet
        if receipt.n_added + receipt.n_known == 0:
            raise receipt.why_empty()
        if reused := stored.reused_ids(from_row=n_stored):
            receipt.note("shared_ids", n_articles=len(reused), id=reused[0])

    def build(
        self,
        stored: Database,
        folder: Path,
        settings: Settings,
        *,
        terms: TermCounts | None,
        previous: library.Entry | None,
    ) -> None:
        # The first build after an install compiles the kernels, so that starts at once.
        background = ThreadPoolExecutor(1)
        compiled = background.submit(compile_kernels, settings.criterion)
        background.shutdown(wait=False)
        terms = terms or self._analyze(stored)
        waiting_since = time.perf_counter()
        while wait([compiled], timeout=0.2).not_done:
            waited = time.perf_counter() - waiting_since
            self._report("compile", waited / (waited + _TYPICAL_COMPILE_SECONDS))

        self._report("tree", 0)
        model = index.fit_tree(terms, settings, on_progress=partial(self._report, "tree"))
        self._report("save", 0)
        # The index being replaced stays until the next build, for readers about to open it.
        for old in folder.glob("index-*"):
            if previous is None or old.name != previous.build.index:
                shutil.rmtree(old, ignore_errors=True)
        index_name = f"index-{secrets.token_hex(4)}"
        index.save(index.Index(terms, model.tree_), folder / index_name)
        stored.set_build(
            Build(
                index=index_name,
                settings=settings,
                n_articles=terms.counts.shape[0],
                n_terms=len(terms.vocabulary),
                n_main_branches=len(model.tree_.branches(ROOT)),
                finished=datetime.now(UTC).isoformat(),
                seconds=time.perf_counter() - self._started,
                effort=asdict(model.effort_) if model.effort_ else None,
            )
        )

    def _analyze(self, stored: Database) -> TermCounts:
        self._report("analyze", 0)
        total = stored.count_characters()
        texts = (index.analyzed_text(article.title, article.text) for article in stored.articles())
        return count_terms(texts, lambda done: self._report("analyze", done / max(done, total)))

    def _report(self, stage: str, share: float) -> None:
        start, stop = _SPANS[stage]
        self._on_progress(stage, start + share * (stop - start))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (BrokenProcessPool, MemoryError) as error:
        raise Problem("worker_died") from error
    except (OSError, sqlite3.Error) as error:
        raise Problem("system_error", reason=str(error)) from error
