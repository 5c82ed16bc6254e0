"""Why an article is in its leaf: the stored rules, applied to the article's own counts."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from clustering import Tree, weighting
from clustering.scoring import score_branches
from nanameyomi.analysis.snapshot import Snapshot


@dataclass(frozen=True)
class TermEvidence:
    """A term of a `topic` rule that the article has."""

    term: int
    count: int
    weight: int
    strength: int

    @property
    def points(self) -> int:
        return self.weight * self.strength


@dataclass(frozen=True)
class TopicStep:
    branch: int
    evidence: list[TermEvidence]  # most points first; they add up to the score
    runner_up: int | None  # the sibling with the best score, if any has one
    runner_up_score: int

    @property
    def score(self) -> int:
        return sum(item.points for item in self.evidence)


@dataclass(frozen=True)
class VarianceStep:
    branch: int
    count: int  # of the branch's term; 0 for the rest
    n_failed: int  # tests further up the spine, all of which the article failed
    near_misses: list[tuple[int, int]]  # branch and count, where it has the term but too seldom


def explain(snapshot: Snapshot, row: int) -> list[TopicStep | VarianceStep]:
    """One step for each branch from the main keyword down to the article's leaf."""
    return explain_route(snapshot, snapshot.terms.counts[[row]], snapshot.tree.leaf_of(row))


def explain_route(
    snapshot: Snapshot, counts: csr_array, leaf: int
) -> list[TopicStep | VarianceStep]:
    """The same for one row of counts, which the rules send to this leaf."""
    step = _topic_step if snapshot.criterion == "topic" else _variance_step
    return [step(snapshot.tree, *pair, counts) for pair in pairwise(snapshot.tree.path(leaf))]


def _topic_step(tree: Tree, parent: int, branch: int, counts: csr_array) -> TopicStep:
    rule = tree.rule(branch)
    own = counts.toarray()[0, rule.terms]
    evidence = [
        TermEvidence(int(term), int(count), int(weight), int(weighting.strength(count)))
        for term, count, weight in zip(rule.terms, own, rule.values, strict=True)
        if count
    ]
    evidence.sort(key=lambda item: -item.points)
    scores = dict(zip(tree.branches(parent), score_branches(tree, parent, counts)[0], strict=False))
    rivals = {other: int(score) for other, score in scores.items() if other != branch and score}
    runner_up = max(rivals, key=rivals.__getitem__, default=None)
    return TopicStep(branch, evidence, runner_up, max(rivals.values(), default=0))


def _variance_step(tree: Tree, parent: int, branch: int, counts: csr_array) -> VarianceStep:
    first = tree.branches(parent).start
    dense = counts.toarray()[0]
    failed = dense[tree.rule_terms[tree.rule_offsets[first] : tree.rule_offsets[branch]]]
    near_misses = [(first + int(place), int(failed[place])) for place in np.flatnonzero(failed)]
    return VarianceStep(branch, int(dense[tree.rule(branch).terms].sum()), len(failed), near_misses)
