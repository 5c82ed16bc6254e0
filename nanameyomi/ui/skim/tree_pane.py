"""The tree pane's rows, and the current branch's rule."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from clustering import ROOT
from language.strings import to_text
from nanameyomi.analysis.naming import N_CANDIDATES
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.search.containing import contains
from nanameyomi.ui.common.labels import Labels, page_of

BRANCHES_PER_PAGE = 100
MAX_FOUND = 60

Row = dict[str, Any]


def outline(labels: Labels, node: int) -> list[Row]:
    """The branches of each node on the way to this one, and its own.

    A long spine shows one page. The rows at its ends lead to the nearest branch that is left out,
    so that paging is just moving.
    """
    text, path, make_row = labels.text, labels.snapshot.tree.path(node), _row_maker(labels)
    rows, at = [make_row(ROOT, 0)], 1
    for depth, (parent, on_path) in enumerate(zip(path, [*path[1:], None], strict=True), 1):
        branches = labels.branches(parent)
        page = page_of(branches.index(on_path) if on_path else 0, len(branches), BRANCHES_PER_PAGE)
        level = [make_row(branch, depth) for branch in branches[page.start : page.stop]]
        if earlier := branches[: page.start]:
            level.insert(0, _gap(earlier[-1], depth, text("earlier_branches", n=len(earlier))))
        if later := branches[page.stop :]:
            level.append(_gap(later[0], depth, text("later_branches", n=len(later))))
        rows[at:at] = level
        at += 1 + next((place for place, row in enumerate(level) if row["node"] == on_path), 0)
    return rows


def find_branches(labels: Labels, query: str) -> list[Row]:
    """The branches whose keywords hold every word of the query, the higher ones first."""
    snapshot, words, make_row = labels.snapshot, query.split(), _row_maker(labels)

    def holds_query(node: int) -> bool:
        keywords = [snapshot.label(node) or "", *snapshot.keywords(node)]
        return all(contains(keywords, word).any() for word in words)

    found = islice(
        filter(holds_query, filter(labels.size, _may_hold(snapshot, words[0]))), MAX_FOUND
    )
    return [
        make_row(node, 1)
        | {"opens": False, "under": " › ".join(map(labels.name, snapshot.tree.path(node)[1:-1]))}
        for node in found
    ]


def _may_hold(snapshot: Snapshot, word: str) -> list[int]:
    """Naming every branch of a large tree would take seconds, so the rules are asked first."""
    tree, vocabulary = snapshot.tree, snapshot.terms.vocabulary
    nodes = np.repeat(np.arange(len(tree)), np.diff(tree.rule_offsets))
    is_candidate = np.arange(len(nodes)) - tree.rule_offsets[nodes] < N_CANDIDATES
    terms, term_of = np.unique(tree.rule_terms[is_candidate], return_inverse=True)
    every_term, offsets = to_text(vocabulary.characters), vocabulary.character_offsets
    spans = zip(offsets[terms].tolist(), offsets[terms + 1].tolist(), strict=True)
    has_word = contains((every_term[start:stop] for start, stop in spans), word)
    return sorted({*nodes[is_candidate][has_word[term_of]].tolist(), *snapshot.given_names})


def describe_rule(labels: Labels, node: int) -> dict[str, Any]:
    """The membership test in a sentence, with its weighted keywords if it has any."""
    snapshot, text = labels.snapshot, labels.text
    rule, threshold = snapshot.tree.rule(node), snapshot.threshold(node)
    if node == ROOT:
        return {
            "summary": text("rule_root") if snapshot.tree.branches(ROOT) else "",
            "keywords": [],
        }
    if snapshot.tree.is_rest(node):
        return {"summary": text(f"rule_rest_{snapshot.criterion}"), "keywords": []}
    if threshold is not None:
        summary = text("rule_variance", term=snapshot.keywords(node)[0], n=int(threshold) + 1)
        return {"summary": summary, "keywords": []}
    keywords = [
        {"term": snapshot.terms.vocabulary[term], "value": f"×{weight:.0f}", "help": text("weight")}
        for term, weight in zip(rule.terms, rule.values, strict=True)
    ]
    return {"summary": text("rule_topic", n=len(keywords)), "keywords": keywords}


def _row_maker(labels: Labels) -> Callable[[int, int], Row]:
    tree, text, is_read = labels.selection.tree, labels.text, labels.selection.marks.is_read
    n_read, n_new = tree.count(is_read), tree.count(labels.snapshot.contents.is_new & ~is_read)

    def make_row(node: int, depth: int) -> Row:
        size, read, new = tree.size(node), int(n_read[node]), int(n_new[node])
        return {
            "node": node,
            "depth": depth,
            "name": labels.name(node),
            "more": " ".join(labels.snapshot.more_keywords(node)),
            "count": f"{size:,}",
            "read": f"✓{read:,} /" if read else "",
            "new": f"+{new:,}" if new else "",
            "help": text("coverage", n_read=read, n=size) + (text("n_new", n=new) if new else ""),
            "colour": labels.colour(node),
            "opens": bool(tree.branches(node)),
        }

    return make_row


def _gap(node: int, depth: int, label: str) -> Row:
    return {"node": node, "depth": depth, "name": label, "gap": True}
