"""Imports articles and builds their index. A build that fails or is stopped changes nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.analysis.shaping.snapshot import open_shaped
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import erasure
from nanameyomi.build.intake import Intake
from nanameyomi.build.transaction import BuildTransaction
from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, ReadOptions, Receipt, read_article_tables
from nanameyomi.ingest.identity import ErasedWordings
from nanameyomi.ingest.tables import InputTable
from nanameyomi.messages import Message
from nanameyomi.progress import OnProgress
from nanameyomi.storage import backups, catalog, database, folders, integrity, marks
from nanameyomi.storage.batch_table import ImportBatch
from nanameyomi.storage.catalog import CatalogEntry, StoredCorpus
from nanameyomi.storage.writing import writing

_ROWS_A_REPORT = 1000
_MAX_FILE_NAMES = 10  # that a batch's record keeps


@dataclass(frozen=True)
class _Import:
    files: list[tuple[str, Path]]
    tables: Sequence[InputTable]
    reading: ReadOptions
    changes: dict[str, Any]
    on_progress: OnProgress
    receipt: Receipt = field(default_factory=Receipt)


def import_files(
    corpus: str | StoredCorpus,
    files: Iterable[tuple[str, Path]],
    reading: ReadOptions | None = None,
    changes: dict[str, Any] | None = None,
    on_progress: OnProgress = lambda stage, share_done: None,
    *,
    tables: Sequence[InputTable] = (),
    exist_ok: bool = True,
) -> Receipt:
    """Create a corpus from named paths or from a backup, or route their articles into one.

    `changes` holds the fields of `TreeSettings` that differ from the corpus's own, or the defaults.
    With any, the tree is built anew. `tables` holds rows that are in memory and in no file.
    """
    work = _Import([*files], tables, reading or ReadOptions(), changes or {}, on_progress)
    name = corpus if isinstance(corpus, str) else corpus.name
    if len(work.files) == 1 and not tables and backups.is_backup(work.files[0][0]):
        restored = backups.read(name, *work.files[0], before_publishing=erasure.erase_as_elsewhere)
        work.receipt.n_added = restored.build.n_articles
        if changes:
            rebuild(name, changes, on_progress)
        return work.receipt
    on_wait = partial(on_progress, "wait", 0)
    if isinstance(corpus, str):
        with catalog.claiming(name, on_wait):
            if not (entry := catalog.find(name)):
                _create(name, work)
                return work.receipt
        if not exist_ok:
            raise UserError("name_taken", name=name)
        corpus = entry
    with writing(corpus, on_wait) as entry:
        if _extend(entry, work):
            opened = open_shaped(catalog.get(entry))
            work.receipt.outcome = _describe_batch(opened, work.receipt.n_added)
    return work.receipt


def rebuild(
    corpus: str | StoredCorpus,
    changes: dict[str, Any] | None = None,
    on_progress: OnProgress = lambda stage, share_done: None,
) -> None:
    """Build the tree again. Articles are analysed again unless their counts are current."""
    with (
        writing(catalog.get(corpus), partial(on_progress, "wait", 0), thorough=True) as entry,
        database.connect(entry.folder) as stored,
        BuildTransaction(stored, entry.folder, entry.build, on_progress, thorough=True) as build,
    ):
        build.settings = build.settings.updated(changes or {})
        _build_anew(build, has_new_rows=False)


def _create(name: str, work: _Import) -> None:
    catalog.check_no_name_is_lost()
    erased = erasure.erased_anywhere()
    with folders.new_folder() as folder:
        database.create(folder)
        marks.create(folder)
        catalog.set_name(folder, name)
        with (
            database.connect(folder) as stored,
            BuildTransaction(stored, folder, None, work.on_progress) as build,
        ):
            build.settings = build.settings.updated(work.changes)
            build.analyse_arriving(_store(work, build, erased), work.receipt.expected_rows)
            build.fit()
            build.commit()
        database.open_to_readers(folder)
        integrity.record_as_sound(folder)


def _extend(entry: CatalogEntry, work: _Import) -> bool:
    """Whether articles were routed into the tree. One without branches has nothing to keep."""
    erased, previous = erasure.erased_anywhere(), entry.build
    with (
        database.connect(entry.folder) as stored,
        BuildTransaction(stored, entry.folder, previous, work.on_progress) as build,
    ):
        build.settings = build.settings.updated(work.changes)
        n_added = sum(1 for _ in _store(work, build, erased))
        is_outgrown = n_added > 0 and previous.n_main_branches == 0
        if is_outgrown or not build.is_sound or build.settings != previous.settings:
            _build_anew(build, has_new_rows=n_added > 0)
            return False
        if n_added:
            build.analyse_added()
            build.settle()
            build.commit()
    return n_added > 0


def _build_anew(build: BuildTransaction, *, has_new_rows: bool) -> None:
    if has_new_rows or not build.has_current_counts:
        build.analyse_stored()
    build.fit()
    build.commit()


def _store(work: _Import, build: BuildTransaction, erased: ErasedWordings) -> Iterator[Article]:
    """Yields the articles that are new or corrected, and then records them as a batch."""
    stored, receipt = build.stored, work.receipt

    def report() -> None:
        n_read = receipt.n_added + receipt.n_known
        if build.previous and n_read % _ROWS_A_REPORT == 0:
            build.progress.report("read", n_read / receipt.expected_rows())

    build.progress.report("read", 0)
    reading = replace(work.reading, usual=stored.batches.remembered_options())
    intake = Intake(stored, erased, receipt, on_row=report)
    tables = read_article_tables(work.files, reading, receipt, work.tables)
    if reading.to_remember().by_paragraph:
        from nanameyomi.build.paragraphs import in_paragraphs  # which loads the segmenter

        tables = in_paragraphs(tables, receipt)
    yield from intake.take(tables)
    if rows := range(intake.first_row, intake.next_row):
        names = tuple(name for name, _ in work.files[:_MAX_FILE_NAMES])
        stored.batches.add(
            ImportBatch(rows, datetime.now().astimezone(), names), reading.to_remember()
        )
    elif not build.previous:
        raise UserError("all_erased")


def _describe_batch(corpus: Snapshot, n_added: int) -> list[Message]:
    misfits = find_misfits(corpus)
    routed = Message("routed", {"n_misfits": int(misfits.is_misfit[-n_added:].sum())})
    return [routed, Message("rebuild_advised")] if misfits.calls_for_rebuild else [routed]
