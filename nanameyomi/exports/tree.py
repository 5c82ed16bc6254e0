"""Gives the tree as plain data. Nodes are listed, not nested, as a spine can be very deep."""

import json
from collections.abc import Iterator
from typing import Any

from clustering import ROOT, Tree
from nanameyomi.analysis.shaping.snapshot import made_by
from nanameyomi.analysis.snapshot import Snapshot


def describe_nodes(
    snapshot: Snapshot, tree: Tree, max_depth: int | None = None, language: str = "en"
) -> Iterator[dict[str, Any]]:
    """Describe each node in reading order. `tree` is the snapshot's, or that with fewer rows."""
    ids = snapshot.contents.ids()
    value, kind = ("weight", int) if snapshot.criterion == "topic" else ("threshold", float)
    for node, depth in tree.walk():
        if max_depth is not None and depth > max_depth:
            continue
        rule, edit = tree.rule(node), made_by(snapshot, node)
        yield {
            "node": node,
            "parent": None if node == ROOT else tree.parent(node),
            "depth": depth,
            "name": snapshot.name(node, language),
            "name_words": snapshot.name_words(node),
            "is_other": tree.is_rest(node),
            "is_loose": snapshot.is_loose(node),
            "keywords": snapshot.keywords(node),
            "n_articles": tree.size(node),
            "rule": [
                {"term": snapshot.vocabulary[term], value: kind(number)}
                for term, number in zip(rule.terms.tolist(), rule.values.tolist(), strict=True)
            ],
            "min_score": int(tree.min_scores[node]),
            "edit": edit and edit.kind,
            "articles": [] if tree.branches(node) else [ids[row] for row in tree.rows(node)],
        }


def to_json(snapshot: Snapshot, tree: Tree, language: str) -> bytes:
    whole = {"corpus": snapshot.entry.name, "criterion": snapshot.criterion}
    return json.dumps(
        whole | {"nodes": [*describe_nodes(snapshot, tree, language=language)]}, ensure_ascii=False
    ).encode()
