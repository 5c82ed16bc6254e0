"""Weights for cues, and the scores and cuts that they give a text."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from language.hashing import look_up
from segmentation.analysis import AnalysedText
from segmentation.cues import (
    Indices,
    Values,
    joint,
    layout,
    paper,
    products,
    signposts,
    spacing,
    turns,
    wording,
)
from segmentation.cues.catalogue import CONSTANT, MEASURED_NAMES, factors, parse
from segmentation.kinds import KINDS, TextKinds

Scores = NDArray[np.float64]  # (n_points,)
Cuts = NDArray[np.bool_]

ALL_TEXTS = ("all",)
REGISTERS = ("essay", "reference", "other_language")
REGISTERS_AND_KINDS = (*REGISTERS, *KINDS)
REASONS_TO_LEAVE_OUT = ("constant", "collinear", "not_selected")
FINGERPRINT_LENGTH = 8  # of a training text, in a model

# How many cuts are made for each boundary that the scores lead one to expect.
_CUTS_PER_EXPECTED = 0.7
# A wrong cut costs more than a missed one only while the places are in doubt. So a model with kinds
# makes more cuts, up to one for each, as the mean probability of its boundaries rises over these.
_DOUBTFUL, _SURE = 0.45, 0.6

# What a text must compute for each block of cues that only some columns use.
_COSTLY_STEPS = {
    "wording": "wording",
    "measured": "measured_values",
    "signposts": "signpost_values",
    "joint": "paragraph_measures",
}

_KEY_BITS = 16
_KEY_SHIFT = np.uint64(64 - _KEY_BITS)


class _Phrases(NamedTuple):
    keys: wording.Keys  # ascending
    weights: Values
    may_have: NDArray[np.bool_]  # by the first `_KEY_BITS` of a key


class Significance(NamedTuple):
    """The F test of one weight in a regression."""

    standard_error: float
    f: float
    p: float


class SelectionStep(NamedTuple):
    """One step of stepwise selection, with the F test that decided it."""

    action: str  # "add" or "remove"
    cue: str
    f: float
    p: float


@dataclass(frozen=True)
class RegressionStatistics:
    """What a regression says of the first column's weights."""

    significance: dict[str, Significance] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # cue to reason
    steps: list[SelectionStep] = field(default_factory=list)


@dataclass(frozen=True)
class TextClusters:
    """Groups of training texts. Column 0 is for texts that are like none; column i for group i."""

    similarity: str  # "inner" or "cosine"
    threshold: float
    centres: list[list[float]]  # each group's mean profile

    def column(self, text: AnalysedText) -> int:
        """Choose the column of the group that is most like this text, if any is like enough."""
        # The product with the mean is the mean of the products: average linkage.
        similarities = np.array(self.centres) @ profile(text, self.similarity)
        return int(similarities.argmax()) + 1 if similarities.max() >= self.threshold else 0


def profile(text: AnalysedText, similarity: str) -> Scores:
    """Describe a text by the mean of each of the paper's cues, at length 1 for the cosine."""
    means: Scores = text.paper_values.sum(axis=1, dtype=np.float64) / max(text.n_points, 1)
    return means / (np.linalg.norm(means) or 1) if similarity == "cosine" else means


@dataclass(frozen=True, eq=False)
class Model:
    """Weights for cues. A point's score is the sum of the cues' values times their weights.

    Each cue has a weight in every column, and each text takes a mix of the columns. The default
    model, for example, mixes `essay` and `reference` by the text's share of hiragana, unless its
    `kinds` take the text for a bulletin or a speech, which have columns of their own.
    """

    method: str
    weights: dict[str, tuple[float, ...]]
    columns: tuple[str, ...] = ALL_TEXTS
    # The share of points to cut. None where the scores are log odds, which say it for each text.
    boundary_share: float | None = None
    thesaurus: str = ""
    # Whether it was trained when a thesaurus's words were only found as lemmas. Its weights are
    # for the chains that this gave.
    matches_lemmas_only: bool = False
    clusters: TextClusters | None = None
    kinds: TextKinds | None = None
    statistics: RegressionStatistics = field(default_factory=RegressionStatistics)
    trained_on: frozenset[str] = frozenset()  # the start of each text's fingerprint
    note: str = ""

    def was_trained_on(self, text: AnalysedText) -> bool:
        return text.fingerprint[:FINGERPRINT_LENGTH] in self.trained_on

    def mix(self, text: AnalysedText) -> Scores:
        """Give the share that each column has in this text's weights."""
        if self.kinds and (kind := self.kinds.of(text)):
            return np.eye(1, len(self.columns), self.columns.index(kind)).ravel()
        if self.columns[: len(REGISTERS)] == REGISTERS:
            share, mix = text.essay_share, np.zeros(len(self.columns))
            mix[: len(REGISTERS)] = (share, 1 - share, 0) if text.is_japanese else (0, 0, 1)
            return mix
        column = self.clusters.column(text) if self.clusters else 0
        return np.eye(1, len(self.columns), column).ravel()

    def scores(self, text: AnalysedText) -> Scores:
        """Score each point of a text. A higher score is more like a boundary."""
        if not text.n_points:
            return np.zeros(0)
        mix = self.mix(text)
        scores = self.scores_before_spacing(text, mix)
        if self._uses("spacing", mix):
            scores += self._blocks["spacing"] @ mix @ spacing.values(scores)
        return scores

    def scores_of_all(self, texts: Sequence[AnalysedText]) -> list[Scores]:
        """Score several texts. Each step is taken for all in turn, to stay in the CPU's cache."""
        pointed = [text for text in texts if text.n_points]
        steps = ["word_table", "chains", "paper_values", *["traits"] * bool(self.kinds)]
        for step, text in itertools.product(steps, pointed):
            getattr(text, step)
        mixes = [*map(self.mix, pointed)]
        for block, step in _COSTLY_STEPS.items():
            for text, mix in zip(pointed, mixes, strict=True):
                if self._uses(block, mix):
                    getattr(text, step)
        return [*map(self.scores, texts)]

    def scores_before_spacing(self, text: AnalysedText, mix: Scores) -> Scores:
        return self.with_joint_cue(text, mix, self.local_scores(text, mix))

    def with_joint_cue(self, text: AnalysedText, mix: Scores, scores: Scores) -> Scores:
        """Add the cue that weighs all cuts together, which is computed from these scores."""
        if not self._uses("joint", mix):
            return scores
        return np.asarray(
            scores + self._blocks["joint"] @ mix * self.joint_values(text, mix, scores)
        )

    def joint_values(self, text: AnalysedText, mix: Scores, scores: Scores) -> Values:
        shares = mix[len(REGISTERS) :]
        if not (self.kinds and shares.any()):
            return np.zeros(text.n_points)
        return text.joint_values(shares @ self.kinds.paragraph_matrix, scores)

    def local_scores(self, text: AnalysedText, mix: Scores) -> Scores:
        """Score by the cues that do not depend on other points' scores."""
        scores = self.content_scores(text, mix)
        if self._uses("layout", mix):
            scores += self._blocks["layout"] @ mix @ text.layout_values
        return scores

    def content_scores(self, text: AnalysedText, mix: Scores) -> Scores:
        """Score by the local cues that the text would have without its line breaks."""
        scores: Scores = self._blocks["paper"] @ mix @ text.paper_values
        scores += self._blocks[CONSTANT] @ mix
        if self._uses("measured", mix):
            scores += self._blocks["measured"] @ mix @ text.measured_values
        if self._uses("products", mix):
            scores += self._blocks["products"] @ mix @ self.product_values(text)
        if self._uses("signposts", mix):
            scores += self._blocks["signposts"] @ mix @ text.signpost_values
        if text.sentences[-1].speaker:
            scores += self._blocks["turns"] @ mix @ text.turn_values
        for side in self._phrases if self._uses("wording", mix) else ():
            _, points, weights = self.find_phrases(text, side)
            scores += np.bincount(points, weights @ mix, text.n_points)
        return scores

    @cached_property
    def product_names(self) -> list[str]:
        return [cue for cue in self.weights if products.SIGN in cue and factors(cue)]

    def product_values(self, text: AnalysedText) -> Values:
        return products.values(text.plain_values, self._factors)

    @cached_property
    def _factors(self) -> Indices:
        return np.array([*map(factors, self.product_names)], np.intp).reshape(-1, 2)

    def find_phrases(self, text: AnalysedText, side: str) -> tuple[Indices, Indices, Values]:
        """Find the text's phrases that are cues on this side: entries, points and weights."""
        if side not in self._phrases:
            return np.zeros(0, np.intp), np.zeros(0, np.intp), self.matrix([])
        keys, weights, may_have = self._phrases[side]
        # Most of a text's phrases are no cues, and one look at a table shows that for nearly all.
        is_possible = may_have[(text.wording.keys >> _KEY_SHIFT).view(np.int64)]
        entries, points = text.wording.at_points(side, np.flatnonzero(is_possible))
        rows = look_up(text.wording.keys[entries], keys, np.arange(len(keys)), default=-1)
        return entries[rows >= 0], points[rows >= 0], weights[rows[rows >= 0]]

    def cuts(self, scores: Scores, fineness: float = 1) -> Cuts:
        """Cut at the best points, as many as the model expects boundaries times the fineness."""
        if self.boundary_share is not None:
            return top(scores, round(fineness * self.boundary_share * len(scores)))
        chances = probabilities(scores)
        expected, cuts_for_each = chances.sum(), _CUTS_PER_EXPECTED
        if self.kinds and expected:
            sureness = chances @ chances / expected
            cuts_for_each = np.interp(sureness, (_DOUBTFUL, _SURE), (_CUTS_PER_EXPECTED, 1))
        return top(scores, round(fineness * cuts_for_each * expected))

    def weight(self, cue: str, text: AnalysedText) -> float:
        """Give the weight that a cue has for this text, once the columns are mixed."""
        return float(self.mix(text) @ self.weights[cue]) if cue in self.weights else 0.0

    def with_weights(self, weights: Mapping[str, tuple[float, ...]]) -> Self:
        """Copy the model with these weights, and without the statistics that they outdate."""
        return replace(
            self, weights=self.weights | dict(weights), statistics=RegressionStatistics()
        )

    def with_weight_for(self, text: AnalysedText, cue: str, weight: float) -> Self:
        """Copy the model, moving the columns that this text uses so that it gets this weight."""
        old = np.array(self.weights.get(cue, [0.0] * len(self.columns)))
        new = old + (weight - self.weight(cue, text)) * (self.mix(text) > 0)
        return self.with_weights({cue: tuple(new.round(6).tolist())})

    def matrix(self, cues: list[str]) -> Values:
        """Gather these cues' weights as (n_cues, n_columns), with 0 for those that it lacks."""
        absent = (0.0,) * len(self.columns)
        rows = [self.weights.get(cue, absent) for cue in cues]
        return np.array(rows, np.float64).reshape(len(cues), len(self.columns))

    @cached_property
    def _blocks(self) -> dict[str, Values]:
        blocks = _BLOCKS | {"products": self.product_names}
        return {block: self.matrix(names) for block, names in blocks.items()}

    def _uses(self, block: str, mix: Scores) -> bool:
        """Tell whether any cue of a block has a weight in this mix, and so must be computed."""
        return bool(self._columns_with[block] @ mix)

    @cached_property
    def _columns_with(self) -> dict[str, Scores]:
        phrases = np.vstack(
            [self.matrix([]), *(weights for _, weights, _ in self._phrases.values())]
        )
        blocks = self._blocks | {"wording": phrases}
        return {
            block: np.asarray(weights.any(axis=0), np.float64) for block, weights in blocks.items()
        }

    @cached_property
    def _phrases(self) -> dict[str, _Phrases]:
        """The model's phrases on each side of a point."""
        names: dict[str, dict[int, str]] = {}
        for name in self.weights:
            if (cue := parse(name)).is_wording:
                names.setdefault(cue.side, {})[wording.key_of(cue.measure, *cue.details)] = name
        found = {}
        for side, by_key in names.items():
            keys, may_have = np.array(sorted(by_key), np.uint64), np.zeros(2**_KEY_BITS, np.bool_)
            may_have[keys >> _KEY_SHIFT] = True
            found[side] = _Phrases(
                keys, self.matrix([by_key[key] for key in keys.tolist()]), may_have
            )
        return found


_BLOCKS = {
    CONSTANT: [CONSTANT],
    "paper": paper.NAMES,
    "measured": MEASURED_NAMES,
    "layout": layout.NAMES,
    "spacing": spacing.NAMES,
    "signposts": signposts.NAMES,
    "turns": turns.NAMES,
    "joint": [joint.NAME],
}


def probabilities(log_odds: Scores) -> Scores:
    return np.exp(-np.logaddexp(0, -log_odds))


def ranking(scores: Scores) -> Indices:
    """Order the points from best to worst. Of equals, the earlier comes first."""
    # Rounded, so that equal sums stay equal in whatever order they were added up.
    return np.argsort(-scores.round(9), stable=True)


def top(scores: Scores, n_points: int) -> Cuts:
    """Mark the best `n_points` points."""
    cuts = np.zeros(len(scores), np.bool_)
    cuts[ranking(scores)[:n_points]] = True
    return cuts
