"""Checks and stores an editor's merges, splits, new branches and moves.

Only the list of edits changes: `analysis.shaping` applies it. Each function takes the snapshot in
which the editor saw the nodes, and that need not be the latest.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustering import ROOT
from nanameyomi.analysis.shaping.snapshot import anchor_at, has_lapsed
from nanameyomi.analysis.shaping.transfers import having_any
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build.edits import check_branch, clean_words, terms_of
from nanameyomi.build.repair import changing
from nanameyomi.errors import UserError
from nanameyomi.storage.edit_records import MAX_KEYWORDS, Edit, Kind


def merge(shown: Snapshot, nodes: Sequence[int]) -> Edit:
    nodes = [*dict.fromkeys(nodes)]
    edit = _edit(shown, "merge_branches", nodes)
    if len(nodes) < 2:
        raise UserError("too_few_branches")
    if any(map(shown.tree.is_rest, nodes)):
        raise UserError("cannot_merge_rest")
    if any({*nodes} & {*shown.tree.path(node)[:-1]} for node in nodes):
        raise UserError("already_within")
    return _store(shown, edit)


def split(shown: Snapshot, node: int, keywords: Sequence[str]) -> Edit:
    edit = _edit(shown, "split", [node], keywords)
    if keywords:
        if _n_found(shown, edit, node) == shown.tree.size(node):
            raise UserError("split_takes_all")
    elif not shown.tree.branches(node):
        raise UserError("split_needs_keywords")
    return _store(shown, edit)


def make(shown: Snapshot, keywords: Sequence[str], parent: int) -> Edit:
    edit = _edit(shown, "make", [parent] * (parent != ROOT), keywords)
    if not keywords:
        raise UserError("no_keyword")
    _n_found(shown, edit, parent)
    return _store(shown, edit)


def move(shown: Snapshot, row: int, node: int) -> Edit:
    corrections = shown.contents.corrections
    edit = replace(_edit(shown, "move", [node]), row=corrections.first_stored(row))
    if not shown.contents.is_present[row := corrections.current(row)]:
        raise UserError("article_is_removed")
    if node in shown.tree.path(shown.tree.leaf_of(row)):
        raise UserError("already_there")
    return _store(shown, edit)


def _edit(shown: Snapshot, kind: Kind, nodes: Sequence[int], keywords: Sequence[str] = ()) -> Edit:
    if shown.criterion != "topic":
        raise UserError("variance_takes_no_edits")
    for node in nodes:
        check_branch(shown, node)
    if len(words := clean_words(keywords)) > MAX_KEYWORDS:
        raise UserError("too_many_keywords", most=MAX_KEYWORDS)
    return Edit(kind, words, places=tuple(anchor_at(shown, node) for node in nodes))


def _n_found(shown: Snapshot, edit: Edit, node: int) -> int:
    """Count the node's articles that have a keyword of the edit, and refuse if there are none."""
    for earlier in shown.entry.build.edits:
        is_same = (earlier.kind, {*earlier.words}) == (edit.kind, {*edit.words})
        if is_same and _branches(earlier) == _branches(edit) and not has_lapsed(shown, earlier):
            raise UserError("edit_exists")
    terms = terms_of(shown, edit.words)
    if n_found := int(np.sum(having_any(shown.terms.counts, shown.tree.rows(node), terms))):
        return n_found
    raise UserError("keywords_not_in_branch")


def _branches(edit: Edit) -> list[tuple[object, ...]]:
    return [(place.fitted, place.node, place.made_by, place.part) for place in edit.places]


def _store(shown: Snapshot, edit: Edit) -> Edit:
    """The id stands for the edit and for what was shown, so a request that comes twice is one."""
    earlier = [other.id for other in shown.entry.build.edits]
    digest = hashlib.blake2b(json.dumps([edit.to_json(), earlier]).encode(), digest_size=8)
    edit = replace(edit, id=digest.hexdigest())
    with changing(shown.entry) as transaction:
        if transaction.settings.criterion != "topic":
            raise UserError("variance_takes_no_edits")
        if transaction.previous and transaction.previous.n_erasures != shown.entry.build.n_erasures:
            raise UserError("tree_has_changed")  # the names that were shown may have been erased
        if all(other.id != edit.id for other in transaction.edits):
            transaction.edits = (*transaction.edits, edit)
    return edit
