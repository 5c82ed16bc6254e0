"""Chooses the cues that logistic training may weigh, above all the phrases and products."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from segmentation import ridge
from segmentation.cues import SIDES, Indices, products, wording
from segmentation.cues.catalogue import CONSTANT, PLAIN_NAMES, is_language_neutral, parse
from segmentation.labelled import Example
from segmentation.model import Model

# These were chosen by cross-validation, with no author on both sides.
_CONSTANT_PENALTY, _PLAIN_PENALTY, _PRODUCT_PENALTY, _WORDING_PENALTY = 1.0, 150.0, 1400.0, 45.0
_MAX_NEW_PHRASES = 3000
# A phrase must be in this many texts of a large set. A small set needs fewer, but never only one,
# or the model would quote a single text.
_MIN_TEXTS_PER_PHRASE = 12


@dataclass(frozen=True)
class CandidateCues:
    """The cues' names, and their values at all the training points.

    The dense columns are the constant, the plain cues and then the products. The sparse ones are
    the phrases.
    """

    dense_names: list[str]
    phrase_names: list[str]
    design: ridge.DesignMatrix

    @property
    def names(self) -> list[str]:
        return [*self.dense_names, *self.phrase_names]

    @classmethod
    def find(cls, examples: Sequence[Example], model: Model, *, is_neutral: bool) -> Self:
        """Gather every plain cue, the model's phrases, and those that enough texts share."""
        is_used = [not is_neutral or is_language_neutral(cue) for cue in PLAIN_NAMES]
        plain = np.concatenate([example.text.plain_values[is_used].T for example in examples])
        sides = [_shared_phrases(examples, side, model) for side in SIDES if not is_neutral]
        phrases = [cue for cues, _ in sides for cue in cues]
        penalties = [
            _CONSTANT_PENALTY,
            *[_PLAIN_PENALTY] * sum(is_used),
            *(_WORDING_PENALTY / wording.FREEDOM[parse(cue)[:2]] ** 2 for cue in phrases),
        ]
        design = ridge.DesignMatrix(
            np.insert(plain, 0, 1, axis=1),
            hstack([ridge.no_columns(len(plain)), *(fired for _, fired in sides)], format="csr"),
            np.array(penalties),
        )
        return cls([CONSTANT, *compress(PLAIN_NAMES, is_used)], phrases, design)

    def with_best_phrases(self, weights: ridge.Floats, model: Model) -> Self:
        """Drop the new phrases that matter least, which keeps the model's file small."""
        n_dense = len(self.dense_names)
        is_known = np.array([cue in model.weights for cue in self.phrase_names], np.bool_)
        usefulness = np.where(is_known, np.inf, self.design.usefulness(weights[n_dense:]))
        kept = np.zeros(len(usefulness), np.bool_)
        kept[np.argsort(-usefulness, stable=True)[: is_known.sum() + _MAX_NEW_PHRASES]] = True
        dense_penalties, penalties = np.split(self.design.penalties, [n_dense])
        design = ridge.DesignMatrix(
            self.design.dense,
            self.design.sparse[:, kept],
            np.append(dense_penalties, penalties[kept]),
        )
        return type(self)(self.dense_names, [*compress(self.phrase_names, kept)], design)

    def with_best_products(
        self, points: ridge.TrainingPoints, weights: ridge.Floats, count: int
    ) -> Self:
        """Add the products that would most reduce the errors left by these weights."""
        n_plain = sum(products.SIGN not in name for name in self.dense_names)
        plain = self.design.dense[:, :n_plain]
        variance = np.maximum(plain.var(axis=0), 0.1)
        scaled = np.clip((plain - plain.mean(axis=0)) / np.sqrt(variance), -3, 3)
        probability = expit(ridge.predict(points, self.design, weights))
        error, spread = (
            (points.importance * amount).astype(np.float32)
            for amount in (points.target - probability, probability * (1 - probability))
        )
        # How far the loss would fall with one Newton step on each product alone.
        gain = np.triu(
            ((scaled.T * error) @ scaled) ** 2
            / ((scaled.T**2 * spread) @ scaled**2 + _PRODUCT_PENALTY)
        )
        ranked = np.argsort(-gain.ravel(), stable=True)[
            : min(len(self.dense_names) + count, np.count_nonzero(gain))
        ]
        named = {
            self._product_name(pair): pair for pair in np.column_stack(np.divmod(ranked, n_plain))
        }
        names = [name for name in named if name not in self.dense_names][:count]
        pairs = np.array([named[name] for name in names], np.intp).reshape(-1, 2)
        design = ridge.DesignMatrix(
            np.hstack([self.design.dense, products.values(plain.T, pairs).T]),
            self.design.sparse,
            np.insert(
                self.design.penalties,
                len(self.dense_names),
                _PRODUCT_PENALTY * variance[pairs].prod(axis=1),
            ),
        )
        return type(self)([*self.dense_names, *names], self.phrase_names, design)

    def _product_name(self, pair: Indices) -> str:
        return products.SIGN.join(self.dense_names[column] for column in pair)


def _shared_phrases(
    examples: Sequence[Example], side: str, model: Model
) -> tuple[list[str], csr_array]:
    """Find one side's phrases that the model has or enough texts share, and where they fire."""
    is_read = np.array([(side, measure) in wording.FREEDOM for measure in wording.MEASURES])
    columns, n_points = [], 0
    for number, text in enumerate(example.text for example in examples):
        entries, points = text.wording.at_points(side)
        is_known = np.isin(entries, model.find_phrases(text, side)[0])
        keys = text.wording.keys[entries].view(np.int64)
        of_text = np.array([keys, points + n_points, np.full(len(keys), number), entries, is_known])
        columns.append(of_text[:, is_read[text.wording.measure[entries]]])
        n_points += text.n_points
    keys, points, texts, entries, is_known = np.hstack(columns)
    _, first, phrase = np.unique(keys, return_index=True, return_inverse=True)
    n_texts_with = np.bincount(np.unique(phrase * len(examples) + texts) // len(examples))
    min_texts = np.clip(1 + len(examples) // 20, 2, _MIN_TEXTS_PER_PHRASE)
    chosen = np.flatnonzero((n_texts_with >= min_texts) | (is_known[first] > 0))
    names = [examples[texts[at]].text.wording.name(side, entries[at]) for at in first[chosen]]
    fired = csr_array((np.ones(len(keys), np.float32), (points, phrase)), (n_points, len(first)))
    return sorted(names), fired[:, chosen[sorted(range(len(names)), key=names.__getitem__)]]
