"""The weights of the paper's first experiment.

The paper does not print its own. These were set by reasoning about each cue, not from data.
"""

from segmentation.cues import paper
from segmentation.model import Model

TOP_SHARE = 1 / 5  # of the points, which the paper outputs

_WEIGHTS = (
    *(1.0, -0.5, 0.0, 0.5),  # は brings up a topic, which the next sentence tends to keep
    *(-2.0, -2.0, -3.0, -3.0, -1.0, 6.0),  # conjunctions bind, except those that change the subject
    *(-1.0, -2.0, -3.0),  # a demonstrative points back, そ most closely
    -2.0,  # so does a missing subject
    *(-0.5, -0.5, -0.5, -0.5),  # a run of one sentence type holds together
    1.0,  # the main subject is seen from another side
    *(1.0, 1.0, 0.3, 0.3),  # chains start and end at boundaries; gaps are weaker and more frequent
)
HAND_MODEL = Model(
    "hand",
    {cue: (weight,) for cue, weight in zip(paper.NAMES, _WEIGHTS, strict=True)},
    boundary_share=TOP_SHARE,
)
