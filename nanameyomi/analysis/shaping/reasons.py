"""Says why an article is where it is: by the rules, and by the editor's changes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from nanameyomi.analysis.explanations import TopicStep, VarianceStep, explain_route
from nanameyomi.analysis.shaping.snapshot import ShapedSnapshot, unshaped
from nanameyomi.analysis.shaping.transfers import ArticleTransfer, KeywordTransfer, Placement
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.storage.edit_records import Edit

# The article has a new branch's keyword; it was moved, or is a rewrite of one that was, or is very
# like one; or its branch was merged with others, or rose when the branch above it was split.
Cause = Literal["keyword", "moved", "rewrite", "alike", "merged", "split"]


@dataclass(frozen=True)
class EditEffect:
    edit: Edit
    cause: Cause
    node: int  # on the article's path: the branch that the edit made, moved it to, or rearranged
    counts: dict[int, int]  # the article's occurrences of each keyword of the edit that it has

    @property
    def overrules(self) -> bool:
        """Whether it took the article out of the leaf that the rules chose."""
        return self.cause not in ("merged", "split")


@dataclass(frozen=True)
class RuleStep:
    step: TopicStep | VarianceStep  # its branches are those of `Reasons.rules`
    node: int | None  # that branch in the tree that is shown, unless an edit has dissolved it


@dataclass(frozen=True)
class Reasons:
    """Holds all that decides an article's place, from the top down."""

    rules: Snapshot  # under the tree without the editor's changes
    leaf_by_rules: int
    listed: list[RuleStep | EditEffect]

    @property
    def first_with_words(self) -> RuleStep | EditEffect | None:
        """The reason whose words count as main keywords. A merge, for one, rests on no words."""
        worded = (reason for reason in self.listed if isinstance(reason, RuleStep) or reason.counts)
        return next(worded, None)


def find_reasons(snapshot: Snapshot, counts: csr_array, row: int | None = None) -> Reasons:
    """Explain the place of one row of counts. `row` is given if they are a stored article's."""
    rules = unshaped(snapshot)
    leaf = int(rules.route(counts)[0]) if row is None else rules.tree.leaf_of(row)
    steps = explain_route(rules, counts, leaf)
    if not isinstance(snapshot, ShapedSnapshot):
        return Reasons(rules, leaf, [RuleStep(step, step.branch) for step in steps])
    path, effects = _effects(snapshot, counts, row, leaf)
    ruled = [RuleStep(step, snapshot.node_of(step.branch)) for step in steps]
    if any(effect.overrules for effect in effects):
        ruled = [step for step in ruled if step.node in path]
    listed: list[RuleStep | EditEffect] = []
    for step in ruled:
        while effects and step.node in path and effects[0].node <= (step.node or 0):
            listed.append(effects.pop(0))
        listed.append(step)
    return Reasons(rules, leaf, listed + effects)


def _effects(
    snapshot: ShapedSnapshot, counts: csr_array, row: int | None, leaf: int
) -> tuple[list[int], list[EditEffect]]:
    """Replay the edits for one article, and give its path with the edits that had a part in it."""
    replay, leaves = snapshot.replay, np.array([leaf])
    if row is None:
        placement = Placement(counts, np.array([0]), leaves, are_stored=False)
    else:
        placement = Placement(snapshot.terms.counts, np.array([row]), leaves, are_stored=True)
    applied = [transfer for transfer in replay.transfers if len(transfer.apply(placement))]
    path = replay.layout.path(int(placement.leaves[0]))
    nodes = dict(zip(path, snapshot.tree.path(snapshot.branch_ids.index(path[-1])), strict=True))

    effects = []
    for branch, node in nodes.items():
        for edit in replay.rearranged.get(branch, ()):
            is_merge = edit.kind == "merge_branches"
            is_a_part = is_merge and not replay.layout.is_merged(branch)
            at = snapshot.tree.parent(node) if is_a_part else node
            if not is_merge or replay.layout.is_merged(snapshot.branch_ids[at]):
                effects.append(EditEffect(edit, "merged" if is_merge else "split", at, {}))
    # Only the last edit that carried it still decides where it is.
    match [step for step in applied if isinstance(step, KeywordTransfer | ArticleTransfer)][-1:]:
        case [KeywordTransfer(edit, _, required, target)]:
            made = next((node for node in nodes.values() if snapshot.made_by(node) == edit), None)
            found = counts.toarray()[0]
            has = {term: int(found[term]) for terms in required for term in terms if found[term]}
            node = made or nodes.get(target, nodes[path[-1]])
            effects.append(EditEffect(edit, "keyword", node, has))
        case [ArticleTransfer() as move]:
            is_rewrite = row is not None and row in move.rewrites
            versions = snapshot.contents.corrections.of(move.edit.row or 0)
            cause: Cause = "moved" if row in versions else "rewrite" if is_rewrite else "alike"
            effects.append(EditEffect(move.edit, cause, nodes[path[-1]], {}))
    return [*nodes.values()], sorted(effects, key=lambda effect: effect.node)
