"""Finds the words that set one group of articles apart from another."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.keywords import widest, without_overlaps
from language.opinion_parts import split_opinion
from nanameyomi.analysis.comparing.groups import Grouping, Population, Rows
from nanameyomi.analysis.comparing.term_counts import n_articles_with
from nanameyomi.analysis.conditions import Condition
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.analysis.trends import likelihood_ratio
from nanameyomi.errors import UserError

_MAX_CACHED_GROUPS = 16
_MIN_ARTICLES = 2
_MIN_SCORE = 3.84  # the G² that chance passes once in twenty times
# In a large corpus, a common word passes any test by a difference too small to matter.
_MIN_RATIO = 1.5
_CANDIDATES_A_WORD = 8  # enough to replace the fragments among them
_MAX_OPINION_CANDIDATES = 600  # each goes through the tagger


class DistinctiveWord(NamedTuple):
    """A term, the numbers of articles that have it on both sides, and their G²."""

    term: int
    word: str
    n_articles: int
    n_others: int
    score: float


class ComparedGroup(NamedTuple):
    """One side of a comparison. Without a label, it is all the articles outside the other side."""

    label: str
    conditions: tuple[Condition, ...]
    size: int
    n_with: NDArray[np.int32]  # by term, how many of its articles have it


class Contrast:
    """A group against another that shares no article with it."""

    def __init__(
        self, snapshot: Snapshot, rows: Rows, group: ComparedGroup, other: ComparedGroup
    ) -> None:
        self.snapshot, self.rows, self.group, self.other = snapshot, rows, group, other

    def words(self, n: int) -> list[DistinctiveWord]:
        """List the group's words, the most distinctive first. None is a fragment of another."""
        found: dict[str, DistinctiveWord] = {}
        for candidate in islice(self._candidates(), _CANDIDATES_A_WORD * n):
            found.setdefault(candidate.word, candidate)
        frequency = {word: candidate.n_articles for word, candidate in found.items()}
        chosen = without_overlaps((widest(word, frequency) for word in found), n)
        return sorted((found[word] for word in chosen), key=lambda word: -word.score)

    def opinions(self) -> dict[str, list[tuple[str, DistinctiveWord]]]:
        """Gather under each thing what the group says of it, the most distinctive first."""
        said: dict[str, list[tuple[str, DistinctiveWord]]] = {}
        if self.snapshot.vocabulary.rules.counts_opinions:
            for candidate in islice(self._candidates(), _MAX_OPINION_CANDIDATES):
                if parts := split_opinion(candidate.word):
                    said.setdefault(parts[0], []).append((parts[1], candidate))
        by_score = sorted(said, key=lambda thing: -sum(word.score for _, word in said[thing]))
        return {thing: said[thing] for thing in by_score}

    def _candidates(self) -> Iterator[DistinctiveWord]:
        vocabulary = self.snapshot.vocabulary
        for term, score in zip(*self._ranking, strict=True):
            counts = int(self.group.n_with[term]), int(self.other.n_with[term])
            yield DistinctiveWord(int(term), vocabulary[term], *counts, float(score))

    @cached_property
    def _ranking(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The terms that are clearly commoner in the group and their scores, the best first."""
        group, other = self.group, self.other
        terms = np.flatnonzero(group.n_with >= _MIN_ARTICLES if other.size else [])
        shares, others = group.n_with[terms] / group.size, other.n_with[terms] / max(other.size, 1)
        terms = terms[shares >= _MIN_RATIO * others]
        scores = likelihood_ratio(group.n_with[terms], group.size, other.n_with[terms], other.size)
        best = np.argsort(-scores, stable=True)[: np.count_nonzero(scores >= _MIN_SCORE)]
        return terms[best], scores[best]


def against_rest(population: Population, grouping: Grouping, groups: range) -> Iterator[Contrast]:
    """Set each of some groups against all the population's other articles."""
    snapshot = population.snapshot
    n_in_all = _count_all(population, grouping, groups)
    for number in groups:
        rows, condition = population.rows[grouping.mask(number)], grouping.conditions[number]
        n_with, n_left = n_articles_with(snapshot, rows), len(population) - len(rows)
        group = ComparedGroup(grouping.labels[number], (condition,), len(rows), n_with)
        rest = ComparedGroup("", (condition.negated(),), n_left, n_in_all - n_with)
        yield Contrast(snapshot, rows, group, rest)


def _count_all(population: Population, grouping: Grouping, groups: range) -> NDArray[np.int32]:
    """Count the terms of the whole population.

    A few separate groups are counted anyway and stay in the cache, so only the rest is read again.
    """
    is_left = np.ones(len(population), np.bool_)
    parts = []
    for group in groups if len(groups) <= _MAX_CACHED_GROUPS and not grouping.overlaps else ():
        is_left &= ~(is_member := grouping.mask(group))
        parts.append(n_articles_with(population.snapshot, population.rows[is_member]))
    return sum(parts, n_articles_with(population.snapshot, population.rows[is_left]))


def both_ways(population: Population, grouping: Grouping, a: str, b: str) -> list[Contrast]:
    """Set group A against group B, and B against A. An empty `b` stands for all the others.

    An article that is in both, as it can be with searches, counts for A alone.
    """
    first = grouping.find(a)
    in_a, is_a = grouping.mask(first), grouping.conditions[first]
    in_b, is_b = ~in_a, [is_a.negated()]
    if b:
        in_b &= grouping.mask(second := grouping.find(b))
        is_b = [grouping.conditions[second], *(is_b if grouping.overlaps else [])]
    if not in_b.any():
        raise UserError("nothing_outside", name=a)
    snapshot, rows_a, rows_b = population.snapshot, population.rows[in_a], population.rows[in_b]
    one = ComparedGroup(a, (is_a,), len(rows_a), n_articles_with(snapshot, rows_a))
    other = ComparedGroup(b, tuple(is_b), len(rows_b), n_articles_with(snapshot, rows_b))
    return [Contrast(snapshot, rows_a, one, other), Contrast(snapshot, rows_b, other, one)]
