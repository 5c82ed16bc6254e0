"""The paper's multiple regression, and its stepwise selection of cues by F test.

Both work on sums of products, which add up over texts and take no longer for a million points.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from segmentation.cues import paper
from segmentation.cues.catalogue import CONSTANT
from segmentation.labelled import Example
from segmentation.methods import DEFAULT_ALPHA
from segmentation.model import RegressionStatistics, SelectionStep, Significance

BOUNDARY, NO_BOUNDARY = 10, -1  # the targets
NAMES = [CONSTANT, *paper.NAMES]

# (25, 25): products of the constant, the 23 cues and the target, summed over points.
Sums = NDArray[np.float64]
_TOLERANCE = 1e-9


class RegressionFit(NamedTuple):
    weights: NDArray[np.float64]  # in the order of `NAMES`; 0 where a cue is left out
    statistics: RegressionStatistics


def sums_of(example: Example) -> Sums:
    """Sum the products of the constant, the cues and the target over one text's points."""
    target = np.where(example.truth, BOUNDARY, NO_BOUNDARY)
    rows = np.vstack([np.ones(len(target)), example.text.paper_values, target])
    return np.asarray(rows @ rows.T)


def least_squares(sums: Sums) -> RegressionFit:
    """Fit all cues but those that the data cannot tell from the constant or from earlier cues."""
    usable, left_out = _usable(sums)
    weights, tests = _solve(sums, usable)
    return RegressionFit(
        weights, RegressionStatistics({NAMES[cue]: test for cue, test in tests.items()}, left_out)
    )


def stepwise(sums: Sums, alpha: float = DEFAULT_ALPHA) -> RegressionFit:
    """Add the most significant cue, remove any that has lost its significance, and repeat."""
    usable, left_out = _usable(sums)
    chosen, steps = [0], []
    seen: set[frozenset[int]] = set()
    while frozenset(chosen) not in seen:
        seen.add(frozenset(chosen))
        trials = {
            cue: _solve(sums, [*chosen, cue])[1].get(cue) for cue in usable if cue not in chosen
        }
        tested = {cue: test for cue, test in trials.items() if test}
        best = max(tested, key=lambda cue: tested[cue].f, default=None)
        if best is None or tested[best].p >= alpha:
            break
        chosen.append(best)
        steps.append(SelectionStep("add", NAMES[best], *tested[best][1:]))
        while weakest := _weakest(sums, chosen, alpha):
            chosen.remove(NAMES.index(weakest.cue))
            steps.append(weakest)
    weights, tests = _solve(sums, sorted(chosen))
    left_out |= {NAMES[cue]: "not_selected" for cue in usable if cue not in chosen}
    significance = {NAMES[cue]: test for cue, test in tests.items()}
    return RegressionFit(weights, RegressionStatistics(significance, left_out, steps))


def _weakest(sums: Sums, chosen: list[int], alpha: float) -> SelectionStep | None:
    """Find the step that removes the least significant cue, if any falls short of `alpha`."""
    tests = _solve(sums, chosen)[1]
    weak = [(test.f, cue) for cue, test in tests.items() if cue and test.p >= alpha]
    return SelectionStep("remove", NAMES[min(weak)[1]], *tests[min(weak)[1]][1:]) if weak else None


def _usable(sums: Sums) -> tuple[list[int], dict[str, str]]:
    """Sort the cues into those that can be fitted, and the others with the reason why not.

    This is Gaussian elimination in the cues' order: a cue of which nothing is left depends on
    earlier ones.
    """
    usable, left_out = [], {}
    remainder = sums[:-1, :-1].copy()
    for cue, name in enumerate(NAMES):
        if remainder[cue, cue] > _TOLERANCE * sums[cue, cue]:
            usable.append(cue)
            remainder -= np.outer(remainder[cue], remainder[cue] / remainder[cue, cue])
        else:
            is_constant = sums[cue, cue] * sums[0, 0] == sums[0, cue] ** 2
            left_out[name] = "constant" if is_constant else "collinear"
    return usable, left_out


def _solve(sums: Sums, cues: Sequence[int]) -> tuple[NDArray[np.float64], dict[int, Significance]]:
    """Fit these cues and test each by F. There are no tests without points to spare."""
    inverse = np.linalg.inv(sums[np.ix_(cues, cues)])
    weights = np.zeros(len(NAMES))
    weights[cues] = fitted = inverse @ sums[cues, -1]
    degrees_of_freedom = sums[0, 0] - len(cues)
    if degrees_of_freedom < 1:
        return weights, {}
    # A perfect fit leaves only rounding, which must not make idle cues look significant.
    residual = max(sums[-1, -1] - fitted @ sums[cues, -1], _TOLERANCE * sums[-1, -1])
    errors = np.sqrt(inverse.diagonal() * residual / degrees_of_freedom)
    f = (fitted / errors) ** 2
    tests = map(Significance, errors.tolist(), f.tolist(), fdtrc(1, degrees_of_freedom, f).tolist())
    return weights, dict(zip(cues, tests, strict=True))
