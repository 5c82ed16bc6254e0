"""Finds the one to three terms that are truest of a group of a node's articles.

A name is read in two ways: as a search for any of its terms, and beside the group's headlines,
which *show* a term if they spell it or imply it, as 新幹線 implies 鉄道. It is true as far as each
reading finds the group and nothing else, which Cohen's kappa measures: it is like F1, but gives
nothing for a term that the whole node shares. Of names that are about as true, the one with the
most *appeal* is chosen: its terms are natural words, central to the group's meaning, and seldom
used only in passing.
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

# The two readings of a name, as places in the arrays that have both.
SEARCHED, SHOWN = 0, 1

# A name is made of a group's best few terms, and each of the very best is tried as its first.
_N_CANDIDATES, _N_FIRST_TERMS = 24, 4
# A name that no headline shows is taken to have this kappa there, so that a search still ranks it.
_LEAST_SHOWN_KAPPA = 0.05
# A name's score is its truth times its terms' mean appeal to this power, so truth counts most.
_APPEAL_POWER = 0.35
# Each further term must raise the truth and the score by this much, or the shorter name is better.
# In a small group any word of one stray article would do that, so the second figure is divided by
# the group's size and added.
_COST_OF_A_TERM, _COST_IN_SMALL_GROUP = 0.02, 0.5
# A further term has at least this share of the first one's appeal. The weakest word of a name
# decides how it reads, as 持ち馬 does in 優駿・持ち馬.
_MIN_RELATIVE_APPEAL = 0.5

# Two terms read as one subject if the articles that use them lie the same way, to this cosine,
# and if their word vectors do too. Where a vector is missing, the articles must show more.
_MIN_CONTEXT_COSINE, _MIN_CONTEXT_COSINE_ALONE = 0.4, 0.8
# A term has full appeal from this cosine with the meaning of its group's words, as 美容 has among
# cosmetics. One that is unrelated to them, as 効果 is, keeps this share.
_CENTRAL_COSINE, _OFF_CENTRE_APPEAL = 0.6, 0.5
# A term has full appeal if this share of the members that use it show it in the headline. One that
# is only ever used in passing keeps this share.
_PROMINENT_SHARE, _PASSING_APPEAL = 0.5, 0.2
# When the terms to consider are chosen, a use in passing counts for this much of a headline.
_PASSING_PROMISE = 0.05


class Names(NamedTuple):
    """The names of some groups. A group that no term sets apart has no terms and scores 0."""

    terms: Integers  # (n_groups, MAX_NAME_LENGTH), the broadest first, filled up with `NO_TERM`
    scores: Floats  # (n_groups,), up to 1


class _Terms(NamedTuple):
    """What the kernels know of the terms that a node's names may use."""

    articles: Bits  # (n_terms, 2 readings, n_elements)
    n_articles_with: Integers  # (n_terms, 2 readings)
    n_articles: int
    contexts: Dense  # the direction of each term's articles
    meanings: Dense  # its word vector, of length 1 or 0
    meaning_weights: Dense  # how much it adds to the meaning of a group
    min_meaning_cosine: float


class NameFinder:
    """Names any grouping of one node's articles.

    Args:
        strengths: The articles by terms.
        shown: Articles by the same terms, marked where the headline shows the term.
        points: The articles as rows of length 1, which tell whether two terms are related.
        name_weights: How well each term would serve in a name, from 0 (never) to 1.
        term_vectors: Each term's meaning, or zeros if it is unknown. It may have no columns.
        max_terms: Only so many terms are considered: those that headlines show most often.
        min_meaning_cosine: How near the word vectors of the terms of one name must lie.
    """

    def __init__(
        self,
        strengths: csr_array,
        shown: csr_array,
        points: Dense,
        name_weights: Dense,
        term_vectors: Dense,
        *,
        max_terms: int,
        min_meaning_cosine: float,
    ) -> None:
        n_with = np.stack([*map(weighting.article_frequency, (strengths, shown))], axis=1)
        promise = (n_with @ [_PASSING_PROMISE, 1]) * name_weights
        n_kept = min(max_terms, np.count_nonzero(promise))
        self._columns = columns = np.sort(np.argsort(-promise, stable=True)[:n_kept])
        self.strengths, self.shown = strengths[:, columns], shown[:, columns]
        self.frequency, self.weights = n_with[columns, SEARCHED], name_weights[columns]
        articles = np.zeros((len(columns), 2, len(points) // 64 + 1), np.uint64)
        for reading, table in enumerate((self.strengths, self.shown)):
            _mark_articles(table.indptr, table.indices, reading, articles)
        vectors = term_vectors[columns]
        self._terms = _Terms(
            articles,
            n_with[columns],
            len(points),
            unit_rows(self.strengths.T @ points),
            unit_rows(vectors),
            np.linalg.norm(vectors, axis=1) * weighting.idf(self.frequency, len(points)),
            min_meaning_cosine,
        )

    def name(
        self, labels: Integers, *, are_distinct: bool = True, are_related: bool = True
    ) -> Names:
        """Find a name for each group.

        If they `are_distinct`, no two share a term, and larger groups choose first. Unless a name's
        terms must be related, a group of two subjects is named after both.
        """
        sizes = np.bincount(labels + 1)[1:]
        terms, scores = np.full((len(sizes), MAX_NAME_LENGTH), NO_TERM), np.zeros(len(sizes))
        order, weights = np.argsort(-sizes, stable=True), self.weights.copy()
        _name_groups(self._terms, labels, order, weights, are_distinct, are_related, terms, scores)
        return Names(np.append(self._columns, NO_TERM)[terms], scores)

    def hits(self, names: Integers) -> NDArray[np.bool_]:
        """Tell which articles each name finds, as readings by articles by names."""
        articles = self._terms.articles
        sets = np.zeros((*names.shape, *articles.shape[1:]), np.uint64)
        sets[names >= 0] = articles[self._columns.searchsorted(names[names >= 0])]
        found = np.bitwise_or.reduce(sets, axis=1).astype("<u8").view(np.uint8)
        marks = np.unpackbits(found, axis=2, count=self._terms.n_articles, bitorder="little")
        return marks.transpose(1, 2, 0).view(np.bool_)


def name_cells(names: Integers) -> tuple[Integers, Integers]:
    """List the terms of all names, and the group that each belongs to."""
    return names[names >= 0], np.nonzero(names >= 0)[0]


@kernel
def _mark_articles(row_offsets: Indices, terms: Indices, reading: int, articles: Bits) -> None:
    for row in range(len(row_offsets) - 1):
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            articles[terms[cell], reading, row // 64] |= np.uint64(1) << np.uint64(row % 64)


@kernel
def _name_groups(
    terms: _Terms,
    labels: Integers,
    order: Integers,
    weights: Dense,
    are_distinct: bool,
    are_related: bool,
    names: Integers,
    scores: Floats,
) -> None:
    """Fill in `names` and `scores`, taking the groups in the given order."""
    members = np.zeros((len(names), terms.articles.shape[2]), np.uint64)
    sizes = np.zeros(len(names), np.int64)
    for row in range(len(labels)):
        if labels[row] != NO_GROUP:
            members[labels[row], row // 64] |= np.uint64(1) << np.uint64(row % 64)
            sizes[labels[row]] += 1
    for group in order:
        if sizes[group] == 0:
            break
        name, n_with = names[group], _count_members(terms.articles, members[group])
        candidates, appeals, truths = _shortlist(terms, n_with, sizes[group], weights)
        scores[group] = _choose_name(
            terms, candidates, appeals, truths, members[group], sizes[group], are_related, name
        )
        for place in range(MAX_NAME_LENGTH):
            if name[place] == NO_TERM:
                break
            if are_distinct:
                weights[name[place]] = 0
            # The term that most headlines show goes first.
            for earlier in range(place):
                if n_with[name[place], SHOWN] > n_with[name[earlier], SHOWN]:
                    name[earlier], name[place] = name[place], name[earlier]


@kernel
def _count_members(articles: Bits, members: Bits) -> Integers:
    """Count the members that each term finds, by each reading."""
    n_with = np.zeros(articles.shape[:2], np.int64)
    for term in range(len(articles)):
        for reading in range(2):
            total = 0
            for i in range(len(members)):
                total += _count_ones(articles[term, reading, i] & members[i])
            n_with[term, reading] = total
    return n_with


@vector_kernel
def _shortlist(
    terms: _Terms, n_with: Integers, size: int, weights: Dense
) -> tuple[Integers, Floats, Floats]:
    """List the terms that would best name a group alone, best first, with appeal and truth."""
    meanings, in_node, n_articles = terms.meanings, terms.n_articles_with, terms.n_articles
    # A group means what the words mean that it has more of than its share.
    centre, square = np.zeros(meanings.shape[1], np.float32), np.float32(1e-12)
    for term in range(len(n_with)):
        surplus = n_with[term, SEARCHED] - in_node[term, SEARCHED] * size / n_articles
        if surplus > 0:
            factor = np.float32(surplus) * terms.meaning_weights[term]
            for axis in range(len(centre)):
                centre[axis] += factor * meanings[term, axis]
    for axis in range(len(centre)):
        square += centre[axis] * centre[axis]

    candidates, scores = np.zeros(_N_CANDIDATES, np.int64), np.zeros(_N_CANDIDATES)
    appeals, truths, n_listed = np.zeros(_N_CANDIDATES), np.zeros(_N_CANDIDATES), 0
    for term in range(len(n_with)):
        n_found, n_shown = n_with[term, SEARCHED], n_with[term, SHOWN]
        if n_found * n_articles <= in_node[term, SEARCHED] * size:
            continue
        truth = _truth(
            _kappa(n_found, in_node[term, SEARCHED], size, n_articles),
            _kappa(n_shown, in_node[term, SHOWN], size, n_articles),
        )
        prominence = min(n_shown / (n_found + 1) / _PROMINENT_SHARE, 1.0)
        appeal = weights[term] * (_PASSING_APPEAL + (1 - _PASSING_APPEAL) * prominence)
        if truth * appeal <= scores[-1]:  # as with most terms, which then need no cosine
            continue
        cosine = _dot(meanings[term], centre) / np.sqrt(square)
        # A term without a vector, such as a long compound, gets the benefit of half the doubt.
        centrality = min(max(cosine / _CENTRAL_COSINE, 0.0), 1.0) if cosine != 0 else 0.5
        appeal *= _OFF_CENTRE_APPEAL + (1 - _OFF_CENTRE_APPEAL) * centrality
        if truth * appeal <= scores[-1]:
            continue
        place = min(n_listed, _N_CANDIDATES - 1)
        while place > 0 and scores[place - 1] < truth * appeal:
            candidates[place], scores[place] = candidates[place - 1], scores[place - 1]
            appeals[place], truths[place] = appeals[place - 1], truths[place - 1]
            place -= 1
        candidates[place], scores[place] = term, truth * appeal
        appeals[place], truths[place] = appeal, truth
        n_listed = min(n_listed + 1, _N_CANDIDATES)
    return candidates[:n_listed], appeals[:n_listed], truths[:n_listed]


@kernel
def _choose_name(
    terms: _Terms,
    candidates: Integers,
    appeals: Floats,
    truths: Floats,
    members: Bits,
    size: int,
    are_related: bool,
    best_name: Integers,
) -> float:
    """Fill in `best_name`, and return its score.

    From each of the first few candidates, a name grows by the related term that helps it most.
    """
    articles, name, best_score = terms.articles, np.zeros(MAX_NAME_LENGTH, np.int64), 0.0
    cost = _COST_OF_A_TERM + _COST_IN_SMALL_GROUP / size
    for first in range(min(_N_FIRST_TERMS, len(candidates))):
        found = np.zeros(articles.shape[1:], np.uint64)
        chosen, truth, total_appeal = first, truths[first], 0.0
        score = truth * appeals[first] ** _APPEAL_POWER
        for length in range(1, MAX_NAME_LENGTH + 1):
            term = name[length - 1] = candidates[chosen]
            total_appeal += appeals[chosen]
            for reading in range(2):
                for i in range(len(members)):
                    found[reading, i] |= articles[term, reading, i]
            if score > best_score:
                best_score = score
                for i in range(MAX_NAME_LENGTH):
                    best_name[i] = name[i] if i < length else NO_TERM
            chosen, truth_so_far = NO_TERM, truth
            for place in range(len(candidates) if length < MAX_NAME_LENGTH else 0):
                if appeals[place] < _MIN_RELATIVE_APPEAL * appeals[first]:
                    continue
                term = candidates[place]
                new_truth = _truth_with(found, articles, term, members, size, terms.n_articles)
                # The new term must earn its place, and the earlier ones theirs beside it.
                if new_truth <= max(truth_so_far, truths[place]) + cost:
                    continue
                appeal = (total_appeal + appeals[place]) / (length + 1)
                new_score = new_truth * appeal**_APPEAL_POWER - cost * length
                if new_score > score and (not are_related or _fits_in(terms, term, name[:length])):
                    chosen, truth, score = place, new_truth, new_score
            if chosen == NO_TERM:
                break
    return best_score


@kernel
def _fits_in(terms: _Terms, term: int, name: Integers) -> bool:
    """Tell whether a name would still read as one subject with this term."""
    if _is_narrower(terms.articles, term, name[0]):
        return True
    for other in name:
        if _is_narrower(terms.articles, other, term):
            continue
        context_cosine = _dot(terms.contexts[term], terms.contexts[other])
        meaning_cosine = _dot(terms.meanings[term], terms.meanings[other])
        if meaning_cosine == 0:  # one of the two has no vector
            if context_cosine < _MIN_CONTEXT_COSINE_ALONE:
                return False
        elif context_cosine < _MIN_CONTEXT_COSINE or meaning_cosine < terms.min_meaning_cosine:
            return False
    return True


@kernel
def _is_narrower(articles: Bits, term: int, broader: int) -> bool:
    """Tell whether several headlines show a term, and all of them show the broader one too."""
    n_shown = 0
    for i in range(articles.shape[2]):
        if articles[term, SHOWN, i] & ~articles[broader, SHOWN, i]:
            return False
        n_shown += _count_ones(articles[term, SHOWN, i])
    return n_shown > 1


@kernel
def _truth_with(
    found: Bits, articles: Bits, term: int, members: Bits, size: int, n_articles: int
) -> float:
    """Measure the truth of a name that finds these articles, if it had a further term."""
    searched = shown = 0.0
    for reading in range(2):
        n_found = n_right = 0
        for i in range(len(members)):
            either = found[reading, i] | articles[term, reading, i]
            n_found += _count_ones(either)
            n_right += _count_ones(either & members[i])
        searched, shown = shown, _kappa(n_right, n_found, size, n_articles)
    return _truth(searched, shown)


@kernel
def _truth(searched: float, shown: float) -> float:
    """Take the geometric mean of a name's two kappas. The search counts three times.

    Many headlines are too short or too playful to show their subject, while the text always has it.
    """
    searched = max(searched, 0.0)
    shown = (max(shown, 0.0) + _LEAST_SHOWN_KAPPA) / (1 + _LEAST_SHOWN_KAPPA)
    return float(np.sqrt(searched * np.sqrt(searched * shown)))


@kernel
def _kappa(n_right: int, n_found: int, size: int, n_articles: int) -> float:
    """Measure how a reading's hits agree with a group: 1 if they are equal, and 0 by chance."""
    by_chance = n_found * size / n_articles
    return 2 * (n_right - by_chance) / max(n_found + size - 2 * by_chance, 1e-9)


@vector_kernel
def _dot(first: Dense, second: Dense) -> float:
    total = np.float32(0)
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return float(total)


@kernel
def _count_ones(bits: np.uint64) -> int:
    count = 0
    while bits:  # each turn clears the lowest bit that is set; this compiles to one instruction
        bits &= bits - np.uint64(1)
        count += 1
    return count
