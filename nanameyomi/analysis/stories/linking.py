"""Merges pieces of stories by average linkage, each within a small neighbourhood."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.workers import map_on_cores
from nanameyomi.analysis.stories.openings import FULL_SIZE, normalised

# Likeness fades with the days between two reports, but a verdict can follow a year on.
_HALF_FADED_AFTER_DAYS = 7
_LASTING_SHARE, _HALF_FORGOTTEN_AFTER_DAYS = 0.5, 1500
# The fewer other reports there are in the weeks around and between two, the less likely it is that
# they are alike by chance. So in a quiet corpus, such as a local paper's, time parts them less.
_RIVALS_WITHIN_DAYS, _WITHOUT_RIVALS, _HALVED_BY_RIVALS = 15, 1.25, 100
_UNDATED_FADE = 0.85
# A headline has only a few of its event's words, so two outlets' headlines share less than their
# articles would. That excuses them only while they belong to the same day's news.
_MAX_EXCUSE, _HALF_EXCUSED_AFTER_DAYS = 3.0, 2
# All pairs are compared only within a neighbourhood, which has at most so many pieces.
_NEIGHBOURHOOD_SIZE = 150
_PAIRS_AT_ONCE = 4096
_NEVER = 1e9  # a distance that no average brings below a threshold

Places = NDArray[np.intp]


class Pieces(NamedTuple):
    """Describes articles, or sets of them, that may yet be merged. Each has one entry."""

    vectors: csr_array  # the mean of its articles' vectors
    event_names: csr_array  # likewise, of the words by which their headlines name an event
    sizes: NDArray[np.float32]  # of the openings, in words
    serials: NDArray[np.int32]  # 0 for none
    first_days: NDArray[np.float32]  # NaN for none
    last_days: NDArray[np.float32]
    rival_starts: NDArray[np.float32]  # as `rival_spans` gives them
    rival_stops: NDArray[np.float32]
    is_old: NDArray[np.bool_]  # it is a story from before this batch
    is_form: NDArray[np.bool_]  # it fills in a template that many other reports do

    def merged(self, labels: Places) -> Self:
        """Make one piece of those with each label. The labels run from 0 without a gap."""
        n_members = np.bincount(labels)
        shares = (1 / n_members[labels]).astype(np.float32)
        cells = labels.astype(np.int32), np.arange(len(labels), dtype=np.int32)
        means = csr_array((shares, cells))
        order, starts = np.argsort(labels, stable=True), np.cumsum(n_members) - n_members
        return type(self)(
            means @ self.vectors,
            means @ self.event_names,
            means @ self.sizes,
            self.serials[order[starts]],
            np.fmin.reduceat(self.first_days[order], starts),
            np.fmax.reduceat(self.last_days[order], starts),
            np.fmin.reduceat(self.rival_starts[order], starts),
            np.fmax.reduceat(self.rival_stops[order], starts),
            np.logical_or.reduceat(self.is_old[order], starts),
            np.logical_or.reduceat(self.is_form[order], starts),
        )

    def as_wholes(self) -> Self:
        """Compare by what each piece's articles have in common, however much else they say."""
        return self._replace(vectors=normalised(self.vectors))

    def without_unique_features(self) -> Self:
        """Drop the columns that only one piece has. No product changes, and all get faster."""
        return self._replace(
            vectors=_shared_columns(self.vectors), event_names=_shared_columns(self.event_names)
        )

    def closeness(self, one: Places, other: Places) -> NDArray[np.float32]:
        """Give the factor by which all but wording multiplies the likeness of each pair."""
        gaps = np.maximum(
            self.first_days[one] - self.last_days[other],
            self.first_days[other] - self.last_days[one],
        ).clip(min=0)
        fade = (1 - _LASTING_SHARE) / (1 + gaps / _HALF_FADED_AFTER_DAYS)
        fade += _LASTING_SHARE / (1 + gaps / _HALF_FORGOTTEN_AFTER_DAYS)
        size = np.maximum(self.sizes[one], self.sizes[other]).clip(min=1)
        excuse = np.sqrt(FULL_SIZE / size).clip(1, _MAX_EXCUSE) - 1
        factor = fade * (1 + excuse / (1 + (gaps / _HALF_EXCUSED_AFTER_DAYS) ** 2))
        n_rivals = np.maximum(self.rival_stops[one], self.rival_stops[other])
        n_rivals -= np.minimum(self.rival_starts[one], self.rival_starts[other])
        factor = np.maximum(factor, _WITHOUT_RIVALS / (1 + n_rivals / _HALVED_BY_RIVALS))
        serial, other_serial = self.serials[one], self.serials[other]
        is_apart = (serial != other_serial) & (serial > 0) & (other_serial > 0)
        is_apart |= self.is_form[one] & self.is_form[other]
        return np.asarray(np.where(np.isnan(gaps), _UNDATED_FADE, factor) * ~is_apart, np.float32)

    def likeness(self, pairs: Places) -> NDArray[np.float32]:
        """Give the likeness of each pair in an array of shape (2, n_pairs)."""
        chunks = np.split(pairs, range(_PAIRS_AT_ONCE, pairs.shape[1], _PAIRS_AT_ONCE), axis=1)
        products = map_on_cores(
            lambda chunk: self._wording(lambda table: (table[chunk[0]] * table[chunk[1]]).sum(1)),
            chunks,
        )
        return np.asarray(np.concatenate(products) * self.closeness(*pairs), np.float32)

    def likeness_within(self, members: Places) -> NDArray[np.float32]:
        """Give the likeness of every two of these pieces, in the order of `np.triu_indices`."""
        one, other = _all_pairs(len(members))

        def products(table: csr_array) -> NDArray[np.float32]:
            rows = table[members]
            return np.asarray((rows @ rows.T).toarray()[one, other])

        likeness = self._wording(products)
        alike = np.flatnonzero(likeness)
        likeness[alike] *= self.closeness(members[one[alike]], members[other[alike]])
        return likeness

    def _wording(self, products: Callable[[csr_array], NDArray[np.float32]]) -> NDArray[np.float32]:
        """Give cosines that count up to twice if the headlines name the same event.

        A name only multiplies, since a new source's mark in its headlines can look like one.
        """
        cosines = products(self.vectors)
        return cosines * (1 + products(self.event_names)) if self.event_names.nnz else cosines


@cache
def _all_pairs(n: int) -> tuple[Places, Places]:
    one, other = np.triu_indices(n, 1)
    return one, other


def rival_spans(days: NDArray[np.float32], ascending: NDArray[np.float32]) -> NDArray[np.float32]:
    """Give where, among the ascending days of all reports, those near each day start and stop."""
    starts = ascending.searchsorted(days - _RIVALS_WITHIN_DAYS)
    stops = ascending.searchsorted(days + _RIVALS_WITHIN_DAYS, side="right")
    return np.where(np.isnan(days), np.nan, [starts, stops]).astype(np.float32)


def _shared_columns(table: csr_array) -> csr_array:
    is_shared = np.bincount(table.indices, minlength=1) > 1
    is_shared[0] = True  # so that a column is always left
    return table[:, np.flatnonzero(is_shared)]


def distinct_pairs(pairs: Places) -> Places:
    """Keep each pair once, with its lower number first, and drop those of a thing with itself."""
    packed = np.sort(pairs.min(axis=0).astype(np.int64) << 32 | pairs.max(axis=0))
    packed = packed[np.diff(packed, prepend=-1) != 0]
    lower, higher = packed >> 32, packed & 2**32 - 1
    return np.stack([lower, higher])[:, lower != higher]


def link(pieces: Pieces, pairs: Places, threshold: float) -> Places:
    """Label the pieces so that those of one story, and never two old ones, share a label.

    Sets are merged for as long as the mean likeness between them reaches the threshold. `pairs`
    are the likely ones, the likeliest first, and only decide which pieces are looked at together.
    """
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to load, and seldom needed

    n_pieces = len(pieces.sizes)
    leaders = np.arange(n_pieces)

    def merge_within(members: Places) -> None:
        distances = (_MAX_EXCUSE - pieces.likeness_within(members).astype(np.float64)).clip(min=0)
        if (is_old := pieces.is_old[members]).any():
            one, other = _all_pairs(len(members))
            distances[is_old[one] & is_old[other]] = _NEVER
        clusters = fcluster(linkage(distances, "average"), _MAX_EXCUSE - threshold, "distance")
        _, first, cluster = np.unique(clusters, return_index=True, return_inverse=True)
        leaders[members] = members[first[cluster]]

    map_on_cores(merge_within, _neighbourhoods(pairs, n_pieces))
    return np.unique(leaders, return_inverse=True)[1]


def _neighbourhoods(pairs: Places, n_pieces: int) -> Iterator[Places]:
    """Join the pairs in order, unless that makes too large a set, and pack the sets together."""
    parents, sizes = [*range(n_pieces)], [1] * n_pieces
    for one, other in zip(*pairs.tolist(), strict=True):
        while one != parents[one]:
            one = parents[one]
        while other != parents[other]:
            other = parents[other]
        if one != other and sizes[one] + sizes[other] <= _NEIGHBOURHOOD_SIZE:
            small, large = (one, other) if sizes[one] < sizes[other] else (other, one)
            parents[small] = large
            sizes[large] += sizes[small]
    roots = np.array(parents)
    while np.any(roots != (further := roots[roots])):
        roots = further
    joined = np.flatnonzero(np.array(sizes)[roots] > 1)
    joined = joined[np.argsort(roots[joined], stable=True)]
    # A call costs more than a small set does, so small sets share one.
    starts = np.flatnonzero(np.diff(roots[joined], prepend=-1))
    cuts = starts[np.diff(starts // (_NEIGHBOURHOOD_SIZE // 2), prepend=-1) > 0]
    yield from np.split(joined, cuts)[1:]
