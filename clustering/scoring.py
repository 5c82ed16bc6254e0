"""Applies `topic` rules. A score is the sum of weight times strength over a rule's terms."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.tree import ROOT, Tree

_SEARCH_COST = 30  # Looking a cell up costs as much as passing over this many columns.
# Rows are routed this many at a time, since each has a score for every branch of a node.
_ROWS_AT_ONCE = 100_000


def take_columns(table: csr_array, ascending: NDArray[np.integer]) -> csr_array:
    """Select some columns. SciPy's way costs as much as the table is wide, even for few rows."""
    if table.nnz * _SEARCH_COST > table.shape[1]:
        return table[:, ascending]
    places = np.searchsorted(ascending, table.indices)
    is_taken = np.append(ascending, -1)[places] == table.indices
    offsets = np.append(0, np.cumsum(is_taken))[table.indptr]
    cells = table.data[is_taken], places[is_taken].astype(np.int32), offsets.astype(np.int32)
    return csr_array(cells, shape=(table.shape[0], len(ascending)))


def choose_branches(
    scores: NDArray[np.floating],
    *,
    is_admitted: NDArray[np.bool_] | None = None,
    has_rest: bool = True,
) -> NDArray[np.int64]:
    """Return each row's place among the branches, given its scores for those that have rules.

    Of the branches that admit a row, the one with the highest score wins, or the earlier on a tie.
    A row that scores in none of them goes to the rest or, failing that, to its highest score.
    """
    admitted = scores if is_admitted is None else scores * is_admitted
    fallback = scores.shape[1] if has_rest else scores.argmax(axis=1)
    return np.asarray(np.where(admitted.any(axis=1), admitted.argmax(axis=1), fallback))


def score_branches(
    tree: Tree, node: int, counts: csr_array
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Score each row for each of the node's branches that has a rule, and say which admit it.

    A branch admits an article that has a word of its name, or that reaches its minimum score.
    """
    branches = tree.branches(node)
    ruled = slice(branches.start, branches.stop - tree.is_rest(branches[-1]))
    offsets = tree.rule_offsets[ruled.start : ruled.stop + 1]
    cells = np.arange(offsets[0], offsets[-1])
    terms, row = np.unique(tree.rule_terms[cells], return_inverse=True)
    column = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    weights, is_in_name = np.zeros((2, len(terms), len(offsets) - 1))
    weights[row, column] = tree.rule_values[cells]
    is_in_name[row, column] = cells < (offsets[:-1] + tree.name_lengths[ruled])[column]
    strengths = weighting.strengths(take_columns(counts, terms))
    scores = np.asarray(strengths @ weights)
    return scores, (scores >= tree.min_scores[ruled]) | (strengths @ is_in_name > 0)


def route_by_scores(tree: Tree, counts: csr_array) -> NDArray[np.int64]:
    """Find each row's leaf, taking all the rows of a node down together."""
    leaves = np.full(counts.shape[0], ROOT)
    pieces = np.array_split(np.arange(len(leaves)), 1 + len(leaves) // _ROWS_AT_ONCE)
    waiting = [(ROOT, rows) for rows in pieces]
    while waiting:
        node, rows = waiting.pop()
        if branches := tree.branches(node):
            scores, is_admitted = score_branches(tree, node, counts[rows])
            has_rest = tree.is_rest(branches[-1])
            places = choose_branches(scores, is_admitted=is_admitted, has_rest=has_rest)
            leaves[rows] = branches.start + places
            waiting += [
                (branch, rows[leaves[rows] == branch]) for branch in np.unique(leaves[rows])
            ]
    return leaves
