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
    products = np.array([subjects.word_products, subjects.meaning_products(is_centred=True)])
    cohesion, size = _cohesion(products, longest), np.arange(1, longest + 1)
    measures = np.empty((len(MEASURES), n_sentences, longest), np.float32)
    of_terms, of_cohesion = len(UNITS), len(UNITS) + len(products) * len(cohesion)
    measures[:of_terms] = bayes.paragraph_scores(subjects.terms(), longest)
    for place, by_unit in enumerate(cohesion, of_terms):
        measures[place : of_cohesion : len(cohesion)] = by_unit
    lengths = np.array([np.log(size), np.log(size) ** 2, size == 1, size == 2])
    measures[of_cohesion:] = lengths[:, None]
    return measures.transpose(1, 2, 0)


def _cohesion(products: Values, longest: int) -> list[Values]:
    """Measure in four ways how much the sentences of each run are alike, for each unit."""
    n_units, n_sentences, _ = products.shape
    first, steps = np.arange(n_sentences)[:, None], np.arange(longest)
    last, earlier = np.minimum(first + steps, n_sentences - 1), np.maximum(first - steps, 0)
    # A sentence's vector has the square root of its length, so long ones count a little more.
    weights = products.diagonal(axis1=1, axis2=2) ** 0.25
    weights /= weights.mean(axis=1, keepdims=True) + 1e-6
    # At [u, j, d] is the likeness of sentence j to the one d before it.
    behind = cosines(products).reshape(n_units, -1).take(first * n_sentences + earlier, axis=1)
    behind[:, :, 0] = 0
    weighted = 2 * weights[:, :, None] * weights.take(earlier, axis=1) * behind
    best = np.maximum.accumulate(np.sqrt(np.maximum(behind, 0)), axis=2)
    # A run's measure is the sum of what each of its sentences adds to those before it in the run.
    added = np.array([weighted.cumsum(axis=2), best, behind]).reshape(-1, n_sentences * longest)
    sums = added.take(last * longest + steps, axis=1).cumsum(axis=2)
    pairs, best_links, like_first = sums.reshape(-1, n_units, n_sentences, longest)
    squared_length = pairs + (weights**2).take(last, axis=1).cumsum(axis=2)
    return [
        np.sqrt(np.maximum(squared_length, 0)),
        pairs / (steps + 2),
        best_links,
        like_first / np.sqrt(steps + 1),
    ]


def values(paragraph_scores: Values, point_scores: Values) -> Values:
    """Give the cue at each point, from the scores of all runs and the points' other cues."""
    scores = paragraph_scores + np.append(0, point_scores)[:, None]
    (log_probability,) = bayes.boundary_log_probabilities(scores[None])
    log_none = np.log(np.maximum(-np.expm1(log_probability), _MIN_PROBABILITY))
    return np.asarray(log_probability - log_none - point_scores)
