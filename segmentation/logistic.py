"""Trains weights for all cues, so that a point's score is the log odds of a boundary.

Training moves a model's weights no further than the examples justify, so it can start from
nothing or adapt a trained model. It goes in the order of scoring: content, line breaks, spacing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from segmentation import ridge
from segmentation.candidates import CandidateCues
from segmentation.cues import Values, layout, spacing
from segmentation.cues.catalogue import CONSTANT
from segmentation.folds import make_folds
from segmentation.labelled import Example
from segmentation.model import REGISTERS, Model, Scores

UNTRAINED = Model(
    "logistic",
    {
        cue: (weight,) * len(REGISTERS)
        for cue, weight in {CONSTANT: -2.5, **layout.LEARNT, **layout.FIXED}.items()
    },
    REGISTERS,
)

# These were chosen by cross-validation, with no author on both sides.
_ON_TOP_PENALTY = 10.0
_REGISTER_FREEDOM = 0.7  # how far essays and reference texts may differ, against a shared move
_LINE_BREAK_TARGET = 0.07  # a paragraph's end is a weak boundary, and there are many to learn from
_NEW_PRODUCTS = (100, 100, 100)  # how many are added in each round
_LARGE_SET = 100  # texts; fewer cannot show which products and what spacing help
_N_INNER_FOLDS = 3

_DECIMALS = 3


def train(start: Model, examples: Sequence[Example], on_progress: Callable[[float], None]) -> Model:
    """Train all three columns on the Japanese texts, and the last also on the other texts.

    The last column is for other languages, so it has only the cues that hold in any language.
    """
    model = start
    # NumPy and SciPy each have a pool of BLAS threads, and in turns they only hinder each other.
    with threadpool_limits(1):
        if japanese := [example for example in examples if example.text.is_japanese]:
            trainer = _ColumnTrainer(japanese, start, is_neutral=False)
            model = trainer.train(model, lambda done: on_progress(0.7 * done))
        trainer = _ColumnTrainer(examples, start, is_neutral=True)
        model = trainer.train(model, lambda done: on_progress(0.7 + 0.3 * done))
    return replace(model, weights={cue: row for cue, row in model.weights.items() if any(row)})


class _ColumnTrainer:
    """Trains either the Japanese columns or the language-neutral ones.

    Its arrays hold the points of all the texts, one text after another.
    """

    def __init__(self, examples: Sequence[Example], start: Model, *, is_neutral: bool) -> None:
        self._examples = examples
        self._is_neutral = is_neutral
        neutral = np.eye(len(start.columns))[REGISTERS.index("other_language")]
        self._mixes = [
            neutral if is_neutral and example.text.is_japanese else start.mix(example.text)
            for example in examples
        ]
        self._sizes = [example.text.n_points for example in examples]
        self._truth = np.concatenate([example.truth for example in examples]) * 1.0
        self._lean = np.repeat(
            [_REGISTER_FREEDOM * (mix[0] - mix[1]) for mix in self._mixes], self._sizes
        )

    def train(self, model: Model, on_progress: Callable[[float], None]) -> Model:
        on_progress(0)
        points = self._content_points(model)
        cues = CandidateCues.find(self._examples, model, is_neutral=self._is_neutral)
        on_progress(0.15)
        moves = ridge.fit(points, cues.design)
        cues = cues.with_best_phrases(moves, model)
        if len(cues.names) < len(moves):
            moves = ridge.fit(points, cues.design)
        is_large = len(self._examples) >= _LARGE_SET
        # Products are added in rounds, as the best products of one round are much alike.
        for n_done, count in enumerate(_NEW_PRODUCTS if is_large and not self._is_neutral else ()):
            on_progress(0.35 + 0.1 * n_done)
            cues = cues.with_best_products(points, moves, count)
            moves = ridge.fit(points, cues.design)
        model, design = self._moved(model, cues.names, moves), cues.design
        on_progress(0.7)
        # Later cues correct the scores, so they must see the errors that new texts bring.
        plain = (
            self._held_out_scores(points, design)
            if is_large
            else ridge.predict(points, design, moves)
        )

        learnt = [*layout.LEARNT]
        layouts = [
            layout.values(example.text.word_table, example.n_line_breaks)[: len(learnt)]
            for example in self._examples
        ]
        model = self._fit_on_top(model, learnt, [layouts], [plain])
        if not is_large:
            return model
        # Spacing is learnt on each text with its line breaks and without, as users give both.
        versions = [plain, plain + self._contribution(model, learnt, layouts)]
        edges = np.cumsum(self._sizes)[:-1]
        values = [[*map(spacing.values, np.split(scores, edges))] for scores in versions]
        return self._fit_on_top(model, spacing.NAMES, values, versions)

    def _content_points(self, model: Model) -> ridge.TrainingPoints:
        has_break = np.concatenate([example.n_line_breaks > 0 for example in self._examples])
        # Figures are averaged by text, so a text with many boundaries must not drown the others.
        importance = np.repeat(
            [max(example.n_boundaries, 1) ** -0.5 for example in self._examples], self._sizes
        )
        scores = (
            model.with_joint_cue(example.text, mix, model.content_scores(example.text, mix))
            for example, mix in zip(self._examples, self._mixes, strict=True)
        )
        target = np.maximum(self._truth, _LINE_BREAK_TARGET * has_break)
        return ridge.TrainingPoints(
            target, importance / importance.mean(), np.concatenate([*scores]), self._lean
        )

    def _held_out_scores(self, points: ridge.TrainingPoints, design: ridge.DesignMatrix) -> Scores:
        """Score each text with weights that were fitted without it or its author."""
        scores = np.zeros(len(self._truth))
        for fold in map(set, make_folds(self._examples, _N_INNER_FOLDS, by_author=True)):
            is_held = np.repeat([example in fold for example in self._examples], self._sizes)
            others = replace(points, importance=points.importance * ~is_held)
            scores[is_held] = ridge.predict(points, design, ridge.fit(others, design))[is_held]
        return scores

    def _fit_on_top(
        self, model: Model, cues: list[str], values: list[list[Values]], scores: list[Scores]
    ) -> Model:
        """Fit these cues as corrections to the scores that the earlier cues give.

        `values` and `scores` have an entry for each version of the texts, such as with line breaks
        and without.
        """
        n_versions = len(scores)
        present = np.concatenate([self._contribution(model, cues, version) for version in values])
        points = ridge.TrainingPoints(
            np.tile(self._truth, n_versions),
            np.full(len(present), 1 / n_versions),
            np.concatenate(scores) + present,
            np.tile(self._lean, n_versions),
        )
        dense = np.hstack(
            [of_text for version in values for of_text in version], dtype=np.float32
        ).T
        design = ridge.DesignMatrix(
            dense, ridge.no_columns(len(dense)), np.full(len(cues), _ON_TOP_PENALTY)
        )
        return self._moved(model, cues, ridge.fit(points, design))

    def _contribution(self, model: Model, cues: list[str], values: list[Values]) -> Scores:
        weights = model.matrix(cues)
        return np.concatenate(
            [weights @ mix @ of_text for mix, of_text in zip(self._mixes, values, strict=True)]
        )

    def _moved(self, model: Model, cues: list[str], moves: ridge.Floats) -> Model:
        """Add the fitted moves, each a shared part and a difference, to the model's weights."""
        lean = _REGISTER_FREEDOM
        to_columns = [[0, 0, 1], [0, 0, 0]] if self._is_neutral else [[1, 1, 0], [lean, -lean, 0]]
        # The column of a kind, such as bulletins, moves only if some of the texts are of that kind.
        is_met = np.any(self._mixes, axis=0)[len(REGISTERS) :]
        to_all = np.hstack([np.array(to_columns), np.outer([1, 0], is_met)])
        weights = (model.matrix(cues) + moves @ to_all).round(_DECIMALS) + 0.0
        return model.with_weights(dict(zip(cues, map(tuple, weights.tolist()), strict=True)))
