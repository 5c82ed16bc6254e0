"""Brings what format 1 stored up to format 2.

A corpus is migrated in one transaction, so a kill leaves it whole in the old format, and the next
program that sees it starts again. Its rows, tree, marks and id stay as they are.
"""

import hashlib
import json
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from language.lookalikes import mend_kana, mend_radicals
from nanameyomi.errors import DamagedFileError, UserError, explained
from nanameyomi.ingest import Article, ReadOptions, identity
from nanameyomi.ingest.identity import WordingHash
from nanameyomi.ingest.overlaps import TableRecord
from nanameyomi.paths import data_folder
from nanameyomi.search.index import IndexShard, SearchIndex
from nanameyomi.search.rewrites import find_rewrite_groups
from nanameyomi.search.substrings import Texts, simplify, to_units
from nanameyomi.storage import checksums, database, folders, index, sqlite_files
from nanameyomi.storage.batch_table import ImportBatch
from nanameyomi.storage.database import Database
from nanameyomi.storage.manifest import Manifest


def take_in_old_bin() -> None:
    """Move the corpora in format 1's bin folder among the others. No reader has them open."""
    home = data_folder("corpora").parent
    if not any((home / name).exists() for name in ("bin", "emptying")):
        return
    with suppress(OSError), folders.locked("bin", "bin", on_wait=lambda: None):
        shutil.rmtree(home / "emptying", ignore_errors=True)
        for folder in filter(Path.is_dir, [*home.glob("bin/*")]):
            if not folders.deleted_at(folder):
                # The move into the bin was the last change to the folder's own record.
                folders.set_deleted_at(folder, datetime.fromtimestamp(folder.stat().st_ctime, UTC))
            folder.rename(folders.free_path(folder.name))
        (home / "bin").rmdir()


def migrate(folder: Path, name: str) -> None:
    """Convert one corpus. A damaged one raises `DamagedFileError`, and is left as it is."""
    with explained(), folders.locked(folder.name, name, on_wait=lambda: None):
        if damage := _find_damage(folder, *checksums.stamp(folder / database.FILE_NAME)):
            raise damage
        folders.set_spare_name(folder, name)
        with sqlite_files.transaction(folder / database.FILE_NAME) as connection:
            connection.execute("BEGIN IMMEDIATE")
            stored = Database(connection, folder / database.FILE_NAME)
            if stored.format_version() < database.FORMAT_VERSION:
                _convert(connection, stored, folder)
        # The old table's pages would otherwise double the file.
        with suppress(UserError):
            sqlite_files.compact(folder / database.FILE_NAME)


@cache
def _find_damage(folder: Path, size: int, modified: int) -> DamagedFileError | None:
    """The answer is kept while the file stays the same, since every page lists the corpora."""
    file = folder / database.FILE_NAME
    try:
        sqlite_files.check_structure(file)
        with sqlite_files.transaction(file) as connection:
            if Database(connection, file).format_version() == 1:
                _check_digests(connection, file)
    except DamagedFileError as damage:
        return damage
    return None


def _check_digests(connection: sqlite3.Connection, file: Path) -> None:
    query = "SELECT row, digest, id, title, text, date, fields FROM articles"
    for row, digest, *values, written in connection.execute(query):
        try:
            fields = json.loads(written)
        except ValueError as error:
            raise DamagedFileError.at(file, f"row {row} has changed") from error
        content = "\0".join([*map(str, values), json.dumps(fields, sort_keys=True)])
        # The keys of a nested value may sort otherwise now that JSON has made them strings.
        is_flat = not any(isinstance(value, dict | list) for value in fields.values())
        if is_flat and hashlib.sha256(content.encode()).digest()[:16] != digest:
            raise DamagedFileError.at(file, f"row {row} has changed")


def _convert(connection: sqlite3.Connection, stored: Database, folder: Path) -> None:
    old_tables = ("properties", "articles", "columns", "removed")
    connection.execute("DROP INDEX articles_by_id")
    for table in old_tables:
        connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    stored.create_tables()
    connection.execute("INSERT INTO properties SELECT * FROM old_properties")
    connection.execute("INSERT INTO removed SELECT * FROM old_removed")
    counts = {"n_removed": len(stored.presence.removed_rows()), "n_erasures": 0}
    stored.set("build", stored.get("build") | counts | {"earlier_fits": []})
    build = stored.build()
    stored.set("n_rows_of_unknown_tables", build.n_rows)
    for batch in _batches(build):
        _copy_batch(connection, stored, batch)
    for table in old_tables:
        connection.execute(f"DROP TABLE old_{table}")
    stored.set_build(_with_current_index(folder, build))


def _batches(build: Manifest) -> list[ImportBatch]:
    """Format 1 knew only which rows came on the latest day. They can be undone as one batch."""
    finished = datetime.fromisoformat(build.finished)
    if not build.added_on:
        return [ImportBatch(range(build.n_rows), finished, ())]
    added = datetime.fromisoformat(build.added_on).astimezone()
    return [
        ImportBatch(range(build.first_new), added, ()),
        ImportBatch(range(build.first_new, build.n_rows), added, ()),
    ]


def _copy_batch(connection: sqlite3.Connection, stored: Database, batch: ImportBatch) -> None:
    query = """SELECT row, id, title, text, date, fields FROM old_articles
        WHERE row >= ? AND row < ? ORDER BY row"""
    record, has_answers = TableRecord(), False
    found = connection.execute(query, (batch.rows.start, batch.rows.stop))
    for row, id_, title, text, date, fields in found:
        article = Article(id_, title, text, date, json.loads(fields))
        stored.articles.add(row, article, wording := WordingHash.of(article))
        record.add(article, wording)
        has_answers |= identity.is_short_answer(article)
    stored.batches.add(batch, ReadOptions())
    if has_answers:
        stored.batches.add_fingerprint(batch.rows.start, record.fingerprint())


def _with_current_index(folder: Path, build: Manifest) -> Manifest:
    """Bring the searched texts and the rewrite groups up to date. The counts stay as they are.

    Format 1 took different firms' templated reports for rewrites of one.
    """
    try:
        old = index.load(folder, build)
    except (OSError, EOFError, ValueError):
        return build  # the whole index is made again when the corpus is opened
    rewrites, text = old.rewrites, SearchIndex(old.search).text
    groups = find_rewrite_groups(
        rewrites.groups[:0], rewrites.signatures, rewrites.days, old.terms.counts, text
    )
    new = replace(
        old,
        rewrites=replace(rewrites, groups=groups),
        search=tuple(map(_with_lookalikes_mended, old.search)),
    )
    return replace(build, folders=index.IndexWriter(folder, (old, build.folders)).save(new))


def _with_lookalikes_mended(shard: IndexShard) -> IndexShard:
    """Format 1 kept 市⻑ in the texts that it searched, where no query of today would find it."""
    kept = shard.texts.unpadded().tobytes().decode("utf-16-le")
    mended = simplify(mend_kana(mend_radicals(kept)))
    return shard if mended == kept else replace(shard, texts=Texts.join([to_units(mended)]))
