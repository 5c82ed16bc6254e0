"""The `topic` criterion: cluster a node's articles, then let weighted keywords decide."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from clustering import weighting
from clustering.embedding import embed, follow_hints
from clustering.kmeans import cluster
from clustering.rules import Weights, learn_rules
from clustering.scoring import choose_branches, take_columns
from clustering.tree import ROOT, Rule, Tree

USUAL_BRANCHES = 12
MAX_KEYWORDS = 400

# A larger node learns its rules from a sample, so that only routing grows with its size.
_MAX_SAMPLE = 12_000
_MAX_FEATURES = 10_000
_ROOT_DIMENSIONS = 160
# Much of a small node's work holds the GIL, so more would only cost memory.
_N_THREADS = min(os.cpu_count() or 1, 4)
_SORT_COST = 30  # of a cell, in columns passed over

_NO_RULE = Rule(np.empty(0, np.int64), *np.empty((3, 0)))

Integers = NDArray[np.int64]


@dataclass
class _Node:
    rows: Integers
    rule: Rule = _NO_RULE
    start: int = 0
    n_branches: int = 0


def build_topic_tree(
    counts: csr_array,
    hints: csr_array | None,
    *,
    leaf_size: int,
    max_branches: int | None,
    max_depth: int,
    on_progress: Callable[[float], None],
) -> Tree:
    splitter = _Splitter(weighting.strengths(counts), hints, leaf_size, max_branches)
    n_articles = counts.shape[0]
    nodes = [_Node(np.arange(n_articles))]
    order = np.arange(n_articles)
    n_levels = max(1, math.log(n_articles / leaf_size, USUAL_BRANCHES) + 0.5)
    n_routed = 0
    level = range(1)
    # One BLAS thread for each of ours is faster, and rounds alike on any number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(_N_THREADS) as pool:
        for _ in range(max_depth):
            splits = pool.map(splitter.split, level, [nodes[number].rows for number in level])
            for number, branches in zip(level, splits, strict=True):
                start = nodes[number].start
                for branch in branches:
                    branch.start, start = start, start + len(branch.rows)
                    order[branch.start : start] = branch.rows
                    n_routed += len(branch.rows)
                nodes[number].n_branches = len(branches)
                nodes += branches
                on_progress(min(n_routed / (n_articles * n_levels), 1))
            level = range(level.stop, len(nodes))
            if not level:
                break
    return _as_tree(nodes, order)


def _as_tree(nodes: list[_Node], order: Integers) -> Tree:
    return Tree(
        branch_offsets=np.cumsum([1] + [node.n_branches for node in nodes]),
        order=order,
        start=np.array([node.start for node in nodes]),
        stop=np.array([node.start + len(node.rows) for node in nodes]),
        rule_offsets=np.cumsum([0] + [len(node.rule.terms) for node in nodes]),
        rule_terms=np.concatenate([node.rule.terms for node in nodes]),
        rule_values=np.concatenate([node.rule.values for node in nodes]),
        rule_coverage=np.concatenate([node.rule.coverage for node in nodes]),
        rule_merit=np.concatenate([node.rule.merit for node in nodes]),
    )


@dataclass(frozen=True)
class _Splitter:
    strengths: csr_array
    hints: csr_array | None
    leaf_size: int
    max_branches: int | None

    def split(self, node: int, rows: Integers) -> list[_Node]:
        """The node's branches; none if it is small enough or its articles are all alike."""
        n_clusters = self._plan(node, len(rows))
        if n_clusters < 2:
            return []
        own = self.strengths if node == ROOT else self.strengths[rows]
        # Most nodes have few of the corpus's terms, and much of the work goes by the width.
        is_narrowed = own.nnz * _SORT_COST < own.shape[1]
        present = np.unique(own.indices, return_counts=True)[0] if is_narrowed else None
        own = own if present is None else take_columns(own, present)
        terms, weights = self._learn(node, own, n_clusters)
        branches = _make_branches(
            rows,
            own[:, terms],
            terms if present is None else present[terms],
            weights,
            self.max_branches,
        )
        return branches if len(branches) > 1 else []

    def _plan(self, node: int, n_rows: int) -> int:
        if node != ROOT:
            return min(round(n_rows / self.leaf_size), self.max_branches or USUAL_BRANCHES)
        # Even a corpus that would fit in one leaf gets main keywords.
        usual = min(USUAL_BRANCHES, math.ceil(max(math.sqrt(n_rows), n_rows / self.leaf_size)))
        return min(self.max_branches or usual, n_rows)

    def _learn(self, node: int, own: csr_array, n_clusters: int) -> tuple[Integers, Weights]:
        # A generator for each node keeps the result independent of the threads' timing.
        rng = np.random.default_rng(node)
        sample = np.sort(rng.permutation(own.shape[0])[:_MAX_SAMPLE])
        training = own if len(sample) == own.shape[0] else own[sample]
        frequency = weighting.article_frequency(training)
        # A term in a single article can only tell the tiniest branches apart.
        least = 2 if len(sample) > 4 * n_clusters else 1
        terms = np.flatnonzero((frequency >= least) & (frequency < len(sample)))
        if len(terms) == 0:
            return terms, np.empty((0, 0), np.float32)
        terms = np.sort(terms[np.argsort(-frequency[terms], stable=True)[:_MAX_FEATURES]])
        rarity = weighting.rarity(frequency[terms], len(sample))
        vectors = weighting.unit_vectors(training[:, terms], rarity)

        # Every reader sees the main keywords, so the root gets more dimensions and more tries.
        if node == ROOT:
            most_dimensions, n_swaps = _ROOT_DIMENSIONS, min(max(100_000 // len(sample), 30), 200)
        else:
            most_dimensions, n_swaps = 4 * n_clusters, n_clusters // 2
        # Few articles support few dimensions; the others would be noise.
        n_dimensions = min(max(len(sample) // 8, 2 * n_clusters), most_dimensions)
        points = embed(vectors, n_dimensions, rng)
        if node == ROOT and self.hints is not None:
            points = follow_hints(points, self.hints[sample])
        has_terms = np.diff(vectors.indptr) > 0
        if not has_terms.all():
            vectors, points = vectors[has_terms], points[has_terms]
        labels = cluster(points, n_clusters, n_swaps, rng)
        n_keywords = min(MAX_KEYWORDS, 10 + own.shape[0] // n_clusters)
        return terms, learn_rules(vectors, labels, rarity, n_keywords, rng)


def _make_branches(
    rows: Integers,
    strengths: csr_array,
    terms: Integers,
    weights: Weights,
    max_branches: int | None,
) -> list[_Node]:
    """Apply the rules: branches that win an article, largest first, and then the rest."""
    if not weights.any():
        return []
    scores = strengths @ weights
    *sizes, n_unscored = np.bincount(choose_branches(scores, True), minlength=weights.shape[1] + 1)
    ranked = np.argsort(np.negative(sizes), stable=True)[: np.count_nonzero(sizes)]
    if len(ranked) == max_branches and n_unscored > sizes[ranked[-1]]:
        ranked = ranked[:-1]  # the rest needs the place more
    chosen = choose_branches(scores[:, ranked], has_rest=len(ranked) != max_branches)

    membership = np.eye(len(ranked) + 1, dtype=np.float32)[chosen]
    presence = weighting.with_values(strengths, np.ones(strengths.nnz, np.float32))
    n_with, total = presence.T @ membership, strengths.T @ membership
    mean_overall = total.sum(axis=1) / len(rows)
    branches = []
    for place in np.unique(chosen):
        members = rows[chosen == place]
        if place == len(ranked):
            branches.append(_Node(members))
            continue
        weight = weights[:, ranked[place]]
        rule = np.flatnonzero(weight)
        merit = weighting.merit(total[rule, place] / len(members), mean_overall[rule])
        best = np.lexsort((-weight[rule], -merit))
        columns = np.array([weight[rule], n_with[rule, place] / len(members), merit], float)
        branches.append(_Node(members, Rule(terms[rule[best]], *columns[:, best])))
    return branches
