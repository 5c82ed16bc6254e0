"""Finds the branch that an editor named, in the same tree or in a rebuilt one."""

import numpy as np

from clustering import ROOT, Tree
from nanameyomi.storage.edit_records import Anchor, Edit
from nanameyomi.storage.manifest import Manifest

_MAX_SAMPLE = 200  # rows; enough to estimate an overlap, and few enough to store with each name
# A name passes to a branch with which the old one shares this much of all that either has.
_MIN_OVERLAP = 1 / 3


def anchor_of(tree: Tree, build: Manifest, node: int) -> Anchor:
    """Describe a branch by a sample of its rows, so that it can be found after a rebuild."""
    rows = np.sort(tree.rows(node))
    sample = tuple(rows[:: 1 + len(rows) // _MAX_SAMPLE].tolist())
    return Anchor(build.folders.fitted, node, len(rows), sample, build.n_rows)


def find_node(tree: Tree, build: Manifest, anchor: Anchor) -> int | None:
    """Find the branch that an anchor describes, or None if no branch overlaps it enough."""
    if anchor.fitted == build.folders.fitted:
        return anchor.node
    is_sampled = np.zeros(build.n_rows, np.bool_)
    is_sampled[list(anchor.sample)] = True
    sizes = tree.count(np.arange(build.n_rows) < anchor.n_rows)
    shared = np.minimum(tree.count(is_sampled) * anchor.size / max(len(anchor.sample), 1), sizes)
    overlap = shared / np.maximum(sizes + anchor.size - shared, 1)
    overlap[ROOT] = 0
    return int(overlap.argmax()) if overlap.max() >= _MIN_OVERLAP else None


def has_lapsed(tree: Tree, build: Manifest, edit: Edit) -> bool:
    """Tell whether an edit named a branch that a rebuild has dispersed."""
    return edit.anchor is not None and find_node(tree, build, edit.anchor) is None


def given_names(tree: Tree, build: Manifest) -> dict[int, str]:
    """Map nodes to the names that editors gave them. Of two for one branch, the later holds."""
    named = ((find_node(tree, build, edit.anchor), edit) for edit in build.edits if edit.anchor)
    return {node: edit.words[0] for node, edit in named if node is not None}
