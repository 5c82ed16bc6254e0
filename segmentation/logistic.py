"""Trains weights for all cues, so that a point's score is the log odds of a boundary.

Training moves a model's weights no further than the examples justify, so it can start from
nothing or adapt a trained model. It goes in the order of scoring: content, line breaks, spacing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from segmentation import ridge
from segmentation.cues import SIDES, Values, layout, paper, spacing, wording
from segmentation.cues.catalogue import CONSTANT, MEASURED_NAMES, is_language_neutral, parse
from segmentation.folds import make_folds
from segmentation.labelled import Example
from segmentation.model import REGISTERS, Model, Scores

UNTRAINED = Model(
    "logistic",
    {cue: (weight,) * len(REGISTERS) for cue, weight in {CONSTANT: -2.5, **layout.PRESET}.items()},
    REGISTERS,
)

# Chosen by cross-validation, with no author on both sides.
_CONSTANT_PENALTY, _DENSE_PENALTY, _WORDING_PENALTY, _LATE_PENALTY = 1.0, 150.0, 45.0, 10.0
_REGISTER_FREEDOM = 0.7  # how far essays and reference texts may differ, against a shared move
_LINE_BREAK_TARGET = 0.07  # a paragraph's end is a weak boundary, and there are many to learn from
_MAX_NEW_PHRASES = 2000
_MIN_TEXTS_PER_PHRASE = 12  # in a large set
_MIN_TEXTS_FOR_SPACING = 100
_N_INNER_FOLDS = 3

_DENSE_NAMES = [CONSTANT, *paper.NAMES, *MEASURED_NAMES]
_NEUTRAL = np.array([0.0, 0, 1])
_DECIMALS = 3


def train(start: Model, examples: Sequence[Example], on_progress: Callable[[float], None]) -> Model:
    """Japanese texts train all columns; the last also learns from the others, by neutral cues."""
    model = start
    if japanese := [example for example in examples if example.text.is_japanese]:
        model = _Run(japanese, is_neutral=False).train(model, lambda done: on_progress(0.7 * done))
    model = _Run(examples, is_neutral=True).train(model, lambda done: on_progress(0.7 + 0.3 * done))
    return replace(model, weights={cue: row for cue, row in model.weights.items() if any(row)})


class _Run:
    """Trains either the two Japanese columns or the neutral one. Arrays have all texts' points."""

    def __init__(self, examples: Sequence[Example], *, is_neutral: bool) -> None:
        self._examples = examples
        self._is_neutral = is_neutral
        self._mixes = [_NEUTRAL if is_neutral else UNTRAINED.mix(own.text) for own in examples]
        self._sizes = [example.text.n_points for example in examples]
        self._truth = np.concatenate([example.truth for example in examples]) * 1.0
        self._lean = np.repeat(
            [_REGISTER_FREEDOM * (mix[0] - mix[1]) for mix in self._mixes], self._sizes
        )

    def train(self, model: Model, on_progress: Callable[[float], None]) -> Model:
        on_progress(0)
        points = self._content_points(model)
        cues, table = self._content_table(model)
        on_progress(0.2)
        moves = ridge.fit(points, table)
        kept = _worth_keeping(table, moves, np.array([cue in model.weights for cue in cues]))
        if not kept.all():
            on_progress(0.5)
            cues, table = np.array(cues, object)[kept].tolist(), table.with_columns(kept)
            moves = ridge.fit(points, table)
        model = self._moved(model, cues, moves)
        on_progress(0.7)
        is_large = len(self._examples) >= _MIN_TEXTS_FOR_SPACING
        # Later cues correct the scores, so they must see the errors that new texts bring.
        plain = (
            self._held_out_scores(points, table)
            if is_large
            else ridge.predict(points, table, moves)
        )

        layouts = [layout.values(own.text.word_table, own.n_line_breaks) for own in self._examples]
        model = self._fit_late(model, layout.NAMES, [layouts], [plain])
        if not is_large:
            return model
        # On each text with its line breaks and without, as the model will meet both.
        versions = [plain, plain + self._contribution(model, layout.NAMES, layouts)]
        edges = np.cumsum(self._sizes)[:-1]
        values = [[*map(spacing.values, np.split(scores, edges))] for scores in versions]
        return self._fit_late(model, spacing.NAMES, values, versions)

    def _content_points(self, model: Model) -> ridge.Points:
        has_break = np.concatenate([example.n_line_breaks > 0 for example in self._examples])
        # Figures are averaged by text, so a text with many boundaries must not drown the others.
        importance = np.repeat(
            [max(own.n_boundaries, 1) ** -0.5 for own in self._examples], self._sizes
        )
        scores = map(
            model.content_scores, [example.text for example in self._examples], self._mixes
        )
        target = np.maximum(self._truth, _LINE_BREAK_TARGET * has_break)
        return ridge.Points(
            target, importance / importance.mean(), np.concatenate([*scores]), self._lean
        )

    def _content_table(self, model: Model) -> tuple[list[str], ridge.Table]:
        names = [cue for cue in _DENSE_NAMES if not self._is_neutral or is_language_neutral(cue)]
        rows = np.isin(_DENSE_NAMES, names)
        dense = np.concatenate([_dense_values(example)[rows].T for example in self._examples])
        sides = [
            _phrase_table(self._examples, side, model) for side in SIDES if not self._is_neutral
        ]
        phrases = [cue for cues, _ in sides for cue in cues]
        sparse = hstack([_no_phrases(len(dense)), *(fired for _, fired in sides)], format="csr")
        penalties = [
            _CONSTANT_PENALTY,
            *[_DENSE_PENALTY] * (len(names) - 1),
            *(_WORDING_PENALTY / wording.FREEDOM[parse(cue)[:2]] ** 2 for cue in phrases),
        ]
        return [*names, *phrases], ridge.Table(dense, sparse, np.array(penalties))

    def _held_out_scores(self, points: ridge.Points, table: ridge.Table) -> Scores:
        scores = np.zeros(len(self._truth))
        for fold in map(set, make_folds(self._examples, _N_INNER_FOLDS, by_author=True)):
            is_held = np.repeat([example in fold for example in self._examples], self._sizes)
            others = replace(points, importance=points.importance * ~is_held)
            scores[is_held] = ridge.predict(points, table, ridge.fit(others, table))[is_held]
        return scores

    def _fit_late(
        self, model: Model, cues: list[str], values: list[list[Values]], scores: list[Scores]
    ) -> Model:
        """`values` and `scores` have an entry for each version of the texts."""
        n_versions = len(scores)
        present = np.concatenate([self._contribution(model, cues, own) for own in values])
        points = ridge.Points(
            np.tile(self._truth, n_versions),
            np.full(len(present), 1 / n_versions),
            np.concatenate(scores) + present,
            np.tile(self._lean, n_versions),
        )
        dense = np.hstack([own for version in values for own in version], dtype=np.float32).T
        table = ridge.Table(dense, _no_phrases(len(dense)), np.full(len(cues), _LATE_PENALTY))
        return self._moved(model, cues, ridge.fit(points, table))

    def _contribution(self, model: Model, cues: list[str], values: list[Values]) -> Scores:
        weights = model.matrix(cues)
        return np.concatenate(
            [weights @ mix @ own for mix, own in zip(self._mixes, values, strict=True)]
        )

    def _moved(self, model: Model, cues: list[str], moves: ridge.Floats) -> Model:
        """`moves` has shared weights and differences."""
        lean = _REGISTER_FREEDOM
        to_columns = [[0, 0, 1], [0, 0, 0]] if self._is_neutral else [[1, 1, 0], [lean, -lean, 0]]
        weights = (model.matrix(cues) + moves @ np.array(to_columns)).round(_DECIMALS) + 0.0
        return model.with_weights(dict(zip(cues, map(tuple, weights.tolist()), strict=True)))


def _dense_values(example: Example) -> Values:
    text = example.text
    return np.vstack([np.ones(text.n_points, np.float32), text.paper_values, text.measured_values])


def _no_phrases(n_points: int) -> csr_array:
    return csr_array((n_points, 0), dtype=np.float32)


def _worth_keeping(table: ridge.Table, moves: ridge.Floats, is_known: ridge.Mask) -> ridge.Mask:
    """All but the new phrases that matter least, which keeps the model's file small."""
    n_dense = table.dense.shape[1]
    worth = table.worth(moves)
    worth[:n_dense] = worth[is_known] = np.inf
    kept = np.zeros(len(worth), np.bool_)
    kept[np.argsort(-worth, stable=True)[: np.isinf(worth).sum() + _MAX_NEW_PHRASES]] = True
    return kept


def _phrase_table(
    examples: Sequence[Example], side: str, model: Model
) -> tuple[list[str], csr_array]:
    """One side's phrases that the model has or that enough texts share, and where they fire."""
    is_read = np.array([(side, measure) in wording.FREEDOM for measure in wording.MEASURES])
    columns, n_points = [], 0
    for number, text in enumerate(example.text for example in examples):
        entries, points = text.wording.at_points(side)
        is_known = np.isin(entries, model.find_phrases(text, side)[0])
        keys = text.wording.keys[entries].view(np.int64)
        own = np.array([keys, points + n_points, np.full(len(keys), number), entries, is_known])
        columns.append(own[:, is_read[text.wording.measure[entries]]])
        n_points += text.n_points
    keys, points, texts, entries, is_known = np.hstack(columns)
    _, first, phrase = np.unique(keys, return_index=True, return_inverse=True)
    n_texts_with = np.bincount(np.unique(phrase * len(examples) + texts) // len(examples))
    min_texts = min(_MIN_TEXTS_PER_PHRASE, 1 + len(examples) // 20)
    chosen = np.flatnonzero((n_texts_with >= min_texts) | (is_known[first] > 0))
    names = [examples[texts[at]].text.wording.name(side, entries[at]) for at in first[chosen]]
    fired = csr_array((np.ones(len(keys), np.float32), (points, phrase)), (n_points, len(first)))
    return sorted(names), fired[:, chosen[sorted(range(len(names)), key=names.__getitem__)]]
