"""Adds columns for bulletins and speeches to a model of prose, with the means to tell them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from segmentation import joint_training, ridge, traits
from segmentation.analysis import AnalysedText
from segmentation.cues import Values, joint, layout, paper, shape, signposts, spacing, turns
from segmentation.cues.catalogue import CONSTANT, MEASURED_NAMES, PLAIN_NAMES, is_language_neutral
from segmentation.kinds import (
    BULLETIN,
    KINDS,
    MIN_SENTENCES,
    OTHER_LANGUAGE_BULLETIN,
    SPEECH,
    TextKinds,
)
from segmentation.labelled import Example
from segmentation.model import REGISTERS, REGISTERS_AND_KINDS, Model


class _Recipe(NamedTuple):
    """What a kind's column may weigh. The penalties were chosen on held-out texts."""

    penalties: dict[str, float]  # by cue
    paragraph_penalty: float
    fixed: dict[str, float]  # weights that are set by reasoning
    trait_names: list[str]  # that tell the kind
    importance: float = 1  # of each of its texts in learning to tell it, against any other text


# It stands for the whole score that the model of prose gives, with both its Japanese columns alike.
_PROSE, _PROSE_MIX = "prose", np.array([0.5, 0.5, 0])
# Bulletins that are made from articles lack a newsreader's links, so those cannot be learnt.
_NEWSREADER = {
    "next/signpost/moves_on": 2.0,
    "next/signpost/announces": 2.0,
    "previous/signpost/announces": -4.0,
    "next/signpost/closes": -3.0,
    "previous/signpost/closes": 2.0,
    "next/new_subject": 0.0,
    "next/same_subject": 0.0,
}
_NEWS_SIGNPOSTS = dict.fromkeys([cue for cue in signposts.NAMES if cue not in _NEWSREADER], 3.0)
_RECIPES = {
    # More cues gained nothing on Japanese bulletins, and would take longer to compute.
    BULLETIN: _Recipe(
        _NEWS_SIGNPOSTS | dict.fromkeys(paper.NAMES, 3.0), 1, _NEWSREADER, traits.COHESION_NAMES
    ),
    OTHER_LANGUAGE_BULLETIN: _Recipe(
        _NEWS_SIGNPOSTS
        | {
            cue: 300.0 if cue in MEASURED_NAMES else 3.0
            for cue in PLAIN_NAMES
            if is_language_neutral(cue) and cue not in shape.POSITION_NAMES
        },
        1,
        _NEWSREADER,
        traits.COHESION_NAMES,
    ),
    # It has no learnt wording of its own, since the speeches' licence is not stated.
    SPEECH: _Recipe(
        dict.fromkeys([*signposts.NAMES, _PROSE], 1.0),
        30,
        {"next/uncertain_start": -1.0},
        traits.ADDRESS_NAMES,
        10,
    ),
}
_CONSTANT_PENALTY = 0.01
_TRAIT_PENALTY = 0.1
_DECIMALS = 3


class KindWeights(NamedTuple):
    """What is learnt for one kind."""

    weights: dict[str, float]
    paragraph_weights: Values  # in the order of `joint.MEASURES`
    trait_weights: dict[str, float]


def without_kinds(model: Model) -> Model:
    """Give the model of prose that a model with kinds was made from."""
    rows = {cue: row[: len(REGISTERS)] for cue, row in model.weights.items()}
    weights = {cue: row for cue, row in rows.items() if any(row)}
    return replace(model, weights=weights, columns=REGISTERS, kinds=None)


def train_column(
    kind: str, prose: Model, examples: Sequence[Example], others: Sequence[AnalysedText]
) -> KindWeights:
    """Learn where texts of a kind are cut, and how they differ from the `others`."""
    recipe = _RECIPES[kind]
    usable = [example for example in examples if _fits_one_stretch(example)]
    cues = [CONSTANT, *recipe.penalties]
    dense = np.vstack([_values(cues, prose, example.text) for example in usable], dtype=np.float32)
    penalties = np.array([_CONSTANT_PENALTY, *recipe.penalties.values()])
    fitted, paragraph_weights = joint_training.fit(
        [joint_training.JointText(one.text.paragraph_measures[0], one.truth) for one in usable],
        ridge.DesignMatrix(dense, ridge.no_columns(len(dense)), penalties),
        recipe.paragraph_penalty,
    )
    weights = dict(zip(cues, fitted.tolist(), strict=True))
    share = weights.pop(_PROSE, 0)
    for cue in prose.weights.keys() - {*spacing.NAMES} if share else ():
        weights[cue] = weights.get(cue, 0) + share * float(_PROSE_MIX @ prose.weights[cue])
    weights |= recipe.fixed | layout.LEARNT | layout.FIXED | {joint.NAME: 1.0}
    texts = [example.text for example in examples]
    return KindWeights(weights, paragraph_weights, _tell_apart(texts, others, recipe))


def with_kinds(prose: Model, columns: Mapping[str, KindWeights]) -> Model:
    """Give a model of prose a column for each of `KINDS`, and the cues for speakers' turns."""

    def rows(tables: list[dict[str, float]], names: Sequence[str]) -> dict[str, tuple[float, ...]]:
        return {
            name: tuple(round(table.get(name, 0), _DECIMALS) + 0.0 for table in tables)
            for name in names
        }

    learnt = [columns[kind] for kind in KINDS]
    cues = [*dict.fromkeys([*prose.weights, joint.NAME, *signposts.NAMES, *PLAIN_NAMES])]
    added = rows([column.weights for column in learnt], cues)
    weights = {cue: (*prose.matrix([cue])[0].tolist(), *added[cue]) for cue in cues}
    weights |= {cue: (weight,) * len(REGISTERS_AND_KINDS) for cue, weight in turns.FIXED.items()}
    of_paragraphs = [
        dict(zip(joint.MEASURES, column.paragraph_weights.tolist(), strict=True))
        for column in learnt
    ]
    kinds = TextKinds(
        rows([column.trait_weights for column in learnt], traits.NAMES),
        rows(of_paragraphs, joint.MEASURES),
    )
    weights = {cue: row for cue, row in weights.items() if any(row)}
    return replace(prose, weights=weights, columns=REGISTERS_AND_KINDS, kinds=kinds)


def _fits_one_stretch(example: Example) -> bool:
    """Tell whether the text is measured whole, and has no paragraph too long to be measured."""
    sizes = np.diff([-1, *np.flatnonzero(example.truth), example.text.n_points])
    return len(example.text.paragraph_measures) == 1 and sizes.max() <= joint.MAX_SENTENCES


def _values(cues: list[str], prose: Model, text: AnalysedText) -> Values:
    rows = {CONSTANT: np.ones(text.n_points)}
    rows |= zip(signposts.NAMES, text.signpost_values, strict=True)
    rows |= zip(paper.NAMES, text.paper_values, strict=True)
    if _PROSE in cues:
        rows[_PROSE] = prose.content_scores(text, _PROSE_MIX)
    if not rows.keys() >= {*cues}:
        rows |= zip(MEASURED_NAMES, text.measured_values, strict=True)
    return np.array([rows[cue] for cue in cues]).T


def _tell_apart(
    texts: Sequence[AnalysedText], others: Sequence[AnalysedText], recipe: _Recipe
) -> dict[str, float]:
    """Fit the weights of the traits, so that their sum is the log odds of the kind."""
    of_kind, of_others = (
        [text.traits for text in group if len(text.sentences) >= MIN_SENTENCES]
        for group in (texts, others)
    )
    names = recipe.trait_names
    values = np.array([*of_kind, *of_others])[:, [*map(traits.NAMES.index, names)]]
    mean, spread = values.mean(axis=0), values.std(axis=0)
    dense = np.insert((values - mean) / spread, 0, 1, axis=1).astype(np.float32)
    zeros, is_kind = np.zeros(len(values)), np.arange(len(values)) < len(of_kind)
    fitted = ridge.fit(
        ridge.TrainingPoints(
            is_kind * 1.0, np.where(is_kind, recipe.importance, 1.0), zeros, zeros
        ),
        ridge.DesignMatrix(
            dense, ridge.no_columns(len(dense)), np.full(len(names) + 1, _TRAIT_PENALTY)
        ),
    )[:, 0]
    weights = fitted[1:] / spread
    constant = float(fitted[0] - weights @ mean)
    return {"constant": constant, **dict(zip(names, weights.tolist(), strict=True))}
