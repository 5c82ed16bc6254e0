"""Applies `topic` rules. A score is the sum of weight times strength over a rule's terms."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.tree import ROOT, Tree

_SEARCH_COST = 30  # of looking a cell up, in columns passed over


def take_columns(table: csr_array, ascending: NDArray[np.integer]) -> csr_array:
    """SciPy's own way costs as much as the table is wide, which a few rows do not repay."""
    if table.nnz * _SEARCH_COST > table.shape[1]:
        return table[:, ascending]
    places = np.searchsorted(ascending, table.indices)
    is_taken = np.append(ascending, -1)[places] == table.indices
    offsets = np.append(0, np.cumsum(is_taken))[table.indptr]
    cells = table.data[is_taken], places[is_taken].astype(np.int32), offsets.astype(np.int32)
    return csr_array(cells, shape=(table.shape[0], len(ascending)))


def choose_branches(scores: NDArray[np.floating], has_rest: bool) -> NDArray[np.int64]:
    """The highest score wins, and the earlier branch a tie. No score at all means the rest."""
    chosen: NDArray[np.int64] = scores.argmax(axis=1)
    return np.where(scores.any(axis=1), chosen, scores.shape[1]) if has_rest else chosen


def score_branches(tree: Tree, node: int, counts: csr_array) -> NDArray[np.float64]:
    """Each row's score for each of the node's branches that has a rule."""
    branches = tree.branches(node)
    offsets = tree.rule_offsets[branches.start : branches.stop + 1 - tree.is_rest(branches[-1])]
    span = slice(offsets[0], offsets[-1])
    terms, row = np.unique(tree.rule_terms[span], return_inverse=True)
    weights = np.zeros((len(terms), len(offsets) - 1))
    weights[row, np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))] = tree.rule_values[span]
    return np.asarray(weighting.strengths(take_columns(counts, terms)) @ weights)


def route_by_scores(tree: Tree, counts: csr_array) -> NDArray[np.int64]:
    """Each row's leaf."""
    leaves = np.full(counts.shape[0], ROOT)
    waiting = [(ROOT, np.arange(counts.shape[0]))]
    while waiting:
        node, rows = waiting.pop()
        if branches := tree.branches(node):
            scores = score_branches(tree, node, counts[rows])
            leaves[rows] = branches.start + choose_branches(scores, tree.is_rest(branches[-1]))
            waiting += [
                (branch, rows[leaves[rows] == branch]) for branch in np.unique(leaves[rows])
            ]
    return leaves
