"""Hearst's TextTiling, on nouns and with sentences as its units."""

import numpy as np

from segmentation.analysis import AnalysedText
from segmentation.cues.catalogue import MEASURED_NAMES
from segmentation.model import Cuts, Scores

# The depth of the valley in the TF-IDF cosine of five sentences on either side. Of the variants
# that were tried on the training texts, this one had the best F over both genres.
_DEPTH = MEASURED_NAMES.index("dip/words/5")


def text_tiling(text: AnalysedText) -> tuple[Scores, Cuts]:
    """Score each point by its depth, and cut at the valleys that pass Hearst's cut-off.

    The cut-off is the valleys' mean depth less half their standard deviation.
    """
    depth = text.measured_values[_DEPTH].astype(np.float64)
    padded = np.pad(depth, 1, "edge")
    is_valley = (depth > padded[:-2]) & (depth >= padded[2:])
    valleys = depth[is_valley] if is_valley.any() else depth
    return depth, is_valley & (depth >= valleys.mean() - valleys.std() / 2)
