"""The imports that made a corpus: their rows, and how their files were read."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from nanameyomi.ingest import ReadOptions
from nanameyomi.ingest.overlaps import Fingerprint
from nanameyomi.storage.stored_names import from_json, to_json


@dataclass(frozen=True)
class ImportBatch:
    """A batch is one import that added something. Its rows follow one another."""

    rows: range
    added: datetime  # in the zone in which it was added
    files: tuple[str, ...]


class BatchTable:
    """Records each batch, so that it can be undone and later files are read as it was."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def all(self) -> list[ImportBatch]:
        """List the batches, beginning with the import that created the corpus."""
        query = "SELECT first_row, n_rows, added, files FROM batches ORDER BY first_row"
        return [
            ImportBatch(
                range(first, first + n), datetime.fromisoformat(added), tuple(json.loads(files))
            )
            for first, n, added, files in self._connection.execute(query)
        ]

    def add(self, batch: ImportBatch, remembered: ReadOptions) -> None:
        values = batch.rows.start, len(batch.rows), batch.added.isoformat()
        self._connection.execute(
            "INSERT INTO batches VALUES (?, ?, ?, ?, ?)",
            (*values, json.dumps(batch.files), json.dumps(to_json(remembered))),
        )

    def forget(self, batch: ImportBatch) -> None:
        """Drop the latest batch's record, with the columns and tables that it brought."""
        for table in ("batches", "columns", "fingerprints"):
            query = f"DELETE FROM {table} WHERE first_row >= ?"
            self._connection.execute(query, (batch.rows.start,))

    def forget_file_names(self, rows: Iterable[int]) -> None:
        """Drop the file names of these rows' batches, as a file may be named by its headline."""
        query = "UPDATE batches SET files = '[]' WHERE ? - first_row BETWEEN 0 AND n_rows - 1"
        self._connection.executemany(query, zip(rows))

    def remembered_options(self) -> ReadOptions:
        query = "SELECT read_options FROM batches ORDER BY first_row DESC"
        found = self._connection.execute(query).fetchone()
        return from_json(ReadOptions, json.loads(found[0])) if found else ReadOptions()

    def fingerprints(self) -> list[Fingerprint]:
        query = "SELECT wordings, whole FROM fingerprints"
        return [Fingerprint(*values) for values in self._connection.execute(query)]

    def add_fingerprint(self, first_row: int, fingerprint: Fingerprint) -> None:
        query = "INSERT INTO fingerprints VALUES (?, ?, ?)"
        self._connection.execute(query, (first_row, *fingerprint))
