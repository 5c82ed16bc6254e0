"""Finds the one to three terms that are truest of a group of a node's articles.

A name is read as a search for any of its terms. It is true as far as that search finds the group
and nothing else, which Cohen's kappa measures: it is like F1, but gives nothing for a term that
the whole node shares. Of names that are about as true, the one with the most *appeal* is chosen:
its terms are natural words, central to the group's meaning, and often in its headlines.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.embedding import Dense, unit_rows
from clustering.kernels import kernel, vector_kernel
from clustering.tree import MAX_NAME_LENGTH

NO_TERM = NO_GROUP = -1

Integers = NDArray[np.int64]
Indices = NDArray[np.int32]
Floats = NDArray[np.float64]
Bits = NDArray[np.uint64]  # a set of articles, 64 to an element

# A name is made of a group's best few terms, and each of the very best is tried as its first.
_N_CANDIDATES, _N_FIRST_TERMS = 30, 5
# A name's score is its kappa times its terms' mean appeal to this power, so truth counts most.
_APPEAL_POWER = 0.35
# Each further term must raise kappa and the score by this much, or the shorter name is better.
_COST_OF_A_TERM = 0.035

# A further term has at least this share of the first one's appeal. The weakest word of a name
# decides how it reads, as 持ち馬 does in 優駿・持ち馬.
_MIN_RELATIVE_APPEAL = 0.5

# Two terms read as one subject if the articles that use them lie the same way, to this cosine,
# and if their word vectors do too. Where a vector is missing, the articles must show more.
_MIN_CONTEXT_COSINE, _MIN_CONTEXT_COSINE_ALONE = 0.4, 0.8
# A term has full appeal from this cosine with the meaning of its group's words, as 美容 has among
# cosmetics. One that is unrelated to them, as 効果 is, keeps this share.
_CENTRAL_COSINE, _OFF_CENTRE_APPEAL = 0.6, 0.5
# A term has full appeal if this share of the members that use it have it in the headline. One that
# is only ever used in passing keeps this share.
_PROMINENT_SHARE, _PASSING_APPEAL = 0.5, 0.05


class Names(NamedTuple):
    """The names of some groups. A group that no term sets apart has no terms and scores 0."""

    terms: Integers  # (n_groups, MAX_NAME_LENGTH), filled up with `NO_TERM`
    scores: Floats  # (n_groups,), up to 1


class NameFinder:
    """Names any grouping of one node's articles.

    Args:
        strengths: The articles by terms.
        in_headlines: The cells of that table whose term is in the headline, if that is known.
        points: The articles as rows of length 1, which tell whether two terms are related.
        name_weights: How well each term would serve in a name, from 0 (never) to 1.
        term_vectors: Each term's meaning, or zeros if it is unknown. It may have no columns.
        max_terms: Only so many terms are considered: those that are most often in headlines.
        min_meaning_cosine: How near the word vectors of the terms of one name must lie.
    """

    def __init__(
        self,
        strengths: csr_array,
        in_headlines: csr_array | None,
        points: Dense,
        name_weights: Dense,
        term_vectors: Dense,
        *,
        max_terms: int,
        min_meaning_cosine: float,
    ) -> None:
        frequency = weighting.article_frequency(strengths)
        promise = frequency * _PASSING_APPEAL
        if in_headlines is not None:
            promise += weighting.article_frequency(in_headlines)
        promise *= name_weights
        n_kept = min(max_terms, np.count_nonzero(promise))
        self._terms = terms = np.sort(np.argsort(-promise, stable=True)[:n_kept])
        self.strengths = table = strengths[:, terms]
        self.in_headlines = table if in_headlines is None else in_headlines[:, terms]
        self.frequency, self.weights = frequency[terms], name_weights[terms]
        self._min_meaning_cosine = min_meaning_cosine
        self._articles = _articles_by_term(table.indptr, table.indices, len(terms))
        marks = self.in_headlines
        self._headlined = _articles_by_term(marks.indptr, marks.indices, len(terms))
        self._contexts = unit_rows(table.T @ points)
        self._meanings = unit_rows(term_vectors[terms])
        idf = weighting.idf(self.frequency, len(points))
        self._weighted_meanings = term_vectors[terms] * idf[:, None]

    def name(
        self, labels: Integers, *, are_distinct: bool = True, are_related: bool = True
    ) -> Names:
        """Find a name for each group.

        If they `are_distinct`, no two share a term, and larger groups choose first. Unless a name's
        terms must be related, a group of two subjects is named after both.
        """
        sizes = np.bincount(labels + 1)[1:]
        n_with = sum_by_group(self.strengths, labels, len(sizes))[0]
        n_headlined = sum_by_group(self.in_headlines, labels, len(sizes))[0]
        # A group means what the words mean that it has more of than its share.
        surplus = n_with - np.outer(sizes / len(labels), self.frequency).astype(np.float32)
        centres = unit_rows(np.maximum(surplus, 0) @ self._weighted_meanings)
        terms, scores = np.full((len(sizes), MAX_NAME_LENGTH), NO_TERM), np.zeros(len(sizes))
        members, weights = _articles_by_group(labels, len(sizes)), self.weights.copy()
        for group in np.argsort(-sizes, stable=True)[: np.count_nonzero(sizes)].tolist():
            candidates, appeals = _shortlist(
                n_with[group],
                n_headlined[group],
                self.frequency,
                sizes[group],
                len(labels),
                weights,
                self._meanings,
                centres[group],
            )
            name = terms[group]
            scores[group] = _choose_name(
                candidates,
                appeals,
                self._articles,
                self._contexts,
                self._meanings,
                are_related,
                self._min_meaning_cosine,
                members[group],
                sizes[group],
                len(labels),
                name,
            )
            if are_distinct:
                weights[name[name >= 0]] = 0
        return Names(np.append(self._terms, NO_TERM)[terms], scores)

    def hits(self, names: Integers, *, in_headline: bool = False) -> NDArray[np.bool_]:
        """Tell whether each article has a term of each name, as articles by names."""
        articles = self._headlined if in_headline else self._articles
        sets = np.zeros((*names.shape, articles.shape[1]), np.uint64)
        sets[names >= 0] = articles[self._terms.searchsorted(names[names >= 0])]
        found = np.bitwise_or.reduce(sets, axis=1).astype("<u8").view(np.uint8)
        n_articles = self.strengths.shape[0]
        return np.unpackbits(found, axis=1, count=n_articles, bitorder="little").T.view(np.bool_)


def name_cells(names: Integers) -> tuple[Integers, Integers]:
    """List the terms of all names, and the group that each belongs to."""
    return names[names >= 0], np.nonzero(names >= 0)[0]


def sum_by_group(table: csr_array, labels: Integers, n_groups: int) -> tuple[Dense, Dense]:
    """Return each group's number of rows with each term, and its total of each term's values."""
    n_with, totals = np.zeros((2, n_groups, table.shape[1]), np.float32)
    _add_by_group(table.indptr, table.indices, table.data, labels, n_with, totals)
    return n_with, totals


@kernel
def _add_by_group(
    row_offsets: Indices,
    terms: Indices,
    values: Dense,
    labels: Integers,
    n_with: Dense,
    totals: Dense,
) -> None:
    for row in range(len(labels)):
        if labels[row] != NO_GROUP:
            for cell in range(row_offsets[row], row_offsets[row + 1]):
                n_with[labels[row], terms[cell]] += 1
                totals[labels[row], terms[cell]] += values[cell]


@kernel
def _articles_by_term(row_offsets: Indices, terms: Indices, n_terms: int) -> Bits:
    n_rows = len(row_offsets) - 1
    articles = np.zeros((n_terms, n_rows // 64 + 1), np.uint64)
    for row in range(n_rows):
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            articles[terms[cell], row // 64] |= np.uint64(1) << np.uint64(row % 64)
    return articles


@kernel
def _shortlist(
    n_with: Dense,
    n_headlined: Dense,
    frequency: Integers,
    size: int,
    n_articles: int,
    weights: Dense,
    meanings: Dense,
    centre: Dense,
) -> tuple[Integers, Floats]:
    """List the terms that would best name a group by themselves, best first, with their appeal."""
    candidates, scores = np.zeros(_N_CANDIDATES, np.int64), np.zeros(_N_CANDIDATES)
    appeals, n_listed = np.zeros(_N_CANDIDATES), 0
    for term in range(len(n_with)):
        if n_with[term] == 0:
            continue
        kappa = _kappa(float(n_with[term]), frequency[term], size, n_articles)
        prominence = min(n_headlined[term] / (n_with[term] + 1) / _PROMINENT_SHARE, 1.0)
        appeal = weights[term] * (_PASSING_APPEAL + (1 - _PASSING_APPEAL) * prominence)
        if kappa * appeal <= scores[-1]:  # as with most terms, which then need no cosine
            continue
        cosine = _dot(meanings[term], centre)
        # A term without a vector, such as a long compound, gets the benefit of half the doubt.
        centrality = min(max(cosine / _CENTRAL_COSINE, 0.0), 1.0) if cosine != 0 else 0.5
        appeal *= _OFF_CENTRE_APPEAL + (1 - _OFF_CENTRE_APPEAL) * centrality
        if kappa * appeal <= scores[-1]:
            continue
        place = min(n_listed, _N_CANDIDATES - 1)
        while place > 0 and scores[place - 1] < kappa * appeal:
            candidates[place], scores[place] = candidates[place - 1], scores[place - 1]
            appeals[place] = appeals[place - 1]
            place -= 1
        candidates[place], scores[place], appeals[place] = term, kappa * appeal, appeal
        n_listed = min(n_listed + 1, _N_CANDIDATES)
    return candidates[:n_listed], appeals[:n_listed]


@kernel
def _choose_name(
    candidates: Integers,
    appeals: Floats,
    articles: Bits,
    contexts: Dense,
    meanings: Dense,
    are_related: bool,
    min_meaning_cosine: float,
    members: Bits,
    size: int,
    n_articles: int,
    best_name: Integers,
) -> float:
    """Fill in `best_name`, and return its score.

    From each of the first few candidates, a name grows by the related term that helps it most.
    """
    name, best_score = np.zeros(MAX_NAME_LENGTH, np.int64), 0.0
    kappas = np.zeros(len(candidates))
    for place, term in enumerate(candidates):
        n_found, n_right = _count_union(articles[term], articles[term], members)
        kappas[place] = _kappa(float(n_right), n_found, size, n_articles)
    for first in range(min(_N_FIRST_TERMS, len(candidates))):
        found = np.zeros(len(members), np.uint64)
        total_appeal = score = least_kappa = 0.0
        for length in range(MAX_NAME_LENGTH):
            chosen, chosen_kappa = NO_TERM, 0.0
            for place in range(first, first + 1) if length == 0 else range(len(candidates)):
                if appeals[place] < _MIN_RELATIVE_APPEAL * appeals[first]:
                    continue
                term = candidates[place]
                n_found, n_right = _count_union(found, articles[term], members)
                kappa = _kappa(float(n_right), n_found, size, n_articles)
                appeal = (total_appeal + appeals[place]) / (length + 1)
                new_score = kappa * appeal**_APPEAL_POWER - _COST_OF_A_TERM * length
                # The earlier terms must earn their place beside this one, too.
                is_needed = length == 0 or kappa > kappas[place] + _COST_OF_A_TERM
                is_better = new_score > score and kappa > least_kappa and is_needed
                others = name[: length if are_related else 0]
                if is_better and _is_related(contexts, meanings, min_meaning_cosine, term, others):
                    chosen, chosen_kappa, score = place, kappa, new_score
            if chosen == NO_TERM:
                break
            name[length], least_kappa = candidates[chosen], chosen_kappa + _COST_OF_A_TERM
            total_appeal += appeals[chosen]
            for i in range(len(found)):
                found[i] |= articles[name[length], i]
            if score > best_score:
                best_score = score
                for i in range(MAX_NAME_LENGTH):
                    best_name[i] = name[i] if i <= length else NO_TERM
    return best_score


@kernel
def _is_related(
    contexts: Dense, meanings: Dense, min_meaning_cosine: float, term: int, others: Integers
) -> bool:
    for other in others:
        context_cosine = _dot(contexts[term], contexts[other])
        meaning_cosine = _dot(meanings[term], meanings[other])
        if meaning_cosine == 0:  # one of the two has no vector
            if context_cosine < _MIN_CONTEXT_COSINE_ALONE:
                return False
        elif context_cosine < _MIN_CONTEXT_COSINE or meaning_cosine < min_meaning_cosine:
            return False
    return True


@vector_kernel
def _dot(first: Dense, second: Dense) -> float:
    total = np.float32(0)
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return float(total)


@kernel
def _kappa(n_right: float, n_found: int, size: int, n_articles: int) -> float:
    """Measure how a search's hits agree with a group: 1 if they are equal, and 0 by chance."""
    by_chance = n_found * size / n_articles
    return 2 * (n_right - by_chance) / max(n_found + size - 2 * by_chance, 1e-9)


@kernel
def _articles_by_group(labels: Integers, n_groups: int) -> Bits:
    members = np.zeros((n_groups, len(labels) // 64 + 1), np.uint64)
    for row in range(len(labels)):
        if labels[row] != NO_GROUP:
            members[labels[row], row // 64] |= np.uint64(1) << np.uint64(row % 64)
    return members


@kernel
def _count_union(some: Bits, more: Bits, members: Bits) -> tuple[int, int]:
    """Count the articles in either of two sets, and how many of those are members."""
    n_found = n_right = 0
    for i in range(len(members)):
        n_found += _count_ones(some[i] | more[i])
        n_right += _count_ones((some[i] | more[i]) & members[i])
    return n_found, n_right


@kernel
def _count_ones(bits: np.uint64) -> int:
    count = 0
    while bits:  # each turn clears the lowest bit that is set
        bits &= bits - np.uint64(1)
        count += 1
    return count
