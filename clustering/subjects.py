"""Finds how many subjects a node has, choosing the groups and their names together.

It starts from more groups than there are subjects. Groups merge where one name is truer of both
than their own names are of each. Articles then move to the group whose centre and name suit them,
or to none, and those left over are seeded again in case they hold a further subject.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.embedding import Dense, unit_rows
from clustering.names import NO_GROUP, Integers, NameFinder, name_cells
from clustering.seeds import SeedPicker
from clustering.tree import MAX_NAME_LENGTH

_N_ROUNDS = 3
# Having a word of a group's name counts for this much cosine with the group's centre, and having
# it in the headline for this much more.
_NAME_BONUS, _HEADLINE_BONUS = 0.55, 0.3
# An article may join a group if its cosine with the centre is this share of the members' usual one:
# the first share if it has a word of the name, and the second if it has none.
_NAMED_CLOSENESS, _NAMELESS_CLOSENESS = 0.15, 0.45
# A group whose best name scores less than this is no subject that an editor could skip unread.
_MIN_NAME_SCORE = 0.21
# Below the main branches, a name must be in this share of its group's headlines. They are all that
# a reader sees of it, and a name that they lack is a detail which the articles happen to share.
_MIN_HEADLINE_SHARE = 0.2
# Groups whose centres have a lower cosine than this are never merged.
_MIN_MERGING_COSINE = 0.1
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


def find_subjects(
    points: Dense,
    finder: NameFinder,
    clusters: Integers | None,
    *,
    min_size: int,
    max_subjects: int,
) -> tuple[Integers, Integers]:
    """Return each article's subject, or `NO_GROUP`, and each subject's name.

    The search starts from `clusters` if there are any, and otherwise from seeds.
    """
    seeds = SeedPicker(finder, points)
    everything = np.ones(len(points), np.bool_)
    labels = seeds.pick(everything, min_size, max_subjects) if clusters is None else clusters
    is_seeded = clusters is None
    for rounds_left in reversed(range(_N_ROUNDS)):
        if labels.max() != NO_GROUP:
            merged = _merge(points, finder, _without_gaps(labels))
            labels = _reassign(points, finder, merged, min_size, max_subjects, is_seeded=is_seeded)
        if labels.max() == NO_GROUP:
            return labels, np.empty((0, MAX_NAME_LENGTH), np.int64)
        is_left = labels == NO_GROUP
        if rounds_left and is_left.sum() >= max(min_size, _FEW_LEFT_OVER * len(points)):
            more = seeds.pick(is_left, min_size, _LEFTOVER_SEEDS)
            labels = np.where(more == NO_GROUP, labels, labels.max() + 1 + more)
    names = finder.name(labels).terms
    is_named = names[:, 0] >= 0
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
    tried: set[tuple[int, int]] = set()
    labels, scores = labels.copy(), finder.name(labels).scores
    sums, sizes = _membership(labels).T @ points, np.bincount(labels[labels >= 0])
    while cosines := _nearest_pairs(sums, tried):
        numbers = np.full(len(sizes) + 1, NO_GROUP)
        numbers[[*cosines]] = np.arange(len(cosines))[:, None]
        joint_scores = finder.name(numbers[labels], are_distinct=False).scores
        tried.update(cosines)
        for ((kept, joined), cosine), score in zip(cosines.items(), joint_scores, strict=True):
            size = sizes[kept] + sizes[joined]
            score_apart = (scores[kept] * sizes[kept] + scores[joined] * sizes[joined]) / size
            if score + _MERGING_SLACK * (cosine - _NEUTRAL_COSINE) > score_apart:
                labels[labels == joined] = kept
                sums[kept] += sums[joined]
                scores[kept], sizes[kept], sums[joined] = score, size, 0
                tried = {pair for pair in tried if kept not in pair}
    return _without_gaps(labels)


def _nearest_pairs(sums: Dense, tried: set[tuple[int, int]]) -> dict[tuple[int, int], float]:
    """Choose untried pairs of near groups, with no group in two of them, and give their cosines."""
    centres = unit_rows(sums)
    cosines = centres @ centres.T
    near = np.argwhere(cosines > _MIN_MERGING_COSINE)
    pairs: dict[tuple[int, int], float] = {}
    paired: set[int] = set()
    for first, second in near[np.argsort(-cosines[*near.T], stable=True)].tolist():
        if first < second and (first, second) not in tried and paired.isdisjoint((first, second)):
            pairs[first, second] = float(cosines[first, second])
            paired.update((first, second))
    return pairs


def _reassign(
    points: Dense,
    finder: NameFinder,
    labels: Integers,
    min_size: int,
    max_subjects: int,
    *,
    is_seeded: bool,
) -> Integers:
    """Dissolve the groups that have no true name, and give each article to one of the others."""
    names = finder.name(labels)
    hits = finder.hits(names.terms)
    # A centre is that of the members which have the name, so that a group comes to mean its name.
    members = _membership(labels)
    cores = members * hits
    sizes = cores.sum(axis=0)
    worth = sizes * names.scores * (sizes >= min_size) * (names.scores >= _MIN_NAME_SCORE)
    in_headline = finder.hits(names.terms, in_headline=True)
    if is_seeded:
        worth *= (members * in_headline).sum(axis=0) >= _MIN_HEADLINE_SHARE * members.sum(axis=0)
    kept = np.argsort(-worth, stable=True)[: min(np.count_nonzero(worth), max_subjects)]
    if len(kept) == 0:
        return np.full(len(labels), NO_GROUP)
    hits, sums = hits[:, kept], cores[:, kept].T @ points
    cosines = points @ unit_rows(sums).T
    # A member's cosine is taken without its own part in the centre, which a newcomer lacks.
    lengths = np.linalg.norm(sums, axis=1)
    usual = np.maximum(lengths / sizes[kept] - 1 / lengths, 0)
    is_close = cosines >= usual * np.where(hits, _NAMED_CLOSENESS, _NAMELESS_CLOSENESS)
    best = (
        (cosines + _NAME_BONUS * hits + _HEADLINE_BONUS * in_headline[:, kept]) * is_close
    ).argmax(axis=1)
    return _without_gaps(np.where(is_close.any(axis=1), best, NO_GROUP), min_size)


def _membership(labels: Integers) -> Dense:
    return np.asarray(labels[:, None] == np.arange(labels.max() + 1), np.float32)
