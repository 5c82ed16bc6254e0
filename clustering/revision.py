"""Carries a `topic` tree's rules over to a changed vocabulary, so that its nodes stay."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.tree import MAX_NAME_LENGTH, Tree

# A new term joins a rule that never knew its sources if it has this share of the best score there.
_SCORE_TO_JOIN = 0.5
# A name that has lost a term takes others until it is in this share of the branch's articles, each
# of which must add this share. They come from so many keywords, and are tried on so many articles.
_ENOUGH_COVER, _LEAST_GAIN = 0.8, 0.1
_N_CANDIDATES, _NAMING_SAMPLE = 20, 1000


def revise_rules(
    tree: Tree, counts: csr_array, changed: Collection[int], sources: Mapping[int, Collection[int]]
) -> Tree | None:
    """Return the tree with rules that suit `counts`, whose `changed` columns are not as they were.

    A term that is made of others takes the highest weight of these `sources`, and their place in a
    name. A changed term leaves the rules and names of branches that no longer have it. If that
    would leave a rule empty, None is returned. Rows are not routed again.
    """
    n_nodes, parents = len(tree), tree.parents()
    n_terms = np.diff(tree.rule_offsets)
    node = np.repeat(np.arange(n_nodes), n_terms)
    rank = np.arange(len(node)) - tree.rule_offsets[node]
    is_in_name = rank < tree.name_lengths[node]
    sizes = np.maximum(tree.stop - tree.start, 1)
    usual_weight = np.round(np.bincount(node, tree.rule_values, n_nodes) / np.maximum(n_terms, 1))
    best_score = np.zeros(n_nodes)
    np.maximum.at(best_score, node, tree.rule_scores)

    known = tree.rule_values, tree.rule_coverage, tree.rule_scores
    old = node, tree.rule_terms, *known, is_in_name, rank
    is_kept = ~np.isin(tree.rule_terms, list(changed))
    pieces: list[list[NDArray[Any]]] = [[column[is_kept] for column in old]]
    columns = counts[:, list(changed)].T.tocsr()
    for place, term in enumerate(changed):
        strength = weighting.strength(columns[[place]].toarray()[0])
        coverage, mean = tree.count(strength > 0) / sizes, tree.count(strength) / sizes
        score = weighting.keyword_score(mean, mean[parents])
        inherited = np.isin(tree.rule_terms, [term, *sources.get(term, ())])
        weight = np.zeros(n_nodes)
        np.maximum.at(weight, node[inherited], tree.rule_values[inherited])
        best_rank = np.full(n_nodes, MAX_NAME_LENGTH)
        np.minimum.at(best_rank, node[inherited], rank[inherited])
        if term in sources:
            joins = (weight == 0) & (score > _SCORE_TO_JOIN * best_score)
            weight[joins] = usual_weight[joins]
        # Of siblings whose names were merged into this term, only the first is called by it.
        named = node[inherited & is_in_name]
        named = named[np.unique(parents[named], return_index=True)[1]]
        holders = np.flatnonzero(weight * coverage)
        described = weight[holders], coverage[holders], score[holders], np.isin(holders, named)
        pieces.append([holders, np.full(len(holders), term), *described, best_rank[holders]])

    node, terms, weights, coverage, score, is_in_name, rank = map(
        np.concatenate, zip(*pieces, strict=True)
    )
    n_left = np.bincount(node, minlength=n_nodes)
    if np.any((n_left == 0) & (n_terms > 0)):
        return None
    _mend_names(tree, counts, node, terms, score * coverage, is_in_name)
    order = np.lexsort((-weights, -score, rank * is_in_name, ~is_in_name, node))
    return replace(
        tree,
        rule_offsets=np.append(0, np.cumsum(n_left)),
        rule_terms=terms[order],
        rule_values=weights[order],
        rule_coverage=coverage[order],
        rule_scores=score[order].astype(np.float64),
        name_lengths=np.bincount(node[is_in_name], minlength=n_nodes),
    )


def _mend_names(
    tree: Tree,
    counts: csr_array,
    node: NDArray[np.int64],
    terms: NDArray[np.int64],
    worth: NDArray[np.float64],
    is_in_name: NDArray[np.bool_],
) -> None:
    """Fill up the names that have lost terms with their rules' best, unless a sibling has those.

    The arrays have an entry for each term of each revised rule, and `is_in_name` is updated.
    """
    parents, lengths = tree.parents(), np.bincount(node[is_in_name], minlength=len(tree))
    for branch in np.flatnonzero(lengths < tree.name_lengths).tolist():
        names = np.flatnonzero(is_in_name)
        taken = terms[names[parents[node[names]] == parents[branch]]]
        cells = np.flatnonzero(node == branch)
        free = cells[~np.isin(terms[cells], taken)]
        free = free[np.argsort(-worth[free], stable=True)[:_N_CANDIDATES]]
        rows = tree.rows(branch)
        sample = counts[rows[:: 1 + len(rows) // _NAMING_SAMPLE]]
        is_covered = np.diff(sample[:, terms[cells[is_in_name[cells]]]].indptr) > 0
        for cell, has_term in zip(free, sample[:, terms[free]].toarray().T > 0, strict=True):
            if lengths[branch] == MAX_NAME_LENGTH or is_covered.sum() > _ENOUGH_COVER * len(
                is_covered
            ):
                break
            if not lengths[branch] or (has_term & ~is_covered).sum() > _LEAST_GAIN * len(has_term):
                is_in_name[cell], is_covered = True, is_covered | has_term
                lengths[branch] += 1
