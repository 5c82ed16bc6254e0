"""Carries a `topic` tree's rules over to a changed vocabulary, so that its nodes stay."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.tree import Tree

# A new term joins a rule that never knew its sources if it has this share of the best merit there.
_MERIT_TO_JOIN = 0.5


def revise_rules(
    tree: Tree, counts: csr_array, changed: Collection[int], sources: Mapping[int, Collection[int]]
) -> Tree | None:
    """The tree with rules that suit `counts`, whose `changed` columns differ from those it knew.

    A term that is made of others takes the highest weight of these `sources`. A changed term
    leaves the rules of branches that no longer have it. None if a rule would be left empty.
    Rows are not routed again.
    """
    n_nodes, parents = len(tree), tree.parents()
    n_terms = np.diff(tree.rule_offsets)
    node = np.repeat(np.arange(n_nodes), n_terms)
    sizes = np.maximum(tree.stop - tree.start, 1)
    usual_weight = np.round(np.bincount(node, tree.rule_values, n_nodes) / np.maximum(n_terms, 1))
    best_merit = np.zeros(n_nodes)
    np.maximum.at(best_merit, node, tree.rule_merit)

    old = (node, tree.rule_terms, tree.rule_values, tree.rule_coverage, tree.rule_merit)
    is_kept = ~np.isin(tree.rule_terms, list(changed))
    pieces: list[list[NDArray[Any]]] = [[column[is_kept] for column in old]]
    columns = counts[:, list(changed)].T.tocsr()
    for place, term in enumerate(changed):
        strength = weighting.strength(columns[[place]].toarray()[0])
        coverage, mean = tree.count(strength > 0) / sizes, tree.count(strength) / sizes
        merit = weighting.merit(mean, mean[parents])
        inherited = np.isin(tree.rule_terms, [term, *sources.get(term, ())])
        weight = np.zeros(n_nodes)
        np.maximum.at(weight, node[inherited], tree.rule_values[inherited])
        if term in sources:
            joins = (weight == 0) & (merit > _MERIT_TO_JOIN * best_merit)
            weight[joins] = usual_weight[joins]
        own = np.flatnonzero(weight * coverage)
        pieces.append([own, np.full(len(own), term), weight[own], coverage[own], merit[own]])

    nodes, terms, weights, coverages, merits = map(np.concatenate, zip(*pieces, strict=True))
    n_left = np.bincount(nodes, minlength=n_nodes)
    if np.any((n_left == 0) & (n_terms > 0)):
        return None
    order = np.lexsort((-weights, -merits, nodes))
    return replace(
        tree,
        rule_offsets=np.append(0, np.cumsum(n_left)),
        rule_terms=terms[order],
        rule_values=weights[order],
        rule_coverage=coverages[order],
        rule_merit=merits[order],
    )
