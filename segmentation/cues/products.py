"""Cues that are the product of two others, for when one says how much the other should count.

Shared words mean less between short list items, or before a text has got going.
"""

import numpy as np

from segmentation.cues import Indices, Values

SIGN = " × "
_LIMIT = 3  # of a factor, or one odd sentence would outweigh everything


def values(factors: Values, pairs: Indices) -> Values:
    """Multiply pairs of cues. `pairs` is (n_products, 2), and holds rows of `factors`."""
    bounded = np.clip(factors, -_LIMIT, _LIMIT)
    return np.asarray(bounded.take(pairs[:, 0], axis=0) * bounded.take(pairs[:, 1], axis=0))
