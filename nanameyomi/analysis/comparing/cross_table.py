"""Counts articles by two groupings at once, and tests whether the two are independent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from nanameyomi.analysis.comparing.groups import Grouping
from nanameyomi.errors import UserError

# Cochran's rule: χ² is not to be trusted if over this share of the cells expect fewer than this.
MIN_EXPECTED, _MAX_SMALL_SHARE = 5, 0.2


class ChiSquaredTest(NamedTuple):
    """Pearson's test of independence, without Yates's correction."""

    chi_squared: float
    degrees_of_freedom: int
    p_value: float
    cramers_v: float
    is_reliable: bool


class CrossCells(NamedTuple):
    """Some rows and columns of a table. Each field has that shape."""

    counts: NDArray[np.int64]
    shares: NDArray[np.float64]  # of the column's articles
    expected: NDArray[np.float64]
    residuals: NDArray[np.float64]  # Haberman's adjusted ones; 0 where a count cannot vary


class CrossTable:
    """One grouping down the side and another across the top, whose groups must not overlap.

    The counts stay sparse, since a column may have thousands of values.
    """

    def __init__(self, rows: Grouping, columns: Grouping) -> None:
        if columns.overlaps or rows.dimension == columns.dimension:
            raise UserError("needs_other_columns")
        self.rows, self.columns = rows, columns
        self.counts = (rows.members @ columns.members.T).astype(np.int64)
        self.row_totals = self.counts.sum(axis=1)
        # An article that lacks a value is left out, but one without any of the tags still counts.
        self.column_totals = columns.sizes if rows.overlaps else self.counts.sum(axis=0)
        self.n_articles = int(self.column_totals.sum())

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> CrossCells:
        counts, n = self.counts[rows][:, columns].toarray(), max(self.n_articles, 1)
        row_shares, totals = self.row_totals[rows, None] / n, self.column_totals[columns]
        expected = row_shares * totals
        spread = np.sqrt(expected * (1 - row_shares) * (1 - totals / n))
        residuals = np.divide(counts - expected, spread, np.zeros_like(spread), where=spread > 0)
        return CrossCells(counts, counts / np.maximum(totals, 1), expected, residuals)

    def test(self) -> ChiSquaredTest | None:
        """Test the whole table. There is no such test if an article can be in several rows."""
        if self.rows.overlaps:
            return None
        cells = self.counts.tocoo()
        return self._test(cells.data, self.row_totals, cells.row, cells.col)

    def test_row(self, row: int) -> ChiSquaredTest | None:
        """Test one row against all the articles that are not in it."""
        inside = self.counts[[row]].toarray()[0]
        table = np.array([inside, self.column_totals - inside])
        return self._test(table[table > 0], table.sum(axis=1), *np.nonzero(table))

    def _test(
        self,
        counts: NDArray[np.int64],
        row_totals: NDArray[np.int64],
        rows: NDArray[np.intp],
        columns: NDArray[np.intp],
    ) -> ChiSquaredTest | None:
        """Work from the cells that are not empty, as χ² = N (Σ O² / (row × column) − 1)."""
        n, totals = self.n_articles, self.column_totals
        heights, widths = row_totals[row_totals > 0], np.sort(totals[totals > 0])
        if (n_fewer := min(len(heights), len(widths)) - 1) < 1:
            return None
        ratios = counts / row_totals[rows] * counts / totals[columns]
        chi_squared = max(n * (float(ratios.sum()) - 1), 0)
        freedom = (len(heights) - 1) * (len(widths) - 1)
        n_small = np.searchsorted(widths, MIN_EXPECTED * n / heights).sum()
        is_reliable = n_small <= _MAX_SMALL_SHARE * len(heights) * len(widths)
        return ChiSquaredTest(
            chi_squared,
            freedom,
            float(scipy.special.chdtrc(freedom, chi_squared)),
            (chi_squared / n / n_fewer) ** 0.5,
            bool(is_reliable and heights.min() * widths[0] >= n),
        )
