"""Finds how many subjects a node has, choosing the groups and their names together.

It starts from more groups than there are subjects. Groups merge where one name is truer of both
than their own names are of each. Articles then move to the group whose centre and name suit them,
or to none, and those left over are seeded again in case they hold a further subject.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.embedding import Dense, unit_rows
from clustering.kernels import kernel
from clustering.names import NO_GROUP, SEARCHED, SHOWN, Floats, Integers, NameFinder, name_cells
from clustering.seeds import SeedPicker
from clustering.tree import MAX_NAME_LENGTH

# Having a word of a group's name counts for this much cosine with the group's centre, and a
# headline that shows it for this much more.
_NAME_BONUS, _HEADLINE_BONUS = 0.55, 0.4
# A member that uses the name only in passing counts for this much in its group's centre.
_PASSING_WEIGHT = 0.4
# Groups whose centres have a lower cosine than this are never merged.
_MIN_MERGING_COSINE = 0.2
# Groups that are nearer than the neutral cosine merge even at some loss to their names, and those
# further apart must gain by it. The loss allowed is this factor times the difference.
_NEUTRAL_COSINE, _MERGING_SLACK = 0.39, 0.32
# Leftovers are seeded again, with so many seeds, if they are more than this share of the node.
_LEFTOVER_SEEDS, _FEW_LEFT_OVER = 12, 0.05

# A name stands for a subject if the articles that it finds are alike in their other words too, by
# this many standard errors, or if it makes up this share of them, as in a one-line answer.
_MIN_SIGNIFICANCE, _DOMINANT_SHARE = 4.0, 0.1
# The spread of the cosines between a node's articles is measured on this many of them.
_SPREAD_SAMPLE = 40


class _Standard(NamedTuple):
    """How long a level is searched, and what it asks of a group and of each of its members."""

    n_rounds: int
    # A group whose best name scores less is no subject that an editor could skip unread.
    min_name_score: float
    # Headlines are all that a reader sees of a group. A name that they do not show is a detail
    # which its articles happen to share. So many more must show it than this share, since any
    # two headlines with a word in common would reach the share in a small group.
    min_shown_share: float
    n_more_shown: float
    # An article's cosine with the centre must be this share of the members' usual one. It depends
    # on whether it has no word of the name or has one, and then on whether its headline shows it.
    closeness: tuple[tuple[float, float], tuple[float, float]]
    # Whether an article must have a word of the name or show it, however near the centre it is.
    is_strict: bool = False


# A main name is a kind of news, which is true of articles that are like its others. A lower one is
# narrow: an article that is merely like those on one film is usually on another film.
_MAIN_STANDARD = _Standard(3, 0.22, 0.0, 0.0, ((0.48, 0.35), (0.15, 0.15)))
_SUB_STANDARD = _Standard(2, 0.21, 0.25, 1.2, ((1.0, 0.45), (0.45, 0.15)), is_strict=True)


def find_subjects(
    points: Dense,
    finder: NameFinder,
    clusters: Integers | None,
    *,
    min_size: int,
    max_subjects: int,
    is_strict: bool = False,
) -> tuple[Integers, Integers]:
    """Return each article's subject, or `NO_GROUP`, and each subject's name.

    The search for main subjects starts from `clusters`, and that for lower ones from seeds.
    """
    seeds = SeedPicker(finder, points)
    everything = np.ones(len(points), np.bool_)
    labels = seeds.pick(everything, min_size, max_subjects) if clusters is None else clusters
    standard = _SUB_STANDARD if clusters is None else _MAIN_STANDARD._replace(is_strict=is_strict)
    for rounds_left in reversed(range(standard.n_rounds)):
        if labels.max() != NO_GROUP:
            merged = _merge(points, finder, _without_gaps(labels))
            labels = _reassign(points, finder, merged, min_size, max_subjects, standard)
        if labels.max() == NO_GROUP:
            return labels, np.empty((0, MAX_NAME_LENGTH), np.int64)
        is_left = labels == NO_GROUP
        if rounds_left and is_left.sum() >= max(min_size, _FEW_LEFT_OVER * len(points)):
            more = seeds.pick(is_left, min_size, _LEFTOVER_SEEDS)
            labels = np.where(more == NO_GROUP, labels, labels.max() + 1 + more)
    names = finder.name(labels).terms
    is_named = (names[:, 0] >= 0) & _is_shown_enough(labels, finder.hits(names), standard)
    return keep_groups(labels, np.flatnonzero(is_named)), names[is_named]


def are_subjects(vectors: csr_array, hits: NDArray[np.bool_], names: Integers) -> NDArray[np.bool_]:
    """Tell whether each name picks out a subject, and not just articles that happen to use a word.

    Any word divides a node into the articles with it and those without, so a true name alone does
    not show that the node has several subjects. `vectors` are the node's TF-IDF rows of length 1,
    and `hits` says which of them each name finds.
    """
    n_rows, n_hits = len(hits), hits.sum(axis=0, dtype=np.float32)
    n_pairs = n_hits * (n_hits - 1.0)
    sample = vectors[:: 1 + n_rows // _SPREAD_SAMPLE]
    cosines = (sample @ sample.T).toarray()
    cosines += cosines.mean() - cosines.mean(axis=0) - cosines.mean(axis=1, keepdims=True)
    spread = cosines[np.triu_indices(len(cosines), 1)].std()

    # The likeness of a name's hits is the sum of the inner products of all pairs of them, taken
    # about the node's mean. Each term's part in it follows from its sum and its sum of squares.
    found = hits.astype(np.float32)
    sums, squares = vectors.T @ found, weighting.with_values(vectors, vectors.data**2).T @ found
    mean = vectors.sum(axis=0)[:, None] / n_rows
    likeness = (sums - n_hits * mean) ** 2 - (squares - 2 * mean * sums + n_hits * mean**2)
    is_in_name = np.zeros(likeness.shape, np.bool_)
    is_in_name[name_cells(names)] = True
    # The hits are a part of that mean, which lowers both what chance gives and its error.
    by_chance = -n_pairs / n_rows * (1 - (mean**2).sum())
    standard_error = spread * np.sqrt(2 * n_pairs) * (1 - n_hits / n_rows)
    excess = likeness.sum(axis=0, where=~is_in_name) - by_chance
    # Long articles have any given word more often, and are all nearer the mean. That is no subject.
    along_mean = vectors @ mean[:, 0] / np.linalg.norm(mean)
    along_mean -= along_mean.mean()
    excess -= (along_mean @ found) ** 2 - along_mean**2 @ found
    is_dominant = squares.sum(axis=0, where=is_in_name) > _DOMINANT_SHARE * n_hits
    return np.asarray((excess > _MIN_SIGNIFICANCE * standard_error) | is_dominant)


def nameless_shares(labels: Integers, hits: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return the share of each group's articles that have no word of its name."""
    is_member = labels[:, None] == np.arange(hits.shape[1])
    return np.asarray((is_member & ~hits).sum(axis=0) / np.maximum(is_member.sum(axis=0), 1))


def keep_groups(labels: Integers, kept: Integers) -> Integers:
    """Number the kept groups from 0 in the given order, and dissolve the others."""
    numbers = np.full(labels.max() + 2, NO_GROUP)  # `NO_GROUP` itself indexes the last
    numbers[kept] = np.arange(len(kept))
    return numbers[labels]


def _without_gaps(labels: Integers, min_size: int = 1) -> Integers:
    """Number the groups from 0 again, and dissolve any that has fewer articles than this."""
    return keep_groups(labels, np.flatnonzero(np.bincount(labels + 1)[1:] >= min_size))


def _merge(points: Dense, finder: NameFinder, labels: Integers) -> Integers:
    """Join neighbouring groups for as long as that gives better names."""
    scores, sizes = finder.name(labels).scores, np.bincount(labels + 1)[1:]
    sums = _membership(labels).T @ points
    is_untried = np.ones((len(sizes), len(sizes)), np.bool_)
    while True:
        centres = unit_rows(sums)
        cosines = centres @ centres.T
        kept, joined = pairs = _pair_nearest(cosines, is_untried)
        if len(kept) == 0:
            return _without_gaps(labels)
        numbers = np.full(len(sizes) + 1, NO_GROUP)
        numbers[pairs] = np.arange(len(kept))
        together = finder.name(numbers[labels], are_distinct=False).scores
        apart = (scores * sizes)[pairs].sum(axis=0) / sizes[pairs].sum(axis=0)
        merges = together + _MERGING_SLACK * (cosines[kept, joined] - _NEUTRAL_COSINE) > apart
        if merges.any():
            kept, joined = pairs[:, merges]
            numbers = np.append(np.arange(len(sizes)), NO_GROUP)
            numbers[joined] = kept
            labels, scores[kept] = numbers[labels], together[merges]
            sizes[kept] += sizes[joined]
            sums[kept] += sums[joined]
            sums[joined], is_untried[kept], is_untried[:, kept] = 0, True, True


@kernel
def _pair_nearest(cosines: Dense, is_untried: NDArray[np.bool_]) -> Integers:
    """Choose untried pairs of near groups, with no group in two of them, and mark them as tried."""
    pairs, is_free = np.empty((2, len(cosines)), np.int64), np.ones(len(cosines), np.bool_)
    n_pairs = 0
    while True:
        highest, first, second = _MIN_MERGING_COSINE, NO_GROUP, NO_GROUP
        for i in range(len(cosines)):
            for j in range(i + 1, len(cosines) if is_free[i] else 0):
                if cosines[i, j] > highest and is_free[j] and is_untried[i, j]:
                    highest, first, second = cosines[i, j], i, j
        if first == NO_GROUP:
            return pairs[:, :n_pairs]
        pairs[0, n_pairs], pairs[1, n_pairs] = first, second
        is_free[first] = is_free[second] = is_untried[first, second] = False
        n_pairs += 1


def _reassign(
    points: Dense,
    finder: NameFinder,
    labels: Integers,
    min_size: int,
    max_subjects: int,
    standard: _Standard,
) -> Integers:
    """Dissolve the groups that have no true name, and give each article to one of the others."""
    names = finder.name(labels)
    hits = finder.hits(names.terms)
    rows = np.flatnonzero(labels != NO_GROUP)
    groups = labels[rows]
    has_name, shows_name = hits[:, rows, groups]
    n_named = np.bincount(groups, has_name)
    worth = n_named * names.scores * (n_named >= min_size)
    worth *= names.scores >= standard.min_name_score
    worth *= _is_shown_enough(labels, hits, standard)
    kept = np.argsort(-worth, stable=True)[: min(np.count_nonzero(worth), max_subjects)]
    if len(kept) == 0:
        return np.full(len(labels), NO_GROUP)
    # A centre is that of the members which have the name, so that a group comes to mean its name.
    weights = np.zeros((len(worth), len(labels)), np.float32)
    weights[groups, rows] = np.maximum(has_name * _PASSING_WEIGHT, shows_name)
    weights = weights[kept]
    sums = weights @ points
    # A member's cosine is taken without its own part in the centre, which a newcomer lacks.
    lengths = np.linalg.norm(sums, axis=1) + 1e-6
    usual = np.maximum(lengths / weights.sum(axis=1) - 1 / lengths, 0)
    least_cosines = np.multiply.outer(usual, standard.closeness)
    if standard.is_strict:
        least_cosines[:, 0, 0] = np.inf
    labels = _best_groups(points @ unit_rows(sums).T, hits[:, :, kept].copy(), least_cosines)
    return _without_gaps(labels, min_size)


def _is_shown_enough(
    labels: Integers, hits: NDArray[np.bool_], standard: _Standard
) -> NDArray[np.bool_]:
    """Tell whether enough of each group's headlines show its name.

    An article in no group counts for any whose name it has, since the rules will admit it there.
    """
    is_in = _membership(labels).astype(np.bool_) | hits[SEARCHED] & (labels == NO_GROUP)[:, None]
    n_shown, sizes = (is_in & hits[SHOWN]).sum(axis=0), is_in.sum(axis=0)
    n_needed = standard.min_shown_share * sizes + standard.n_more_shown
    return np.asarray(n_shown >= np.minimum(n_needed, sizes))


@kernel
def _best_groups(cosines: Dense, hits: NDArray[np.bool_], least_cosines: Floats) -> Integers:
    labels = np.empty(len(cosines), np.int64)
    for row in range(len(cosines)):
        labels[row], best_fit = NO_GROUP, -1.0
        for group in range(cosines.shape[1]):
            has_name, shows_name = int(hits[SEARCHED, row, group]), int(hits[SHOWN, row, group])
            fit = cosines[row, group] + _NAME_BONUS * has_name + _HEADLINE_BONUS * shows_name
            if fit > best_fit and cosines[row, group] >= least_cosines[group, has_name, shows_name]:
                labels[row], best_fit = group, fit
    return labels


def _membership(labels: Integers) -> Dense:
    return np.asarray(labels[:, None] == np.arange(labels.max() + 1), np.float32)
