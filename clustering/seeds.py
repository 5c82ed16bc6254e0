"""Proposes groups of a node's articles by picking terms that many of them are about.

Below the main branches, clusters of like wording seldom have a name in common. So the search starts
from the names instead: each article goes to the picked term that it fits best, and the term that
raises the total fit most is picked next. This is the greedy rule for facility location.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.embedding import Dense
from clustering.kernels import kernel, vector_kernel
from clustering.names import NO_GROUP, NO_TERM, Floats, Indices, Integers, NameFinder

# An article is wholly about a term that its headline shows, and this much about its commonest.
_ABOUT_COMMONEST_TERM = 0.6
# A further term must add this share of what the smallest subject would, with articles of usual fit.
_COST_OF_A_SEED = 0.2


class SeedPicker:
    """Picks seeds among the terms of a `NameFinder`, for all of a node's articles or for some.

    An article *fits* a term as far as it is about the term, and is like the others that are.
    """

    def __init__(self, finder: NameFinder, points: Dense) -> None:
        table, headlines = finder.strengths, finder.shown
        self._frequency, self._offsets = finder.frequency, np.append(0, finder.frequency.cumsum())
        # A term that the whole node shares sets nothing apart.
        self._weights = finder.weights * (1 - finder.frequency / len(points))
        self._rows, self._aboutness = _aboutness_by_term(
            table.indptr,
            table.indices,
            table.data,
            headlines.indptr,
            headlines.indices,
            self._offsets,
        )
        self._fits = _fits(self._offsets, self._rows, self._aboutness, points)

    def pick(self, is_free: NDArray[np.bool_], min_size: int, max_seeds: int) -> Integers:
        """Number each free article by its seed. The others, and those that fit none, have none."""
        aboutness = self._aboutness * is_free[self._rows]
        totals = np.add.reduceat(aboutness, self._offsets[:-1]) if len(aboutness) else aboutness
        # A term is a good seed if most articles that use it are free, and are about it.
        worth = self._weights * totals / (self._frequency + 1)
        fits = np.repeat(worth.astype(float), self._frequency) * self._fits * is_free[self._rows]
        labels, n_free = np.full(len(is_free), NO_GROUP), int(is_free.sum())
        _pick(self._offsets, self._rows, aboutness, fits, min_size, max_seeds, n_free, labels)
        return labels


@kernel
def _aboutness_by_term(
    row_offsets: Indices,
    terms: Indices,
    strengths: Dense,
    headline_offsets: Indices,
    headline_terms: Indices,
    term_offsets: Integers,
) -> tuple[Integers, Dense]:
    """List the articles of each term, and how far each is about it, from 0 to 1."""
    rows, aboutness = np.empty(len(terms), np.int64), np.empty(len(terms), np.float32)
    free_places, last_headline = term_offsets.copy(), np.full(len(term_offsets), -1)
    for row in range(len(row_offsets) - 1):
        for cell in range(headline_offsets[row], headline_offsets[row + 1]):
            last_headline[headline_terms[cell]] = row
        strongest = 0.0
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            strongest = max(strongest, strengths[cell])
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            term = terms[cell]
            by_use = _ABOUT_COMMONEST_TERM * (strengths[cell] / strongest) ** 2
            rows[free_places[term]] = row
            aboutness[free_places[term]] = 1 if last_headline[term] == row else by_use
            free_places[term] += 1
    return rows, aboutness


@vector_kernel
def _fits(offsets: Integers, rows: Integers, aboutness: Dense, points: Dense) -> Dense:
    """Multiply each aboutness by the article's cosine with the term's other articles."""
    fits, total = np.empty(len(rows), np.float32), np.empty(points.shape[1], np.float32)
    for term in range(len(offsets) - 1):
        total[:] = 0
        for cell in range(offsets[term], offsets[term + 1]):
            for axis in range(len(total)):
                total[axis] += aboutness[cell] * points[rows[cell], axis]
        square = np.float32(0)
        for axis in range(len(total)):
            square += total[axis] * total[axis]
        for cell in range(offsets[term], offsets[term + 1]):
            dot, share = np.float32(0), aboutness[cell]
            for axis in range(len(total)):
                dot += total[axis] * points[rows[cell], axis]
            others = np.sqrt(max(square - 2 * share * dot + share * share, 1e-4))
            fits[cell] = share * max(dot - share, 0) / others
    return fits


@kernel
def _pick(
    offsets: Integers,
    rows: Integers,
    aboutness: Dense,
    fits: Floats,
    min_size: int,
    max_seeds: int,
    n_free: int,
    labels: Integers,
) -> None:
    """Fill in `labels`. A term's gain only falls, so only the leading term's is worked out anew."""
    best_fits = np.zeros(len(labels))
    for cell in range(len(rows)):
        best_fits[rows[cell]] = max(best_fits[rows[cell]], fits[cell])
    least_gain = _COST_OF_A_SEED * min_size * best_fits.sum() / n_free
    held, gains = np.zeros(len(labels)), np.zeros(len(offsets) - 1)
    for term in range(len(gains)):
        gains[term] = _gain(offsets, term, rows, aboutness, fits, held, min_size)
    n_seeds = 0
    while n_seeds < max_seeds:
        term, highest = NO_TERM, least_gain
        for other in range(len(gains)):
            if gains[other] > highest:
                term, highest = other, gains[other]
        if term == NO_TERM:
            break
        gain = _gain(offsets, term, rows, aboutness, fits, held, min_size)
        if gain < gains[term]:
            gains[term] = gain
            continue
        for cell in range(offsets[term], offsets[term + 1]):
            if fits[cell] > held[rows[cell]]:
                held[rows[cell]], labels[rows[cell]] = fits[cell], n_seeds
        gains[term] = 0
        n_seeds += 1


@kernel
def _gain(
    offsets: Integers,
    term: int,
    rows: Integers,
    aboutness: Dense,
    fits: Floats,
    held: Floats,
    min_size: int,
) -> float:
    """Sum what a term would add to the fits that articles hold, if it wins enough articles.

    The sum is cut by the share of its articles that have a seed, since two names that find the
    same articles are not both true.
    """
    gain = total = unheld = 0.0
    n_won = 0
    for cell in range(offsets[term], offsets[term + 1]):
        total += aboutness[cell]
        unheld += aboutness[cell] * (held[rows[cell]] == 0)
        if fits[cell] > held[rows[cell]]:
            gain += fits[cell] - held[rows[cell]]
            n_won += 1
    return gain * unheld / total if n_won >= min_size else 0.0
