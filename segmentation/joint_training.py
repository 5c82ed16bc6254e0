"""Trains the weights of points and of paragraphs together, as a semi-Markov random field."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from segmentation.cues import Indices, Values, bayes
from segmentation.model import Cuts
from segmentation.ridge import DesignMatrix, Floats

_SEARCH = {"maxiter": 60, "ftol": 1e-5}
_CURVATURE = 0.03  # of the loss at a typical point


class JointText(NamedTuple):
    """A training text. Its points are the next `len(truth)` rows of the design matrix."""

    paragraphs: Values  # as `joint.measure_paragraphs` gives them
    truth: Cuts


class _Batch(NamedTuple):
    """Texts with equally many sentences."""

    paragraphs: Values  # (n_texts, n_sentences, n_lengths, n_measures)
    points: Indices  # (n_texts, n_points): rows of the design matrix


def fit(
    texts: Sequence[JointText], design: DesignMatrix, paragraph_penalty: float
) -> tuple[Floats, Floats]:
    """Find the likeliest weights for the design's columns, and for the paragraphs' measures."""
    batches, truth = _batches(texts), np.concatenate([text.truth for text in texts])
    true_measures = np.sum([_true_measures(text) for text in texts], axis=0)
    n_dense, n_measures = design.dense.shape[1], len(true_measures)
    # The measures' weights come first, then those of the dense and the sparse columns.
    penalties = np.append(np.full(n_measures, paragraph_penalty), design.penalties)
    transposed: csr_array = design.sparse.T.tocsr()
    # As in `ridge.fit`, the search runs in coordinates in which the loss is roughly round.
    rng, n_round = np.random.default_rng(0), n_measures + n_dense
    typical = np.hstack([np.vstack([_typical_gains(text, rng) for text in texts]), design.dense])
    curvature = _CURVATURE * typical.T @ typical + np.diag(penalties[:n_round])
    from_round = np.linalg.inv(np.linalg.cholesky(curvature)).T
    scales = (_CURVATURE * transposed.sum(axis=1) + penalties[n_round:]) ** -0.5

    def weights_at(place: Floats) -> Floats:
        return np.append(from_round @ place[:n_round], scales * place[n_round:])

    def loss_and_gradient(place: Floats) -> tuple[float, Floats]:
        weights = weights_at(place)
        of_measures, dense, sparse = np.split(weights.astype(np.float32), [n_measures, n_round])
        scores = (design.dense @ dense + design.sparse @ sparse).astype(np.float64)
        loss = penalties @ weights**2 / 2 - scores @ truth - true_measures @ of_measures
        errors, excess = -truth.astype(np.float32), -true_measures
        for paragraphs, points in batches:
            log_total, shares = _paragraph_probabilities(paragraphs @ of_measures, scores[points])
            loss += log_total
            errors[points] += shares[:, 1:].sum(axis=2)
            excess = excess + shares.ravel() @ paragraphs.reshape(-1, n_measures)
        gradient = np.concatenate([excess, errors @ design.dense, transposed @ errors])
        gradient += penalties * weights
        return float(loss), np.append(
            from_round.T @ gradient[:n_round], scales * gradient[n_round:]
        )

    start = np.zeros(len(penalties))
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=_SEARCH)
    weights = weights_at(found.x)
    return weights[n_measures:], weights[:n_measures]


def _batches(texts: Sequence[JointText]) -> list[_Batch]:
    by_size, n_points = defaultdict(list), 0
    for paragraphs, truth in texts:
        by_size[len(truth)].append((paragraphs, n_points + np.arange(len(truth))))
        n_points += len(truth)
    return [_Batch(*map(np.array, zip(*batch, strict=True))) for batch in by_size.values()]


def _true_measures(text: JointText) -> Floats:
    starts = np.append(0, np.flatnonzero(text.truth) + 1)
    sizes = np.diff(starts, append=len(text.paragraphs))
    return np.asarray(text.paragraphs[starts, sizes - 1].sum(axis=0, dtype=np.float64))


def _typical_gains(text: JointText, rng: np.random.Generator) -> Floats:
    """Give what a cut at each point adds to the measures, inside a paragraph of a random extent."""
    n_sentences, longest, _ = text.paragraphs.shape
    middle = np.arange(1, n_sentences)
    before, after = rng.integers(1, min(longest // 2, 8) + 1, (2, len(middle)))
    start, stop = np.maximum(middle - before, 0), np.minimum(middle + after, n_sentences)
    halves = text.paragraphs[start, middle - start - 1] + text.paragraphs[middle, stop - middle - 1]
    return np.asarray(halves - text.paragraphs[start, stop - start - 1], np.float64)


def _paragraph_probabilities(
    paragraph_scores: Values, point_scores: Values
) -> tuple[float, Values]:
    """Give the texts' summed log normalisers, and each run's probability of being a paragraph."""
    _, n_sentences, longest = paragraph_scores.shape
    scores = paragraph_scores + np.pad(point_scores, ((0, 0), (1, 0)))[:, :, None]
    forward, backward = bayes.sum_segmentations(scores)
    after = np.pad(backward, ((0, 0), (0, longest)), constant_values=-np.inf)
    stops = np.arange(1, n_sentences + 1)[:, None] + np.arange(longest)
    log_shares = forward[:, :-1, None] + scores + after[:, stops] - forward[:, -1:, None]
    # The floor keeps out subnormal numbers, on which arithmetic is very slow.
    return float(forward[:, -1].sum()), np.exp(np.maximum(log_shares, -40)).astype(np.float32)
