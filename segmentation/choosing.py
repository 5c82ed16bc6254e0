"""Chooses sentences one by one, each for what it adds to those before.

Summaries and briefings both choose this way. They differ only in how they weigh terms and places.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

# A term that has been said keeps this share of its weight, as it still shows the subject.
_SAID_WEIGHT = 0.2
# A sentence repeats another if that has more than this share of its terms.
_MAX_SHARED = 0.6


class SentenceCandidate(NamedTuple):
    """A sentence as the chooser sees it."""

    weights: Mapping[Hashable, float]  # of each of its terms
    factor: float  # for its place, its wording and its length
    length: int  # the room that it takes
    context: int | None = None  # the candidate without which it cannot be understood


class SentenceChooser:
    """Keeps track of what has been said, and finds the candidates that add most to it.

    Candidates are known by their numbers. Of two that add as much, the earlier one wins.
    """

    def __init__(
        self,
        candidates: Sequence[SentenceCandidate],
        known: Iterable[Hashable] = (),
        room: float = float("inf"),
    ) -> None:
        """`known` has the terms that the reader has met before any of the candidates."""
        self.room = room  # that is left
        self.chosen: dict[int, None] = {}  # in the order of their choice
        self._candidates = candidates
        self._said = {*known}
        self._chosen_with: defaultdict[Hashable, list[int]] = defaultdict(list)  # by term

    def gain(self, number: int) -> float:
        """Give what a candidate would add now. That can only fall as others are taken."""
        weights, factor, _, _ = self._candidates[number]
        said = self._said
        return factor * sum(
            [weight * _SAID_WEIGHT if term in said else weight for term, weight in weights.items()]
        )

    def choose(
        self, numbers: Iterable[int], *, reserved: float = 0, needs_context: bool = False
    ) -> Iterator[int]:
        """Take and yield the best of these candidates in turn, as long as any fits the room.

        One that has no terms, or repeats a chosen one, is passed over. Since gains only fall, a
        candidate's is worked out again only when its old one has come to the top of the heap.

        Args:
            numbers: The candidates.
            reserved: Room that they must leave.
            needs_context: Whether each is taken only together with its context.
        """
        heap = [(-self.gain(number), number) for number in numbers]
        heapq.heapify(heap)
        while heap:
            _, number = heapq.heappop(heap)
            needed = [number, *self._missing_context(number)] if needs_context else [number]
            if not self._fit(needed, reserved) or not self._candidates[number].weights:
                continue
            if heap and (current := (-self.gain(number), number)) > heap[0]:
                heapq.heappush(heap, current)
            elif not self._is_repeat(number):
                self._take(needed)
                yield number

    def take_context(self, number: int) -> None:
        """Take the context of a chosen candidate, if it fits."""
        if self._fit(missing := self._missing_context(number)):
            self._take(missing)

    def _missing_context(self, number: int) -> list[int]:
        context = self._candidates[number].context
        return [] if context is None or context in self.chosen else [context]

    def _fit(self, numbers: list[int], reserved: float = 0) -> bool:
        return sum([self._candidates[number].length for number in numbers]) <= self.room - reserved

    def _take(self, numbers: list[int]) -> None:
        for number in numbers:
            self.chosen[number] = None
            self.room -= self._candidates[number].length
            for term in self._candidates[number].weights:
                self._said.add(term)
                self._chosen_with[term].append(number)

    def _is_repeat(self, number: int) -> bool:
        terms = self._candidates[number].weights
        shared = Counter(chain.from_iterable(self._chosen_with.get(term, ()) for term in terms))
        return repeats(max(shared.values(), default=0), len(terms))


def repeats(n_shared: int, n_terms: int) -> bool:
    """Tell whether a sentence with so many terms repeats one that has `n_shared` of them."""
    return n_shared > _MAX_SHARED * n_terms
