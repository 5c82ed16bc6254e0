"""Applies a node's new rules to all of its articles, and so makes its branches."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.embedding import Dense
from clustering.kernels import kernel
from clustering.names import Floats, Indices, Integers, name_cells
from clustering.rules import Weights
from clustering.scoring import choose_branches
from clustering.tree import Rule

# Whatever they score, articles without a word of the name never make up more of a branch than this.
MAX_NAMELESS_SHARE = 0.4

_NO_RULE = Rule(np.empty(0, np.int64), *np.empty((3, 0)))


class Branch(NamedTuple):
    """A node of a tree that is still growing. `Tree` explains its rule, name and minimum score."""

    rows: Integers
    rule: Rule = _NO_RULE
    name_length: int = 0
    min_score: float = 0
    used_names: tuple[int, ...] = ()  # terms that would say nothing new in its branches' names


class Proposal(NamedTuple):
    """A node's articles, with the rules and names of the branches that it might have."""

    rows: Integers
    strengths: csr_array  # those rows by `terms`, a byte a cell
    terms: Integers
    weights: Weights
    names: Integers  # as in `Names`, by place in `terms`

    def scores(self) -> Weights:
        """Score every article for every branch. SciPy's product would copy the table to floats."""
        table, weights = self.strengths, np.ascontiguousarray(self.weights)
        scores = np.zeros((len(self.rows), weights.shape[1]), np.float32)
        _add_scores(table.indptr, table.indices, table.data, weights, scores)
        return scores


def make_branches(proposal: Proposal, min_size: int, nameless_shares: Floats) -> list[Branch]:
    """Make the branches that win enough articles, largest first, and Other for what is left.

    `nameless_shares` says how much of each branch may lack every word of its name.
    """
    ranked, chosen, min_scores = _route(proposal, min_size, nameless_shares)
    return _describe(proposal, ranked, chosen, min_scores) if len(ranked) else []


def make_fixed_branches(proposal: Proposal, n_branches: int) -> list[Branch]:
    """Make at most so many branches. A rest among them takes only articles that score nothing."""
    scores = proposal.scores()
    *sizes, n_unscored = np.bincount(choose_branches(scores), minlength=scores.shape[1] + 1)
    ranked = np.argsort(np.negative(sizes), stable=True)[: np.count_nonzero(sizes)]
    if len(ranked) == 0:
        return []
    if len(ranked) == n_branches and n_unscored > sizes[ranked[-1]]:
        ranked = ranked[:-1]  # the rest needs the place more
    chosen = choose_branches(scores[:, ranked], has_rest=len(ranked) != n_branches)
    return _describe(proposal, ranked, chosen, np.zeros(len(ranked)))


def with_used_names(branches: list[Branch], parent: Branch) -> list[Branch]:
    """Tell each branch which terms must not name the branches below it.

    Those are the one-word names on its path, so 台風・地震 may still be split into 台風 and 地震.
    Other also avoids its siblings' names, or a reader would meet one name in two places.
    """
    names = [tuple(branch.rule.terms[: branch.name_length].tolist()) for branch in branches]
    used = [name if len(name) == 1 else () if name else sum(names, ()) for name in names]
    return [
        branch._replace(used_names=parent.used_names + terms)
        for branch, terms in zip(branches, used, strict=True)
    ]


def _route(
    proposal: Proposal, min_size: int, nameless_shares: Floats
) -> tuple[Integers, Integers, Floats]:
    """Return the proposed branches that stay, each article's place among them, and their minima."""
    scores = proposal.scores()
    has_name = np.zeros(scores.shape, np.bool_)
    name_terms, owners = name_cells(proposal.names)
    found = proposal.strengths[:, name_terms].tocoo()
    has_name[found.row, owners[found.col]] = True
    ranked, is_sorted = np.arange(scores.shape[1]), False
    while True:
        chosen, min_scores = _admit(scores, has_name, nameless_shares[ranked])
        sizes = np.bincount(chosen, minlength=len(ranked) + 1)[:-1]
        kept = np.argsort(-sizes, stable=True)[: np.count_nonzero(sizes >= min_size)]
        if len(kept) == 0:
            return kept, chosen, min_scores
        if is_sorted and len(kept) == len(ranked):
            return ranked, chosen, min_scores
        # The order decides ties, so the articles are routed again even if every branch stays.
        ranked, scores, has_name, is_sorted = ranked[kept], scores[:, kept], has_name[:, kept], True


def _admit(
    scores: Weights, has_name: NDArray[np.bool_], nameless_shares: Floats
) -> tuple[Integers, Floats]:
    """Return each article's branch, and the score that each asks of articles without its name.

    A branch with too many such articles raises its minimum. Those that it turns away may crowd
    another branch in turn, but minima only rise, so this comes to an end.
    """
    shares = np.minimum(nameless_shares, MAX_NAMELESS_SHARE)
    chosen, min_scores = choose_branches(scores), np.ones(len(shares))
    while True:
        turned_away = []
        for branch, share in enumerate(shares):
            rows = np.flatnonzero(chosen == branch)
            nameless = rows[~has_name[rows, branch]]
            n_allowed = int((len(rows) - len(nameless)) * share / (1 - share))
            if n_allowed < len(nameless):
                nameless_scores = scores[nameless, branch]
                min_scores[branch] = np.sort(nameless_scores)[-1 - n_allowed] + 1
                turned_away.append(nameless[nameless_scores < min_scores[branch]])
        if not turned_away:
            # A branch with no room for such articles must not take those of a later batch either.
            return chosen, np.maximum(min_scores, (shares == 0) * (scores.max(axis=0) + 1))
        rows = np.concatenate(turned_away)
        is_admitted = has_name[rows] | (scores[rows] >= min_scores)
        chosen[rows] = choose_branches(scores[rows], is_admitted=is_admitted)


def _describe(
    proposal: Proposal, ranked: Integers, chosen: Integers, min_scores: Floats
) -> list[Branch]:
    """Make the branches that have articles. A rule lists its name, and then its best keywords."""
    rows = proposal.rows
    table = proposal.strengths
    n_with, total = np.zeros((2, len(ranked) + 1, table.shape[1]), np.float32)
    _add_by_branch(table.indptr, table.indices, table.data, chosen, n_with, total)
    mean_overall = total.sum(axis=0) / len(rows)
    branches = []
    for place in np.flatnonzero(np.bincount(chosen)):
        members = rows[chosen == place]
        if place == len(ranked):
            branches.append(Branch(members))
            continue
        weight, name = proposal.weights[:, ranked[place]], proposal.names[ranked[place]]
        name, rule = name[name >= 0], np.flatnonzero(weight)
        coverage = n_with[place, rule] / len(members)
        score = weighting.keyword_score(total[place, rule] / len(members), mean_overall[rule])
        place_in_name = (rule[:, None] == name) @ np.arange(-len(name), 0)
        best = np.lexsort((-weight[rule], -score, place_in_name))
        columns = np.array([weight[rule], coverage, score], float)[:, best]
        described = Rule(proposal.terms[rule[best]], *columns)
        branches.append(Branch(members, described, len(name), min_scores[place]))
    return branches


@kernel
def _add_scores(
    row_offsets: Indices, terms: Indices, values: NDArray[np.uint8], weights: Weights, scores: Dense
) -> None:
    for row in range(len(scores)):
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            value, of_term = np.float32(values[cell]), weights[terms[cell]]
            for branch in range(len(of_term)):
                scores[row, branch] += value * of_term[branch]


@kernel
def _add_by_branch(
    row_offsets: Indices,
    terms: Indices,
    values: NDArray[np.uint8],
    chosen: Integers,
    n_with: Dense,
    totals: Dense,
) -> None:
    """Fill in each branch's number of rows with each term, and its total of each term's values."""
    for row in range(len(chosen)):
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            n_with[chosen[row], terms[cell]] += 1
            totals[chosen[row], terms[cell]] += values[cell]
