"""Finds the words by which headlines name a running event, such as 2009衆院選 or 新型インフル.

The reports of a broad story share little else, and the more of them there are, the less rare those
words look. What tells them from a subject such as プロ野球 is time: headlines use them for some
weeks, and hardly before or after.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_WINDOW_DAYS = 21  # to either side of a report
_SURE_SURPRISE = 7  # a log-likelihood ratio, which chance reaches about once in 10,000 tries
_DAY_BITS = 24  # which hold any calendar day, counted from the middle of their range


class HeadlineHistory:
    """Knows on which days a sample of headlines used each feature."""

    def __init__(self, headlines: csr_array, days: NDArray[np.float32]) -> None:
        """Take the features of headlines that all have a day, with a row for each."""
        self._days = np.sort(days)
        self._n_with = np.bincount(headlines.indices, minlength=headlines.shape[1])
        self._uses = np.sort(_keys(headlines.indices, np.repeat(days, np.diff(headlines.indptr))))

    def rate(self, headlines: csr_array, days: NDArray[np.float32]) -> NDArray[np.float32]:
        """Rate from 0 to 1 how surely each cell's feature names an event of its headline's day.

        That is the share of its other uses that fall near the day, as far as it is beyond chance.
        """
        owners = np.repeat(np.arange(len(days)), np.diff(headlines.indptr))
        cells = np.flatnonzero((self._n_with[headlines.indices] > 1) & ~np.isnan(days[owners]))
        keys = _keys(headlines.indices[cells], days[owners[cells]])
        order = np.argsort(keys)  # which makes the searches fast
        cells, keys = cells[order], keys[order]
        n_near = (_count_near(self._uses, keys) - 1).clip(min=0)
        n_others = self._n_with[headlines.indices[cells]] - 1
        share_of_all = _count_near(self._days, days) / max(len(self._days), 1)
        n_expected = n_others * share_of_all[owners[cells]]
        surprise = _deviance(n_near, n_expected)
        surprise += _deviance(n_others - n_near, n_others - n_expected)
        sureness = (surprise / _SURE_SURPRISE).clip(max=1) * (n_near > n_expected)
        ratings = np.zeros(len(owners), np.float32)
        ratings[cells] = sureness * n_near / n_others
        return ratings


def _keys(features: NDArray[np.integer], days: NDArray[np.float32]) -> NDArray[np.int64]:
    places = days.astype(np.int64) + 2 ** (_DAY_BITS - 1)
    return np.asarray((features.astype(np.int64) << _DAY_BITS) + places)


def _count_near(ascending: NDArray[np.number], days: NDArray[np.number]) -> NDArray[np.intp]:
    stops = ascending.searchsorted(days + _WINDOW_DAYS, side="right")
    return np.asarray(stops - ascending.searchsorted(days - _WINDOW_DAYS))


def _deviance(n_seen: NDArray[np.intp], n_expected: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(n_seen * np.log(n_seen.clip(min=1) / n_expected.clip(min=1e-9)))
