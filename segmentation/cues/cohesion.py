"""Cues for how much the sentences around a point have in common, in subject and in wording."""

from functools import lru_cache

import numpy as np

from segmentation.cues import Values, at_points, distances, on_both_sides, standardized
from segmentation.cues.terms import UNITS, TermOccurrences

# Sentences before and after the point.
WINDOWS = ((1, 1), (2, 2), (3, 3), (5, 5), (8, 8), (15, 15), (1, 5), (5, 1))
_DIP_WINDOWS, _DIP_REACH = (2, 5), 3
_REACHES = (2, 6)  # sentences over which a neighbour's influence falls to 1/e
_FAR = 8  # sentences, beyond which another counts as distant
_SUBJECT, _FORM = slice(0, 3), slice(3, None)  # of `UNITS`
_STEPS = (-2, -1, 1, 2)  # to the neighbours with which a sentence's form is compared


def _per_unit(units: slice, measures: list[str]) -> list[str]:
    parts = [measure.partition("/") for measure in measures]
    return [f"{name}/{unit}{slash}{rest}" for name, slash, rest in parts for unit in UNITS[units]]


NAMES = [
    *_per_unit(_SUBJECT, [f"overlap/{before}-{after}" for before, after in WINDOWS]),
    *_per_unit(_SUBJECT, [f"dip/{size}" for size in _DIP_WINDOWS]),
    *on_both_sides(
        _per_unit(
            _SUBJECT,
            [f"{way}/{reach}" for reach in _REACHES for way in ("like_later", "like_earlier")]
            + ["like_distant", "like_first"],
        )
        + _per_unit(
            _FORM,
            [f"parallel/{step:+}" for step in _STEPS] + ["like_distant", "like_first", "like_last"],
        )
    ),
]
FORM_NAMES = [name for name in NAMES if any(unit in name for unit in UNITS[_FORM])]


def values(terms: TermOccurrences) -> Values:
    products = sentence_products(terms)
    overlap = window_cosines(products[_SUBJECT], WINDOWS) ** 0.5
    dips = dip_depths(overlap[[WINDOWS.index((size, size)) for size in _DIP_WINDOWS]])
    by_point = np.concatenate([overlap, dips]).reshape(-1, terms.n_sentences - 1)

    lengths = np.sqrt(np.einsum("uii->ui", products)) + np.float32(1e-6)
    cosines = products / lengths[:, :, None] / lengths[:, None, :]
    by_sentence = [_subject_likeness(np.sqrt(cosines[_SUBJECT])), _form_likeness(cosines[_FORM])]
    return np.concatenate([standardized(by_point), at_points(np.concatenate(by_sentence))])


def sentence_products(terms: TermOccurrences) -> Values:
    """Compute the sentences' inner products, as (n_units, n_sentences, n_sentences).

    A sentence's vector has the square root of its TF-IDF length, so long ones count a little more.
    """
    lengths = np.sqrt(terms.total([terms.idf**2])[0])
    shared = np.flatnonzero(terms.n_with > 1)  # the others only add to the diagonal
    unit, sentence = terms.unit[shared], terms.sentence[shared]
    column = np.cumsum(np.isinf(terms.since[shared]))
    vectors = np.zeros((column.max(initial=0) + 1, terms.n_sentences), np.float32)
    vectors[column, sentence] = terms.idf[shared] / np.sqrt(lengths[unit, sentence])
    edges = np.append(column, len(vectors))[np.searchsorted(unit, np.arange(terms.n_units + 1))]
    products = np.array([of_unit.T @ of_unit for of_unit in np.split(vectors, edges)[1:-1]])
    np.einsum("uii->ui", products)[:] = lengths
    return products


def window_cosines(products: Values, windows: tuple[tuple[int, int], ...]) -> Values:
    """Compare the sentences before and after each point, as (n_windows, n_units, n_points)."""
    n_units, n_sentences, _ = products.shape
    sums = np.zeros((n_units, n_sentences + 1, n_sentences + 1))
    sums[:, 1:, 1:] = products
    np.cumsum(sums, axis=2, out=sums)
    np.cumsum(sums, axis=1, out=sums)
    before, after = np.array(windows).T[:, :, None]
    middle = np.arange(1, n_sentences)[None]
    start, stop = np.maximum(middle - before, 0), np.minimum(middle + after, n_sentences)
    # `sums` is symmetric, so six of its entries give all three rectangles.
    corners = (
        (middle, middle),
        (start, middle),
        (middle, stop),
        (start, stop),
        (start, start),
        (stop, stop),
    )
    centre, top, right, outer, first, last = (
        sums.reshape(n_units, -1).take(row * (n_sentences + 1) + column, axis=1)
        for row, column in corners
    )
    across = right - centre - outer + top
    left_square = centre - 2 * top + first
    right_square = last - 2 * right + centre
    cosines: Values = np.maximum(across - 1e-9, 0) / np.sqrt(
        np.maximum(left_square * right_square, 1e-3)
    )
    return cosines.transpose(1, 0, 2)


def dip_depths(overlap: Values) -> Values:
    """Measure how far the overlap lies below the highest within reach on either side."""
    left, right = overlap.copy(), overlap.copy()
    for shift in range(1, _DIP_REACH + 1):
        np.maximum(left[..., shift:], overlap[..., :-shift], out=left[..., shift:])
        np.maximum(right[..., :-shift], overlap[..., shift:], out=right[..., :-shift])
    return left + right - 2 * overlap


def _subject_likeness(likeness: Values) -> Values:
    """Measure each sentence's likeness to later, earlier and distant ones, and to the first."""
    n_sentences = likeness.shape[-1]
    near = likeness.transpose(1, 0, 2) @ _neighbourhoods(n_sentences)  # sentence, unit, kind
    like_first = likeness[:, 0].copy()
    like_first[:, 0] = like_first[:, 1:].mean(axis=1)
    rows = near.transpose(2, 1, 0).reshape(-1, n_sentences)
    return standardized(np.concatenate([rows, like_first]))


def _form_likeness(cosines: Values) -> Values:
    """Measure how each sentence's opening and ending repeat those of others.

    A list repeats its neighbours' form, and a section's opening repeats that of other openings.
    """
    n_sentences = cosines.shape[-1]
    distance, places = distances(n_sentences), np.arange(n_sentences)
    cosines = cosines * (distance != 0)
    others = places + np.array(_STEPS)[:, None]
    others = np.where((others >= 0) & (others < n_sentences), others, places)
    parallel = cosines[:, places, others].transpose(1, 0, 2)
    distant = (cosines * (abs(distance) > _FAR // 2)).max(axis=2)
    rows = np.concatenate([parallel, [distant, cosines[:, 0], cosines[:, -1]]])
    return np.asarray(4 * rows.reshape(-1, n_sentences))


@lru_cache(64)
def _neighbourhoods(n_sentences: int) -> Values:
    """Give the weights for averaging over others, as (n_sentences, n_sentences, n_kinds)."""
    ahead = np.arange(1 - n_sentences, n_sentences)
    by_distance = [
        np.exp(-abs(ahead) / reach) * (way * ahead > 0) for reach in _REACHES for way in (1, -1)
    ]
    table = np.array([*by_distance, abs(ahead) > _FAR], np.float32)
    table[table < 1e-6] = 0  # arithmetic on subnormal numbers is very slow
    weights: Values = table.take(distances(n_sentences) + n_sentences - 1, axis=1)
    weights /= weights.sum(axis=2, keepdims=True) + 0.5
    return weights.transpose(1, 2, 0)
