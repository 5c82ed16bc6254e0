"""The opinion of a Bayesian segmenter, for which each paragraph draws on its own vocabulary.

A paragraph's terms come from a Pólya urn that starts with the whole text's proportions, so a
paragraph is likely when it repeats itself. Summing over all segmentations gives each point's
probability of being a boundary.
"""

import numpy as np

from segmentation.cues import Values, standardized
from segmentation.cues.terms import UNITS, TermOccurrences

MAX_SENTENCES = 32  # in a paragraph
_UNITS = UNITS[:2]
URN_SIZE = 200
_TEMPERATURE = 0.7  # terms are not independent, which makes the raw likelihood too sure
_BOUNDARY_COST = 2

NAMES = [f"{measure}/{unit}" for measure in ("bayes", "bayes_rank") for unit in _UNITS]


def values(terms: TermOccurrences) -> Values:
    scores = paragraph_scores(terms.first_units(len(_UNITS)))
    log_probability = boundary_log_probabilities(scores * _TEMPERATURE - _BOUNDARY_COST)
    return np.concatenate(
        [3 * np.exp(log_probability), standardized(np.maximum(log_probability, -9))]
    )


def paragraph_scores(terms: TermOccurrences, longest: int = MAX_SENTENCES) -> Values:
    """Score every run of sentences as a paragraph, in (n_units, n_sentences, `longest`).

    At [u, i, k] is the log likelihood of sentences i to i + k, less that of drawing each of their
    terms by the whole text's proportions.
    """
    n_units, n_sentences = terms.n_units, terms.n_sentences
    sizes = terms.total([np.ones(len(terms.term))])[0].astype(np.intp)
    # Of two mentions of one term, the later is likelier in a paragraph that has the earlier.
    earlier, later = terms.pairs(within=longest)
    unit = terms.unit[later]
    in_urn = URN_SIZE * terms.n_with[later] / sizes.sum(axis=1)[unit]
    gain = np.log1p(1 / (in_urn + (later - earlier - 1)))
    end, reach = terms.sentence[later], terms.sentence[later] - terms.sentence[earlier]
    cells = (unit * n_sentences + end) * (longest + 1) + reach
    gains = np.bincount(cells, gain, n_units * n_sentences * (longest + 1))
    # At [u, j, d] are the pairs that end in sentence j and start at most d sentences before it.
    gains = gains.reshape(n_units, n_sentences, -1).cumsum(axis=2)

    first, steps = np.arange(n_sentences)[:, None], np.arange(longest)
    last = np.minimum(first + steps, n_sentences - 1)
    added = gains.reshape(n_units, -1).take(last * (longest + 1) + steps, axis=1)
    n_through = sizes.cumsum(axis=1)
    n_drawn = n_through.take(last, axis=1) - (n_through - sizes)[:, first]
    dilution = np.append(0, np.log1p(np.arange(n_drawn.max()) / URN_SIZE).cumsum())
    scores: Values = added.cumsum(axis=2) - dilution.take(n_drawn)
    return scores


def boundary_log_probabilities(scores: Values) -> Values:
    """Sum over all segmentations for each point's log probability of being a boundary.

    `scores` is (n_rows, n_sentences, n_lengths), and the result is (n_rows, n_points).
    """
    forward, backward = sum_segmentations(scores)
    through: Values = forward[:, 1:-1] + backward[:, 1:-1]
    return through - forward[:, -1:]


def sum_segmentations(scores: Values) -> tuple[Values, Values]:
    """Give the log weight of all ways to segment the text before each sentence, and from it on.

    Both results are (n_rows, n_sentences + 1).
    """
    n_rows, n_sentences, n_lengths = scores.shape
    # The backward sum is the forward sum of the mirrored text, so one loop does both.
    lengths = np.arange(n_lengths)
    mirrored = scores[:, np.maximum(np.arange(n_sentences)[::-1, None] - lengths, 0), lengths]
    # By sentence first, so that each step reads and writes one block of memory.
    by_start = np.concatenate([scores, mirrored]).transpose(1, 2, 0).copy()
    reached = np.full((n_sentences + 1, 2 * n_rows), -np.inf)
    reached[0] = 0
    for start, of_start in enumerate(by_start):
        ahead = reached[start + 1 : start + 1 + n_lengths]
        np.logaddexp(ahead, reached[start] + of_start[: len(ahead)], out=ahead)
    return reached.T[:n_rows], reached.T[n_rows:, ::-1]
