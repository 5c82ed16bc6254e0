"""Finds the branch that an editor meant, in the same tree or in a rebuilt one."""

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree
from nanameyomi.storage.edit_records import Anchor
from nanameyomi.storage.manifest import Manifest

_MAX_SAMPLE = 200
# A branch succeeds an old one with which it shares this much of all that either has.
_MIN_OVERLAP = 1 / 3


def anchor_of(tree: Tree, build: Manifest, node: int, part: str = "") -> Anchor:
    rows = np.sort(tree.rows(node))
    sample = tuple(rows[:: 1 + len(rows) // _MAX_SAMPLE].tolist())
    return Anchor(build.folders.fitted, node, len(rows), sample, build.n_rows, part=part)


def find_node(tree: Tree, build: Manifest, anchor: Anchor) -> int | None:
    """Find the branch itself, or its successor in a tree that has been fitted since."""
    if anchor.fitted == build.folders.fitted:
        return anchor.node
    if anchor.node == ROOT:
        return None if anchor.made_by else ROOT
    sizes = tree.count(np.arange(build.n_rows) < anchor.n_rows)
    n_sampled = _count_sample(tree, build, anchor)
    shared = np.minimum(n_sampled * anchor.size / max(len(anchor.sample), 1), sizes)
    overlap = shared / np.maximum(sizes + anchor.size - shared, 1)
    overlap[ROOT] = 0
    return int(overlap.argmax()) if overlap.max() >= _MIN_OVERLAP else None


def find_holder(tree: Tree, build: Manifest, anchor: Anchor) -> int | None:
    """Find the lowest named branch that has most of an old branch's articles, however large."""
    n_sampled = _count_sample(tree, build, anchor)
    holders = np.flatnonzero(2 * n_sampled > n_sampled[ROOT])[1:].tolist()
    return next((node for node in reversed(holders) if not tree.is_rest(node)), None)


def given_names(tree: Tree, build: Manifest) -> dict[int, str]:
    """Map nodes to the editor's names. Of two names for one branch, the later holds."""
    named = (
        (find_node(tree, build, edit.anchor), edit)
        for edit in build.edits
        if edit.anchor and not edit.anchor.part
    )
    return {node: edit.words[0] for node, edit in named if node is not None}


def _count_sample(tree: Tree, build: Manifest, anchor: Anchor) -> NDArray[np.int64]:
    is_sampled = np.zeros(build.n_rows, np.bool_)
    is_sampled[list(anchor.sample)] = True
    return tree.count(is_sampled)
