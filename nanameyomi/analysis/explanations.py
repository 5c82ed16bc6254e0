"""Explains why an article is in its leaf, by applying the stored rules to its counts."""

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
class Refusal:
    """A branch that did not admit an article, which has no word of its name and too few points."""

    branch: int
    score: int
    min_score: int


@dataclass(frozen=True)
class TopicStep:
    """Says why an article took one branch of a `topic` node and not another."""

    branch: int
    evidence: list[TermEvidence]  # most points first; they add up to the score
    runner_up: int | None  # the best sibling that would admit it, if it scores in any
    runner_up_score: int
    has_name: bool  # whether it has a word of the name that the branch was fitted with
    refusals: list[Refusal]  # the siblings in which it scores more, highest first

    @property
    def score(self) -> int:
        return sum(item.points for item in self.evidence)


@dataclass(frozen=True)
class VarianceStep:
    """Says why an article took one branch of a `variance` node's spine."""

    branch: int
    count: int  # of the branch's term; 0 for the rest
    n_failed: int  # tests further up the spine, all of which the article failed
    near_misses: list[tuple[int, int]]  # branch and count, where it has the term but too seldom


def explain(snapshot: Snapshot, row: int) -> list[TopicStep | VarianceStep]:
    """Give one step for each branch from the main keyword down to the article's leaf."""
    return explain_route(snapshot, snapshot.terms.counts[[row]], snapshot.tree.leaf_of(row))


def explain_route(
    snapshot: Snapshot, counts: csr_array, leaf: int
) -> list[TopicStep | VarianceStep]:
    """Give the steps of one row of counts, which the rules send to this leaf."""
    step = _topic_step if snapshot.criterion == "topic" else _variance_step
    return [step(snapshot.tree, *pair, counts) for pair in pairwise(snapshot.tree.path(leaf))]


def _topic_step(tree: Tree, parent: int, branch: int, counts: csr_array) -> TopicStep:
    rule = tree.rule(branch)
    rule_counts = counts.toarray()[0, rule.terms]
    evidence = [
        TermEvidence(int(term), int(count), int(weight), int(weighting.strength(count)))
        for term, count, weight in zip(rule.terms, rule_counts, rule.values, strict=True)
        if count
    ]
    evidence.sort(key=lambda item: -item.points)
    (scores,), (is_admitted,) = score_branches(tree, parent, counts)
    siblings = zip(tree.branches(parent), map(int, scores), is_admitted, strict=False)
    scored = sorted(siblings, key=lambda sibling: -sibling[1])
    rivals = [(other, score) for other, score, admits in scored if admits and other != branch]
    runner_up, runner_up_score = rivals[0] if rivals and rivals[0][1] else (None, 0)
    refusals = [
        Refusal(other, score, int(tree.min_scores[other]))
        for other, score, admits in scored
        if not admits and score > sum(item.points for item in evidence)
    ]
    has_name = bool(rule_counts[: tree.name_lengths[branch]].any())
    return TopicStep(branch, evidence, runner_up, runner_up_score, has_name, refusals)


def _variance_step(tree: Tree, parent: int, branch: int, counts: csr_array) -> VarianceStep:
    first = tree.branches(parent).start
    dense = counts.toarray()[0]
    failed = dense[tree.rule_terms[tree.rule_offsets[first] : tree.rule_offsets[branch]]]
    near_misses = [(first + int(place), int(failed[place])) for place in np.flatnonzero(failed)]
    return VarianceStep(branch, int(dense[tree.rule(branch).terms].sum()), len(failed), near_misses)
