"""Imports articles and builds their index. A build that fails or is stopped changes nothing."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from nanameyomi.corpus import backups, database, library, marks
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.draft import Draft
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.misfits import find_misfits
from nanameyomi.ingest import Article, Reading, Receipt, read_articles
from nanameyomi.messages import Message
from nanameyomi.progress import OnProgress


def import_files(
    name: str,
    files: Iterable[tuple[str, Path]],
    reading: Reading | None = None,
    changes: dict[str, Any] | None = None,
    on_progress: OnProgress = lambda stage, share_done: None,
) -> Receipt:
    """Create a corpus from named paths or from a backup, or route their articles into one.

    `changes` holds the fields of `Settings` that differ from the corpus's own, or the defaults.
    With any, the tree is built anew.
    """
    receipt, files = Receipt(), [*files]
    if len(files) == 1 and backups.is_backup(files[0][0]):
        receipt.n_added = backups.read(name, *files[0]).build.n_articles
        if changes:
            rebuild(name, changes, on_progress)
        return receipt
    with explained(), library.reserve(name, partial(on_progress, "wait", 0)) as scratch:
        entry = library.find(name)
        if entry is None:
            database.create(scratch)
            marks.create(scratch)
        folder, previous = (entry.folder, entry.build) if entry else (scratch, None)
        with (
            database.connect(folder) as stored,
            Draft(stored, folder, previous, on_progress) as draft,
        ):
            draft.settings = draft.settings.updated(changes or {})
            stored.set_name(library.clean_name(name))
            arriving = _store(read_articles(files, reading or Reading(), receipt), draft, receipt)
            if previous:
                is_routed = _extend(draft, previous, n_added=sum(1 for _ in arriving))
            else:
                draft.warm_up()
                draft.analyse_arriving(arriving, receipt.expected_rows)
                draft.fit()
                draft.commit()
        if entry is None:
            library.publish(scratch)
        elif is_routed:
            receipt.outcome = _describe_batch(Corpus.open(library.get(name)), receipt.n_added)
    return receipt


def rebuild(
    name: str,
    changes: dict[str, Any] | None = None,
    on_progress: OnProgress = lambda stage, share_done: None,
) -> None:
    """Build the tree again. Articles are analysed again if some were added, or after damage."""
    with explained(), library.reserve(name, partial(on_progress, "wait", 0)):
        entry = library.get(name)
        with (
            database.connect(entry.folder) as stored,
            Draft(stored, entry.folder, entry.build, on_progress, checks_all=True) as draft,
        ):
            draft.settings = draft.settings.updated(changes or {})
            _build_anew(draft, has_new_rows=False)


def _extend(draft: Draft, previous: database.Build, n_added: int) -> bool:
    """Whether articles were routed into the tree. One without branches has nothing to keep."""
    is_outgrown = n_added > 0 and previous.n_main_branches == 0
    if is_outgrown or not draft.is_sound or draft.settings != previous.settings:
        _build_anew(draft, has_new_rows=n_added > 0)
        return False
    if n_added:
        draft.analyse(only_new=True)
        draft.settle()
        draft.commit()
    return n_added > 0


def _build_anew(draft: Draft, *, has_new_rows: bool) -> None:
    draft.warm_up()
    is_whole = (
        draft.previous and draft.is_sound and draft.previous.n_analysed == draft.previous.n_rows
    )
    if has_new_rows or not is_whole:
        draft.analyse(only_new=False)
    draft.fit()
    draft.commit()


def _store(articles: Iterable[Article], draft: Draft, receipt: Receipt) -> Iterator[Article]:
    """Yields those that are new."""
    stored, n_before = draft.stored, draft.previous.n_rows if draft.previous else 0
    removed, n_removed, changed = {*stored.removed_rows()}, 0, []
    draft.report("read", 0)
    for n_read, article in enumerate(articles, 1):
        row = stored.earlier_self(article, before_row=n_before) if n_before else None
        if row is None and stored.add(article):
            receipt.n_added += 1
            yield article
        else:
            receipt.n_known += 1
            n_removed += row in removed
            if row is not None and not stored.has(article):
                changed.append(article.id)
        if n_before and n_read % 1000 == 0:
            draft.report("read", n_read / receipt.expected_rows())
    if receipt.n_added + receipt.n_known == 0:
        raise receipt.why_empty()
    for key, ids in [
        ("shared_ids", stored.reused_ids(from_row=n_before)),
        ("other_columns", changed),
    ]:
        if ids:
            listed = ", ".join(f'"{id_}"' for id_ in list(dict.fromkeys(ids))[:10])
            receipt.note(key, n_articles=len(ids), ids=listed)
    if n_removed:
        receipt.note("still_removed", n_articles=n_removed)


def _describe_batch(corpus: Corpus, n_added: int) -> list[Message]:
    misfits = find_misfits(corpus)
    routed = Message("routed", {"n_misfits": int(misfits.is_misfit[-n_added:].sum())})
    return [routed, Message("rebuild_advised")] if misfits.calls_for_rebuild else [routed]
