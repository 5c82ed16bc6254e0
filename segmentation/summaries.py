"""Chooses a text's key sentences to any length."""

from collections import deque
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np

from segmentation.analysis import AnalysedText
from segmentation.choosing import SentenceChooser

if TYPE_CHECKING:  # the shares below are imported at start-up, and these take long to load
    from segmentation.discourse import Discourse
    from segmentation.sentence_worth import WeighedSentences

DEFAULT_SHARE = 0.2
STEP_SHARES = (0, 0.1, DEFAULT_SHARE, 0.35, 0.5, 1)  # at which the pages' sliders stop

# A sentence can stand for a part of the text if it has this share of the gain of the part's best.
# The second share will do where a paragraph would otherwise go without.
_MIN_STANDING, _MIN_STANDING_IF_TIGHT = 0.5, 0.15
# Spare room is left empty rather than given to a sentence with under this share of the median gain.
_MIN_FILLING = 0.5
# An essay sets out its question within so many sentences, and its last few give its answer.
_N_OPENING_SENTENCES, _N_CLOSING_SENTENCES = 4, 5

# The sentences of a part of the text, each with its gain as a share of the best one's.
_Part = dict[int, float]


class Summariser:
    """Summarises a text at any length, from one weighing of its sentences."""

    def __init__(
        self, text: AnalysedText, discourse: "Discourse", sentences: "WeighedSentences"
    ) -> None:
        self._text, self._discourse, self._sentences = text, discourse, sentences
        self._gains: list[float] = sentences.gains.tolist()

    def key_sentences(self) -> list[int]:
        """Give the number of each paragraph's best sentence."""
        return [
            max(chain.from_iterable(subjects), key=self._gains.__getitem__)
            for subjects in self._discourse.subjects
        ]

    def within(self, share: float) -> list[int]:
        """Give the numbers of the key sentences that fit this share of the text, in text order.

        Each of the `_parts` gets a sentence first. Those that point back then get the sentences
        that they point to, and the rest of the room goes to whatever adds most. A share of 1 gives
        every sentence.
        """
        if share >= 1:
            return [*range(len(self._gains))]
        chooser = SentenceChooser(self._sentences.candidates, room=share * len(self._text.text))
        for numbers, reserved in self._with_reserves(chooser.room):
            if chooser.chosen.keys().isdisjoint(numbers):
                next(chooser.choose(numbers, reserved=reserved), None)
        for number in [*chooser.chosen]:
            chooser.take_context(number)
        deque(chooser.choose(self._fit_to_quote, needs_context=True), maxlen=0)
        return sorted(chooser.chosen)

    def steps(self) -> list[int]:
        """Give each sentence a number with a bit for each of `STEP_SHARES` that keeps it."""
        steps = [0] * len(self._gains)
        for step, share in enumerate(STEP_SHARES):
            for number in self.within(share):
                steps[number] |= 1 << step
        return steps

    def _with_reserves(self, room: float) -> list[tuple[list[int], int]]:
        """Pair the sentences that can stand for each part with the room to leave for later parts.

        Room is kept for a rank of parts only if all of them fit. Otherwise their best sentences
        come first, since a few good ones say more than many short ones.
        """
        main, others, questions = self._parts
        ranks = [self._all_fitting(main, room) or self._standing(main), self._standing(others)]
        needs = []
        for rank in ranks:
            shortest = [*map(self._shortest, rank)]
            room -= sum(shortest)
            needs += shortest if room >= 0 else [0] * len(rank)
        reserves = [sum(needs) - passed for passed in accumulate(needs)]
        # A question mostly stands for its subject too, so room is not kept for it a second time.
        unreserved = [([*question], 0) for question in questions]
        return [*zip(chain.from_iterable(ranks), reserves, strict=True), *unreserved]

    def _standing(self, parts: list[_Part]) -> list[list[int]]:
        return [[n for n, share in part.items() if share >= _MIN_STANDING] for part in parts]

    def _all_fitting(self, parts: list[_Part], room: float) -> list[list[int]] | None:
        """Let ever weaker sentences stand for the parts, until each can have one, if it can."""
        standing, is_prose = self._standing(parts), self._discourse.is_prose
        shortest = [*map(self._shortest, standing)]
        excess = sum(shortest) - room
        weaker = sorted(
            (share, place, number)
            for place, part in enumerate(parts if excess > 0 else ())
            for number, share in part.items()
            if _MIN_STANDING_IF_TIGHT <= share < _MIN_STANDING and is_prose[number]
        )
        while excess > 0 and weaker:
            _, place, number = weaker.pop()
            standing[place].append(number)
            saved = max(shortest[place] - self._shortest([number]), 0)
            shortest[place] -= saved
            excess -= saved
        return standing if excess <= 0 else None

    def _shortest(self, numbers: list[int]) -> int:
        return min(self._sentences.candidates[number].length for number in numbers)

    @cached_property
    def _parts(self) -> tuple[list[_Part], ...]:
        """List what should have a sentence, in three ranks.

        The first rank is an essay's two ends and each paragraph's main subject. The second is the
        paragraphs' other subjects, and the third is each question of a speech. Within a rank, those
        with the best sentences come first.
        """
        ranked = [self._best_first(subjects) for subjects in self._discourse.subjects]
        ends = self._best_first(self._ends())
        main = [subjects[0] for subjects in ranked if subjects]
        # An end's sentence also stands for the paragraph that it lies in.
        main = [part for part in main if not any(end.keys() <= part.keys() for end in ends)]
        is_prose = self._discourse.is_prose
        others = [[n for n in one if is_prose[n]] for subjects in ranked for one in subjects[1:]]
        questions = self._best_first(self._sentences.asked[:, None].tolist())
        return [*ends, *self._best_first(main)], self._best_first(others), questions

    def _best_first(self, parts: Sequence[Collection[int]]) -> list[_Part]:
        """Order the parts that say anything by their best sentences."""
        gains = self._gains
        best = [max(map(gains.__getitem__, part), default=0) for part in parts]
        return [
            {number: gains[number] / gain for number in part}
            for gain, part in sorted(zip(best, parts, strict=True), key=lambda pair: -pair[0])
            if gain > 0
        ]

    def _ends(self) -> list[list[int]]:
        """Give the sentences at either end of an essay, or nothing for any other text.

        A report has only its lead, and a speech or a bulletin goes through separate subjects.
        """
        text, discourse = self._text, self._discourse
        if discourse.has_agenda or (discourse.is_report and not text.is_essay):
            return []
        prose = np.flatnonzero(discourse.is_prose & (self._sentences.gains > 0)).tolist()
        return [prose[:_N_OPENING_SENTENCES], prose[_N_OPENING_SENTENCES:][-_N_CLOSING_SENTENCES:]]

    @cached_property
    def _fit_to_quote(self) -> list[int]:
        """Leave out the scraps that would be chosen only because they fill the last of the room."""
        gains = self._sentences.gains
        least = _MIN_FILLING * np.median(gains[gains > 0]) if gains.any() else np.inf
        return [*np.flatnonzero(gains >= least).tolist()]
