"""The tree as plain data. Nodes are listed, not nested, since a spine can run a thousand deep."""

import json
from collections.abc import Iterator
from typing import Any

from clustering import ROOT, Tree
from nanameyomi.analysis.shaping.snapshot import made_by
from nanameyomi.analysis.snapshot import Snapshot


def describe_nodes(
    snapshot: Snapshot, tree: Tree, max_depth: int | None = None, language: str = "en"
) -> Iterator[dict[str, Any]]:
    """In reading order. The tree is the corpus's, or that narrowed to some of its rows."""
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
            "keywords": snapshot.keywords(node),
            "n_articles": tree.size(node),
            "rule": [
                {"term": snapshot.terms.vocabulary[term], value: kind(number)}
                for term, number in zip(rule.terms.tolist(), rule.values.tolist(), strict=True)
            ],
            "edit": edit and edit.kind,
            "articles": [] if tree.branches(node) else [ids[row] for row in tree.rows(node)],
        }


def to_json(snapshot: Snapshot, tree: Tree, language: str) -> bytes:
    whole = {"corpus": snapshot.entry.name, "criterion": snapshot.criterion}
    return json.dumps(
        whole | {"nodes": [*describe_nodes(snapshot, tree, language=language)]}, ensure_ascii=False
    ).encode()
