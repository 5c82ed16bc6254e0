"""Cues for how a point stands among its neighbours, given the scores from all other cues.

Boundaries keep their distance from each other, and a text's first and last paragraphs tend to
differ in length from the rest.
"""

import numpy as np
from numpy.typing import NDArray

from segmentation.cues import Values

NAMES = [
    "previous/room", "next/room", "none_before", "none_after",
    "outscored/1", "outscored/3", "level",
]  # fmt: skip
_MAX_ROOM = 40  # sentences; a boundary that is further away counts as this far


def values(scores: NDArray[np.floating]) -> Values:
    """Compute the cues in `NAMES` from the other cues' scores, which are log odds."""
    n_points = len(scores)
    log_no_boundary = -np.logaddexp(0, scores)
    sides = np.array([log_no_boundary, log_no_boundary[::-1]])
    # The log probability of no boundary before each point, counted from either end.
    clear = sides.cumsum(axis=1) - sides
    # The expected number of sentences back to the nearest boundary.
    room = np.exp(clear + np.logaddexp.accumulate(-clear, axis=1))
    room, none = np.log(np.minimum(room, _MAX_ROOM) / 5), np.exp(clear)
    padded = np.concatenate([np.full(3, -np.inf), scores, np.full(3, -np.inf)])
    nearby = np.array([padded[shift : shift + n_points] for shift in range(7)])
    lead = np.minimum(np.array([nearby[2:5].max(axis=0), nearby.max(axis=0)]) - scores, 4)
    return np.array([room[0], room[1, ::-1], none[0], none[1, ::-1], *lead, np.ones(n_points)])
