"""Measures how well one text's scores and cuts agree with its answer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segmentation.labelled import Example
from segmentation.model import Cuts, Scores, ranking, top
from segmentation.presets import TOP_SHARE

CURVE_SHARES = (0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1.0)


class Metrics(NamedTuple):
    """The measures of one text. Each is NaN if there is no boundary to find, or no output.

    The fields' names are the keys of `evaluate --json` and the columns of the exports, so they must
    stay as they are.
    """

    # With the top fifth of the points, as in the paper.
    recall: float
    precision: float
    f1: float
    near_recall: float  # a point next to a boundary counts too, once
    near_precision: float
    # With as many points as there are boundaries, which makes recall and precision equal.
    f_at_true_count: float
    # With the method's own number of cuts.
    own_recall: float
    own_precision: float
    own_f1: float
    pk: float
    window_diff: float


# These metrics need the points in an order, which a method that only cuts does not give.
RANKED_METRICS = Metrics._fields[: Metrics._fields.index("own_recall")]
_UNKNOWN = Metrics._make(np.nan for _ in Metrics._fields)


def measure(scores: Scores, cuts: Cuts, example: Example) -> Metrics:
    truth, n_true = example.truth, example.n_boundaries
    errors = window_errors(cuts, truth)
    if not n_true:
        return _UNKNOWN._replace(pk=errors[0], window_diff=errors[1])
    fifth = top(scores, _n_output(TOP_SHARE, len(scores)))
    return Metrics(
        *agreement(int((fifth & truth).sum()), int(fifth.sum()), n_true),
        *agreement(count_near_hits(fifth, truth), int(fifth.sum()), n_true)[:2],
        int(truth[top(scores, n_true)].sum()) / n_true,
        *agreement(int((cuts & truth).sum()), int(cuts.sum()), n_true),
        *errors,
    )


def agreement(n_hits: int, n_output: int, n_true: int) -> tuple[float, float, float]:
    """Compute recall, precision and F1 from counts."""
    precision = n_hits / n_output if n_output else np.nan
    return n_hits / n_true, precision, 2 * n_hits / (n_output + n_true)


def recall_at_fifth(scores: Scores, example: Example) -> float:
    best = ranking(scores)[: _n_output(TOP_SHARE, len(scores))]
    return np.count_nonzero(example.truth[best]) / max(example.n_boundaries, 1)


def count_near_hits(cuts: Cuts, truth: Cuts) -> int:
    """Count the boundaries that can each be paired with a cut at most one point away."""
    unused = set(np.flatnonzero(cuts).tolist())
    for boundary in np.flatnonzero(truth).tolist():
        unused -= set(sorted(unused & {boundary - 1, boundary, boundary + 1})[:1])
    return int(cuts.sum()) - len(unused)


def window_errors(cuts: Cuts, truth: Cuts) -> tuple[float, float]:
    """Compute Pk and WindowDiff. The window is half the true mean paragraph, and at least 2."""
    width = min(max(round((len(truth) + 1) / (int(truth.sum()) + 1) / 2), 2), len(truth))
    before = np.zeros((2, len(truth) + 1), np.intp)
    np.cumsum([cuts, truth], axis=1, out=before[:, 1:])
    found, true = before[:, width:] - before[:, :-width]
    return float(((found > 0) != (true > 0)).mean()), float((found != true).mean())


def curve(scores: Scores, example: Example) -> NDArray[np.float64]:
    """Compute recall and precision with each of `CURVE_SHARES` of the points, as (2, n_shares)."""
    n_output = np.array([_n_output(share, len(scores)) for share in CURVE_SHARES])
    n_hits = example.truth[ranking(scores)].cumsum()[n_output - 1]
    return np.array([n_hits / example.n_boundaries, n_hits / n_output])


def _n_output(share: float, n_points: int) -> int:
    return max(round(share * n_points), 1)
