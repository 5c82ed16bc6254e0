"""Finds the articles that a user means by an id, which unrelated articles may share."""

from collections.abc import Callable, Collection, Iterable

from language.lead import shorten
from nanameyomi.errors import UserError
from nanameyomi.ingest import identity
from nanameyomi.storage import database
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.storage.database import Database

_MAX_LISTED = 10
_HEADLINE_LENGTH = 30


def rows_of(entry: CatalogEntry, ids: Iterable[str], rows: Collection[int] = ()) -> set[int]:
    """Find these articles' rows. An id that several share raises, unless `rows` picks one."""
    with database.connect(entry.folder) as stored:
        return _find(stored, ids, rows, hidden=stored.presence.gone_rows())


def rows_to_erase(entry: CatalogEntry, ids: Iterable[str], rows: Collection[int] = ()) -> set[int]:
    """Do as `rows_of` does, but also find an undone batch's rows, whose text is still stored."""
    with database.connect(entry.folder) as stored:
        gone = stored.presence.gone_rows()
        try:
            return _find(stored, ids, rows, hidden=gone)
        except UserError as problem:
            if problem.message.key == "shared_id":
                raise
        return _find(stored, ids, rows, hidden=stored.presence.erased_rows())


def rows_to_restore(
    entry: CatalogEntry, ids: Iterable[str], rows: Collection[int] = ()
) -> set[int]:
    """Do as `rows_of` does, but of the articles that share an id mean only the removed ones."""
    with database.connect(entry.folder) as stored:
        removed = stored.presence.removed_rows()
        return _find(stored, ids, rows, stored.presence.gone_rows(), removed.__contains__)


def _find(
    stored: Database,
    ids: Iterable[str],
    rows: Collection[int],
    hidden: set[int],
    is_eligible: Callable[[int], bool] = lambda row: True,
) -> set[int]:
    n_rows = len(stored.articles)
    for row in rows:
        if row in hidden or not 0 <= row < n_rows:
            raise UserError("no_such_row", row=row)
    found = {*map(int, rows)}
    for id_ in ids:
        if not (articles := _articles_with_id(stored, id_, hidden)):
            raise UserError("no_such_id", id=id_)
        eligible = [versions for versions in articles if any(map(is_eligible, versions))]
        chosen = [versions for versions in eligible if found.intersection(versions)] or eligible
        if len(chosen) > 1 and not found.intersection(chosen[0]):
            listed = (_describe(stored, max(versions)) for versions in chosen[:_MAX_LISTED])
            raise UserError("shared_id", id=id_, n=len(chosen), articles="; ".join(listed))
        found.update(*chosen)
    return found


def _articles_with_id(stored: Database, id_: str, hidden: set[int]) -> list[list[int]]:
    """Group an id's rows by article. Format 1 recorded no corrections, so its rows are compared."""
    first_rows, n_old = stored.presence.first_rows(), stored.get("n_rows_of_unknown_tables")
    found = {row: article for row, article in stored.articles.with_id(id_) if row not in hidden}
    articles: dict[int, list[int]] = {}
    for row in sorted(found):
        corrected = (
            first
            for first, versions in [*articles.items()][-_MAX_LISTED:]
            if row < n_old and identity.is_correction_in_one_file(found[row], found[versions[-1]])
        )
        articles.setdefault(next(corrected, first_rows.get(row, row)), []).append(row)
    return [*articles.values()]


def _describe(stored: Database, row: int) -> str:
    article = stored.articles[row]
    parts = (f"--row {row}", article.date, shorten(article.headline(), _HEADLINE_LENGTH))
    return " ".join(filter(None, parts))
