"""Finds branches by their names and keywords."""

from collections.abc import Iterator

import numpy as np

from clustering import ROOT
from language.normalize import fold
from nanameyomi.analysis.naming import N_CANDIDATES
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.shaping.snapshot import shaped_node, unshaped
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.search.containing import contains
from nanameyomi.search.patterns import to_pattern

# A completed name is in 60% of a sample of its branch, so another sample is asked for half as much.
_ARTICLES_TRIED, _LEAST_SHARE = 20_000, 0.3


def find_branches(selection: Selection, query: str) -> Iterator[int]:
    """Yield the branches whose keywords hold every word of the query, the higher ones first."""
    snapshot, words = selection.snapshot, query.split()
    for node in filter(selection.tree.size, _may_hold(snapshot, query)):
        keywords = [snapshot.label(node) or "", *snapshot.keywords(node)]
        if all(contains(keywords, word).any() for word in words):
            yield node


def _may_hold(snapshot: Snapshot, query: str) -> list[int]:
    """List the nodes whose rules suit the query, since naming every branch would take seconds."""
    # A name joins its keywords with a dot, and no one keyword holds the whole of 台風・地震.
    if not (pieces := query.replace("・", " ").split()):
        return []
    tree, vocabulary = snapshot.tree, snapshot.vocabulary
    nodes = np.repeat(np.arange(len(tree)), np.diff(tree.rule_offsets))
    is_candidate = np.arange(len(nodes)) - tree.rule_offsets[nodes] < N_CANDIDATES
    nodes = nodes[is_candidate]
    terms, term_of = np.unique(tree.rule_terms[is_candidate], return_inverse=True)
    found = nodes[contains(vocabulary.spellings(terms), pieces[0])[term_of]]
    return sorted({*found.tolist(), *_may_be_completed(snapshot, pieces[0]), *snapshot.given_names})


def _may_be_completed(snapshot: Snapshot, typed: str) -> Iterator[int]:
    """Yield the branches whose names may be shown as a phrase with this string, such as 戦火の馬.

    No keyword need hold the string, but many of the branch's articles then do.
    """
    tree = unshaped(snapshot).tree
    is_tried, is_found = np.zeros((2, len(snapshot.contents.is_present)), np.bool_)
    is_tried[tree.order[:: 1 + len(tree.order) // _ARTICLES_TRIED]] = True
    for places in snapshot.contents.search_index.find([to_pattern(fold(typed))], is_tried):
        is_found[places.rows] = True
    is_common = tree.count(is_found) >= _LEAST_SHARE * tree.count(is_tried)
    for main in tree.branches(ROOT):
        for branch in filter(is_common.__getitem__, tree.branches(main)):
            if (node := shaped_node(snapshot, branch)) is not None:
                yield node
