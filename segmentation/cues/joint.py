"""The cue that weighs all the cuts of a text together.

A segmentation's score is the sum of its boundaries' scores and of its paragraphs' scores, and a
paragraph scores well when it holds together and has a usual length. Summing over all segmentations
gives each point's log odds of being a boundary. The cue is what that adds to the point's own score.
"""

import numpy as np

from segmentation.cues import Values, bayes
from segmentation.subjects import UNITS, Subjects, cosines

NAME = "whole_paragraphs"
MAX_SENTENCES = 48  # in a paragraph

# What is measured of a paragraph. Model files hold these names, so they must never change.
MEASURES = [
    *(f"repeats/{unit}" for unit in UNITS),
    *(
        f"{measure}/{unit}"
        for unit in ("words", "meanings")
        for measure in ("agreement", "density", "best_links", "like_first")
    ),
    "length/log",
    "length/log_squared",
    "length/1",
    "length/2",
]
_MIN_PROBABILITY = 1e-12


def measure_paragraphs(subjects: Subjects) -> Values:
    """Measure every run of sentences, as (n_sentences, n_lengths, n_measures).

    At [i, k] is the paragraph of sentences i to i + k. Those that pass the end mean nothing.
    """
    n_sentences = subjects.n_sentences
    longest = min(MAX_SENTENCES, n_sentences)
    size = np.broadcast_to(np.arange(1, longest + 1), (n_sentences, longest))
    rows = [
        *bayes.paragraph_scores(subjects.terms(), longest),
        *_cohesion(subjects.word_products, longest),
        *_cohesion(subjects.meaning_products(is_centred=True), longest),
        np.log(size),
        np.log(size) ** 2,
        size == 1,
        size == 2,
    ]
    return np.stack(rows, axis=2, dtype=np.float32)


def _cohesion(products: Values, longest: int) -> list[Values]:
    """Measure in four ways how much the sentences of each run are alike."""
    n_sentences, likeness = len(products), cosines(products)
    first, steps = np.arange(n_sentences)[:, None], np.arange(longest)
    last = np.minimum(first + steps, n_sentences - 1)
    # A sentence's vector has the square root of its length, so long ones count a little more.
    weights = products.diagonal() ** 0.25
    weights = weights / (weights.mean() + 1e-6)
    earlier = np.maximum(first - steps, 0)
    behind = likeness[first, earlier] * (steps > 0)  # at [j, d]: with the sentence d before j
    pairs = (2 * weights[:, None] * weights[earlier] * behind).cumsum(axis=1)[last, steps]
    squared_length = (pairs + weights[last] ** 2).cumsum(axis=1)
    best = np.maximum.accumulate(np.sqrt(np.maximum(behind, 0)), axis=1)[last, steps]
    return [
        np.sqrt(np.maximum(squared_length, 0)),
        pairs.cumsum(axis=1) / (steps + 2),
        best.cumsum(axis=1),
        behind[last, steps].cumsum(axis=1) / np.sqrt(steps + 1),
    ]


def values(paragraph_scores: Values, point_scores: Values) -> Values:
    """Give the cue at each point, from the scores of all runs and the points' other cues."""
    scores = paragraph_scores + np.append(0, point_scores)[:, None]
    (log_probability,) = bayes.boundary_log_probabilities(scores[None])
    log_none = np.log(np.maximum(-np.expm1(log_probability), _MIN_PROBABILITY))
    return np.asarray(log_probability - log_none - point_scores)
