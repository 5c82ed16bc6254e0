"""Finds branches by their names and keywords."""

from collections.abc import Iterator

import numpy as np

from language.normalize import fold
from language.strings import to_text
from nanameyomi.analysis.naming import N_CANDIDATES
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.search.containing import contains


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
    every_term, offsets = to_text(vocabulary.characters), vocabulary.character_offsets
    spans = zip(offsets[terms].tolist(), offsets[terms + 1].tolist(), strict=True)
    spellings = [every_term[start:stop] for start, stop in spans]
    found = nodes[contains(spellings, pieces[0])[term_of]]
    # A name may also be shown as a longer phrase than its keyword, as 戦火の馬 is.
    typed = fold(query).lower()
    is_typed = np.array([spelling.lower() in typed for spelling in spellings], np.bool_)
    is_first = np.diff(nodes, prepend=-1) > 0
    completed = nodes[is_first & is_typed[term_of]]
    return sorted({*found.tolist(), *completed.tolist(), *snapshot.given_names})
