"""Logistic regression with a ridge penalty, for weights that slide between two columns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

Floats = NDArray[np.floating]

_SEARCH = {"maxiter": 100, "ftol": 1e-6}
_CURVATURE = 0.06  # of the loss at a typical point


@dataclass(frozen=True)
class TrainingPoints:
    """What is to be predicted. Each array has one entry for each point."""

    target: Floats  # from 0 to 1
    importance: Floats
    offset: Floats  # the score that it has already
    lean: Floats  # a cue's weight at a point is `shared + lean * difference`


@dataclass(frozen=True)
class DesignMatrix:
    """The cues' values, with a row for each point. The dense columns come first."""

    dense: Floats
    sparse: csr_array  # of ones
    penalties: Floats  # the loss has half of each times its cue's squared weights

    def usefulness(self, weights: Floats) -> Floats:
        """Estimate how much the loss would rise without each sparse column."""
        curvature = self.penalties[self.dense.shape[1] :] + _CURVATURE * self.sparse.sum(axis=0)
        return np.asarray((weights**2).sum(axis=1) * curvature)


def no_columns(n_points: int) -> csr_array:
    return csr_array((n_points, 0), dtype=np.float32)


def predict(points: TrainingPoints, design: DesignMatrix, weights: Floats) -> NDArray[np.float64]:
    """Give the points' log odds under these weights, which are shaped as `fit` returns them."""
    dense, sparse = np.split(weights.astype(np.float32), [design.dense.shape[1]])
    shared, difference = (design.dense @ dense + design.sparse @ sparse).T
    return np.asarray(points.offset + shared + points.lean * difference)


def fit(points: TrainingPoints, design: DesignMatrix) -> Floats:
    """Find each cue's shared weight and its difference, as an array of (n_cues, 2)."""
    dense, transposed, penalties = design.dense, design.sparse.T.tocsr(), design.penalties
    n_dense, importance = dense.shape[1], points.importance.astype(np.float32)
    # The search runs in coordinates in which the loss is roughly round. Many cues are near copies
    # of each other, and it would otherwise take many times as many steps.
    curvature = _CURVATURE * (dense.T * importance) @ dense + np.diag(penalties[:n_dense])
    from_round = np.linalg.inv(np.linalg.cholesky(curvature)).T
    scales = (_CURVATURE * (transposed @ importance) + penalties[n_dense:])[:, None] ** -0.5
    mix = np.array([importance, importance * points.lean], np.float32)

    def weights_at(place: Floats) -> Floats:
        pairs = place.reshape(-1, 2)
        return np.vstack([from_round @ pairs[:n_dense], scales * pairs[n_dense:]])

    def loss_and_gradient(place: Floats) -> tuple[float, Floats]:
        weights = weights_at(place)
        scores = predict(points, design, weights)
        loss = points.importance @ (np.logaddexp(0, scores) - points.target * scores)
        errors = mix * (expit(scores) - points.target).astype(np.float32)
        gradient = (
            np.vstack([(errors @ dense).T, transposed @ errors.T]) + penalties[:, None] * weights
        )
        in_round = np.vstack([from_round.T @ gradient[:n_dense], scales * gradient[n_dense:]])
        return float(loss + penalties @ (weights**2).sum(axis=1) / 2), in_round.ravel()

    start = np.zeros(2 * len(penalties))
    return weights_at(
        minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=_SEARCH).x
    )
