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
from segmentation.cues import Indices, Values, layout, paper, products, spacing, wording
from segmentation.cues.catalogue import CONSTANT, MEASURED_NAMES, factors, parse

Scores = NDArray[np.float64]  # (n_points,)
Cuts = NDArray[np.bool_]

ALL_TEXTS = ("all",)
REGISTERS = ("essay", "reference", "other_language")
REASONS_TO_LEAVE_OUT = ("constant", "collinear", "not_selected")
FINGERPRINT_LENGTH = 8  # of a training text, in a model

# How many cuts are made for each boundary that the scores lead one to expect.
_CUTS_PER_EXPECTED = 0.7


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
    model, for example, mixes `essay` and `reference` by the text's share of hiragana.
    """

    method: str
    weights: dict[str, tuple[float, ...]]
    columns: tuple[str, ...] = ALL_TEXTS
    # The share of points to cut. None where the scores are log odds, which say it for each text.
    boundary_share: float | None = None
    thesaurus: str = ""
    clusters: TextClusters | None = None
    statistics: RegressionStatistics = field(default_factory=RegressionStatistics)
    trained_on: frozenset[str] = frozenset()  # the start of each text's fingerprint
    note: str = ""

    def was_trained_on(self, text: AnalysedText) -> bool:
        return text.fingerprint[:FINGERPRINT_LENGTH] in self.trained_on

    def mix(self, text: AnalysedText) -> Scores:
        """Give the share that each column has in this text's weights."""
        if self.columns == REGISTERS:
            share = text.essay_share
            return np.array([share, 1 - share, 0] if text.is_japanese else [0.0, 0, 1])
        column = self.clusters.column(text) if self.clusters else 0
        return np.eye(1, len(self.columns), column).ravel()

    def scores(self, text: AnalysedText) -> Scores:
        """Score each point of a text. A higher score is more like a boundary."""
        if not text.n_points:
            return np.zeros(0)
        mix = self.mix(text)
        scores = self.scores_before_spacing(text, mix)
        if self._has["spacing"]:
            scores += self._blocks["spacing"] @ mix @ spacing.values(scores)
        return scores

    def scores_of_all(self, texts: Sequence[AnalysedText]) -> list[Scores]:
        """Score several texts. Each step is taken for all in turn, to stay in the CPU's cache."""
        steps = ["word_table", "chains", "paper_values"]
        steps += ["wording"] * bool(self._phrases) + ["measured_values"] * self._has["measured"]
        for step, text in itertools.product(steps, texts):
            if text.n_points:
                getattr(text, step)
        return [*map(self.scores, texts)]

    def scores_before_spacing(self, text: AnalysedText, mix: Scores) -> Scores:
        scores = self.content_scores(text, mix)
        if self._has["layout"]:
            scores += self._blocks["layout"] @ mix @ text.layout_values
        return scores

    def content_scores(self, text: AnalysedText, mix: Scores) -> Scores:
        """Score by the cues that the text would have without its line breaks."""
        scores: Scores = self._blocks["paper"] @ mix @ text.paper_values
        scores += self._blocks[CONSTANT] @ mix
        if self._has["measured"]:
            scores += self._blocks["measured"] @ mix @ text.measured_values
        if self._has["products"]:
            scores += self._blocks["products"] @ mix @ self.product_values(text)
        for side in self._phrases:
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
        keys, weights = self._phrases[side]
        entries, points = text.wording.at_points(side)
        rows = look_up(text.wording.keys[entries], keys, np.arange(len(keys)), default=-1)
        return entries[rows >= 0], points[rows >= 0], weights[rows[rows >= 0]]

    def cuts(self, scores: Scores, fineness: float = 1) -> Cuts:
        """Cut at the best points, as many as the model expects boundaries times the fineness."""
        if self.boundary_share is not None:
            return top(scores, round(fineness * self.boundary_share * len(scores)))
        expected = probabilities(scores).sum()
        return top(scores, round(fineness * _CUTS_PER_EXPECTED * expected))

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

    @cached_property
    def _has(self) -> dict[str, bool]:
        return {block: bool(weights.any()) for block, weights in self._blocks.items()}

    @cached_property
    def _phrases(self) -> dict[str, tuple[wording.Keys, Values]]:
        """For each side, the keys of the model's phrases in ascending order, and their weights."""
        names: dict[str, dict[int, str]] = {}
        for name in self.weights:
            if (cue := parse(name)).is_wording:
                names.setdefault(cue.side, {})[wording.key_of(cue.measure, *cue.details)] = name
        return {
            side: (
                np.array(sorted(by_key), np.uint64),
                self.matrix([by_key[key] for key in sorted(by_key)]),
            )
            for side, by_key in names.items()
        }


_BLOCKS = {
    CONSTANT: [CONSTANT],
    "paper": paper.NAMES,
    "measured": MEASURED_NAMES,
    "layout": layout.NAMES,
    "spacing": spacing.NAMES,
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
