"""Recognises short answers that have no id by the rows around them.

特になし in February's file is a new answer, though January's file had it too. But if February's
file is January's with more rows below, its first rows are not new.
"""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.ingest import Article, as_text
from nanameyomi.ingest.identity import DISTINCTIVE_WIDTH, WordingHash, hash_of, squeezed, width_of

Hashes = NDArray[np.int64]

_MIX = np.int64(0x2545F4914F6CDD1D)


class Fingerprint(NamedTuple):
    """What is kept of an imported table. No text can be read from it."""

    wordings: bytes  # a hash for each row, as little-endian 64-bit integers
    whole: int  # a hash of all the rows, with their dates and other columns

    def hashes(self) -> Hashes:
        return np.frombuffer(self.wordings, "<i8")


@dataclass
class TableRecord:
    """The rows of the table that is being imported, as far as it has been read."""

    wordings: "array[int]" = field(default_factory=lambda: array("q"))
    details: "array[int]" = field(default_factory=lambda: array("q"))
    widths: bytearray = field(default_factory=bytearray)

    def add(self, article: Article, wording: WordingHash) -> None:
        self.wordings.append(wording.text ^ wording.title >> 1)
        # Values alone, since the columns' names and order change with the program that saved them.
        values = sorted(as_text(value).strip() for value in article.fields.values())
        self.details.append(hash_of(squeezed("\0".join([article.date or "", *values]))))
        is_long = len(article.text) >= DISTINCTIVE_WIDTH
        self.widths.append(DISTINCTIVE_WIDTH if is_long else width_of(article.title + article.text))

    def fingerprint(self, rows: slice = slice(None)) -> Fingerprint:
        wordings, details = (
            np.array(hashes[rows], "<i8").tobytes() for hashes in (self.wordings, self.details)
        )
        return Fingerprint(wordings, hash_of(wordings + details))


def find_repeats(table: TableRecord, earlier: list[Fingerprint]) -> NDArray[np.bool_]:
    """Tell for each row whether it repeats a row of one of the earlier tables."""
    is_repeat = np.zeros(len(table.wordings), np.bool_)
    for rows in (*_whole_tables(table, earlier), *_long_runs(table, earlier)):
        is_repeat[rows] = True
    return is_repeat


def _whole_tables(table: TableRecord, earlier: Iterable[Fingerprint]) -> Iterator[slice]:
    """Find the earlier tables that are the whole of this one, or its beginning or its end."""
    n_rows = len(table.wordings)
    for fingerprint in earlier:
        n_earlier = len(fingerprint.hashes())
        # A single row at one end of a longer table is there by chance as often as not.
        if n_earlier == n_rows or 1 < n_earlier < n_rows:
            ends = slice(0, n_earlier), slice(n_rows - n_earlier, n_rows)
            yield from (rows for rows in ends if table.fingerprint(rows) == fingerprint)


def _long_runs(table: TableRecord, earlier: Iterable[Fingerprint]) -> Iterator[slice]:
    """Find the runs of rows that an earlier table has too, and that say too much for chance."""
    new = np.array(table.wordings, np.int64)
    # A zero parts the tables, so that no run passes from one into the next.
    old = np.concatenate([[0], *(np.append(kept.hashes(), 0) for kept in earlier)])
    pairs, places = np.unique(_pairs(old), return_index=True)
    wanted = _pairs(new)
    found = pairs.searchsorted(wanted).clip(max=len(pairs) - 1)
    searched: dict[int, int] = {}  # by shift, the row up to which it has been followed
    for row in np.flatnonzero(pairs[found] == wanted).tolist():
        shift = int(places[found[row]]) - row
        if row < searched.get(shift, 0):
            continue
        start = stop = row
        while start > 0 and new[start - 1] == old[start - 1 + shift]:
            start -= 1
        while stop < len(new) and new[stop] == old[stop + shift]:
            stop += 1
        searched[shift] = stop
        # A stock answer that stands many times over is evidence only once.
        widths = dict(zip(table.wordings[start:stop], table.widths[start:stop], strict=True))
        if sum(widths.values()) >= DISTINCTIVE_WIDTH:
            yield slice(start, stop)


def _pairs(hashes: Hashes) -> Hashes:
    """Hash each row together with the next."""
    return hashes[:-1] * _MIX + hashes[1:]
