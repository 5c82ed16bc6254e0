"""The cues, one family to a module. Each gives its names and their values at every point.

A cue's name is its parts joined by slashes: the sentence that it reads (`next` or `previous`),
if only one; what it measures; and details, such as the unit and the window.
"""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating]  # (n_cues, n_points), or (n_cues, n_sentences) where so named
Indices = NDArray[np.intp]

NEXT, PREVIOUS = SIDES = ("next", "previous")


def on_both_sides(measures: list[str]) -> list[str]:
    """Name each measure once for the next sentence and once for the previous one."""
    return [f"{side}/{measure}" for side in SIDES for measure in measures]


def at_points(by_sentence: Values) -> Values:
    """Turn values of sentences into values of points, in the order of `on_both_sides`."""
    return np.concatenate([by_sentence[:, 1:], by_sentence[:, :-1]])


def standardized(values: Values) -> Values:
    """Put each row in standard deviations from its mean, so that a writer's habits cancel out."""
    n_columns = values.shape[-1]
    centred = values - values.sum(axis=-1, keepdims=True) / n_columns
    spread = np.sqrt((centred * centred).sum(axis=-1, keepdims=True) / n_columns)
    scaled: Values = centred / (spread + 1e-4)
    return scaled


def distances(n_sentences: int) -> Indices:
    """Make a table that says at [i, j] how far sentence j lies after sentence i."""
    places = np.arange(n_sentences)
    return places - places[:, None]


def differs_from_last(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Mark the first value, and each that is not the same as the one before it."""
    differs = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs
