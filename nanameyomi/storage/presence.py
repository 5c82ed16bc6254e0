"""Which of the stored rows are the corpus's articles now.

A row is absent for one of three reasons. It is *removed*, and can be restored. It is an *earlier
version* of an article that has been corrected. Or it is *gone* for good, because its batch was
undone or it was erased. No row's number is ever used again, so links and marks stay true.
"""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field

from nanameyomi.ingest.identity import ErasedWordings


@dataclass(frozen=True)
class Versions:
    """Knows the articles that have been corrected. Any other row is its article's only version."""

    # For each of their rows, the rows of all the article's versions, oldest first.
    by_row: dict[int, list[int]] = field(default_factory=dict)

    def __contains__(self, row: int) -> bool:
        return row in self.by_row

    def of(self, row: int) -> list[int]:
        return self.by_row.get(row, [row])

    def current(self, row: int) -> int:
        return self.of(row)[-1]

    def first_stored(self, row: int) -> int:
        """Give the row under which the article's star, tags and note are kept, in every version."""
        return min(self.of(row))

    def earlier_rows(self) -> set[int]:
        return {row for row, rows in self.by_row.items() if row != rows[-1]}


class Presence:
    """Reads and writes the tables that say which rows are absent, and why."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def absent_rows(self) -> set[int]:
        return self.removed_rows() | self.gone_rows() | self.versions().earlier_rows()

    def removed_rows(self) -> set[int]:
        """Give the rows of all the versions of the removed articles."""
        return self._rows("SELECT row FROM removed")

    def removed_articles(self) -> list[int]:
        """List the row of each removed article's current version."""
        return sorted(self.removed_rows() - self.versions().earlier_rows())

    def gone_rows(self) -> set[int]:
        return self._rows("SELECT row FROM gone")

    def is_gone(self, row: int) -> bool:
        return any(self._connection.execute("SELECT 1 FROM gone WHERE row = ?", (row,)))

    def erased_rows(self) -> set[int]:
        return self._rows("SELECT row FROM gone WHERE is_erased")

    def versions(self, n_rows: int | None = None) -> Versions:
        """Read the versions among the first rows. A later row is newer, unless dated earlier."""
        query = """SELECT first_row, first.date, versions.row, later.date FROM versions
            JOIN articles AS first ON first.row = first_row
            JOIN articles AS later ON later.row = versions.row
            WHERE versions.row NOT IN (SELECT row FROM gone)
            AND versions.row < coalesce(?, versions.row + 1) ORDER BY versions.row"""
        dated: dict[int, list[tuple[str, int]]] = {}
        for first_row, first_date, row, date in self._connection.execute(query, (n_rows,)):
            earlier = dated.setdefault(first_row, [(first_date or "", first_row)])
            earlier.append((date or max(earlier)[0], row))
        ordered = ([row for _, row in sorted(versions)] for versions in dated.values())
        return Versions({row: rows for rows in ordered for row in rows})

    def first_rows(self) -> dict[int, int]:
        """Map each row that was stored as a correction, gone or not, to its article's first row."""
        return dict(self._connection.execute("SELECT row, first_row FROM versions"))

    def add_version(self, row: int, first_row: int) -> None:
        self._connection.execute("INSERT INTO versions VALUES (?, ?)", (row, first_row))

    def set_removed(self, rows: Iterable[int], is_removed: bool) -> None:
        add = """INSERT OR IGNORE INTO removed SELECT row FROM articles
            WHERE row = ? AND row NOT IN (SELECT row FROM gone)"""
        change = add if is_removed else "DELETE FROM removed WHERE row = ?"
        self._connection.executemany(change, ((int(row),) for row in rows))

    def set_gone(self, rows: Iterable[int], *, is_erased: bool) -> None:
        """Take rows out for good. One that was erased stays so, whatever becomes of its batch."""
        self.set_removed(rows := [*rows], False)
        change = f"INSERT OR {'REPLACE' if is_erased else 'IGNORE'} INTO gone VALUES (?, ?)"
        self._connection.executemany(change, ((row, is_erased) for row in rows))

    def erased_wordings(self) -> ErasedWordings:
        return {*self._connection.execute("SELECT text_hash, title_hash FROM erased_wordings")}

    def add_erased_wordings(self, wordings: ErasedWordings) -> None:
        new = wordings - self.erased_wordings()
        self._connection.executemany("INSERT INTO erased_wordings VALUES (?, ?)", new)

    def _rows(self, query: str) -> set[int]:
        return {row for (row,) in self._connection.execute(query)}
