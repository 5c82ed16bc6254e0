"""Tanaka's criterion: split on the `count(term) > threshold` that removes the most variation.

The paper's tree is binary. Its right spines are stored flat: a node's branches are the left
children along its spine, in order, and then the rest.
"""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import spine
from clustering.effort import Effort, count_ward_cells
from clustering.kernels import N_THREADS, read_only
from clustering.tree import Tree

# Threads take the nodes of a level in runs of about this many rows, since most nodes are tiny.
_ROWS_A_TASK = 2048


def build_variance_tree(
    counts: csr_array, *, leaf_size: int, max_branches: int, max_depth: int
) -> tuple[Tree, Effort]:
    """Build the paper's tree, and count the work that it took."""
    started = time.perf_counter()
    n_articles, n_terms = counts.shape
    values, places = _levels(counts.data)
    terms, levels = read_only(counts.indices), read_only(places.astype(np.int32, copy=False))
    variation = _scaled_variation(terms, levels, values, counts.shape)
    by_variation = np.argsort(-variation, stable=True)
    rank = np.empty(n_terms, np.int32)
    rank[by_variation] = np.arange(n_terms)

    row_offsets, buffers = counts.indptr.astype(np.int64), np.empty((2, counts.nnz), spine.CELL)
    spine.sort_cells(row_offsets, terms, levels, rank, len(values), buffers)
    nodes, order, (n_evaluated, n_tests) = _grow(
        row_offsets, buffers, values, leaf_size, max_branches, max_depth
    )

    has_rule = nodes["rank"] != spine.NO_TERM
    splits = nodes[has_rule]
    tree = Tree(
        branch_offsets=np.cumsum(np.r_[1, nodes["n_branches"]]),
        order=order,
        start=nodes["start"].copy(),
        stop=nodes["stop"].copy(),
        rule_offsets=np.cumsum(np.r_[0, has_rule]),
        rule_terms=by_variation[splits["rank"]],
        rule_values=splits["threshold"].copy(),
        rule_coverage=np.ones(len(splits)),
        rule_scores=splits["gain"].copy(),
    )
    # The paper goes down the ranks until a term's initial variation is at most the best gain.
    initial = variation[by_variation].astype(float) / n_articles
    by_paper = np.maximum(np.searchsorted(-initial, -splits["gain"]), splits["rank"] + 1)
    return tree, Effort(
        n_articles=n_articles,
        n_terms=n_terms,
        n_splits=len(splits),
        terms_per_split=n_evaluated / max(len(splits), 1),
        terms_per_split_by_paper_bound=float(by_paper.sum()) / max(len(splits), 1),
        n_split_tests=n_tests,
        n_ward_cells=count_ward_cells(n_articles),
        seconds=time.perf_counter() - started,
    )


def _grow(
    row_offsets: spine.Integers,
    buffers: spine.Records,
    values: spine.Integers,
    leaf_size: int,
    max_branches: int,
    max_depth: int,
) -> tuple[spine.Records, spine.Integers, list[int]]:
    """Return the nodes breadth first, the order of the rows, and the tally of `split_nodes`."""
    n_rows, tally = len(row_offsets) - 1, np.zeros(2, np.int64)
    order, branch_of = np.arange(n_rows), np.empty(n_rows, np.int32)
    level, branches = np.zeros(1, spine.NODE), np.zeros(n_rows, spine.NODE)
    level["stop"], level["stop_cell"], level["rank"] = n_rows, row_offsets[-1], spine.NO_TERM
    levels = [level]

    def split(nodes: spine.Records) -> spine.Integers:
        # The two buffers change places at each level.
        both = buffers[1 - len(levels) % 2], buffers[len(levels) % 2]
        return spine.split_nodes(
            nodes, row_offsets, order, both, values, leaf_size, max_branches, branch_of, branches
        )

    with ThreadPoolExecutor(N_THREADS) as pool:
        while len(level) and len(levels) <= max_depth:
            pieces = np.split(level, np.flatnonzero(np.diff(level["start"] // _ROWS_A_TASK)) + 1)
            tally += sum(pool.map(split, pieces))
            sizes = level["n_branches"]
            shifts = np.repeat(level["start"] - (np.cumsum(sizes) - sizes), sizes)
            levels.append(level := branches[shifts + np.arange(len(shifts))])
    return np.concatenate(levels), order, tally.tolist()


def route_by_thresholds(tree: Tree, counts: csr_array) -> NDArray[np.int64]:
    """Find each row's leaf. At every node it takes the first branch whose threshold it exceeds."""
    return spine.descend(
        counts.indptr.astype(np.int64),
        counts.indices.astype(np.int64),
        counts.data.astype(np.int64),
        counts.shape[1],
        tree.branch_offsets,
        tree.rule_offsets,
        tree.rule_terms,
        tree.rule_values,
    )


def _levels(data: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.integer]]:
    """Return ascending values that include all of the data, and each datum's place among them."""
    lowest, highest = int(data.min(initial=0)), int(data.max(initial=0))
    if highest - lowest < len(data):  # as with any real counts, which then need no sorting
        return np.arange(lowest, highest + 1), data - lowest if lowest else data
    values, levels = np.unique(np.append(data, 0), return_inverse=True)
    return values.astype(np.int64), levels[:-1]


def _scaled_variation(
    terms: NDArray[np.int32],
    levels: NDArray[np.integer],
    values: NDArray[np.int64],
    shape: tuple[int, int],
) -> NDArray[np.int64 | np.object_]:
    """Give each term's variation times the number of articles, an integer that ties exactly."""
    n_articles, n_terms = shape
    if n_articles * int(np.abs(values).max()) ** 2 < 2**63:
        sums, squares = spine.sum_by_term(terms, levels, values, n_terms).T
    else:
        sums, squares = np.zeros((2, n_terms), object)
        np.add.at(sums, terms, exact := values.astype(object)[levels])
        np.add.at(squares, terms, exact * exact)
    if n_articles * int(squares.max(initial=0)) >= 2**63:
        sums, squares = sums.astype(object), squares.astype(object)
    return np.asarray(n_articles * squares - sums * sums)
