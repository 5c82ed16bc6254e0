"""Cues for where terms come and go: first and last mentions, and what is raised or dropped."""

import numpy as np

from segmentation.cues import Values, at_points, distances, on_both_sides, standardized
from segmentation.cues.terms import TermOccurrences

UNITS = ("words", "kanji")  # the first of `terms.UNITS`
_REACHES = (2, 6)  # sentences over which a mention fades to 1/e
_TREND = 10  # sentences on either side; every text has more new words at its start
_BANDS = {"rare": (2, 2), "some": (3, 5), "common": (6, np.inf)}  # sentences with the term
_TOPIC_AGES = {"topic_kept": 1, "topic_recent": 4, "topic_returns": 1000, "topic_new": np.inf}

_BY_SENTENCE = [
    *(f"{measure}/{unit}" for measure in ("new", "introduces", "retires") for unit in UNITS),
    *(
        f"{scope}{way}/{unit}/{reach}"
        for reach in _REACHES
        for scope in ("", "topic_")
        for way in ("echoes", "leads", "raises", "drops")
        for unit in UNITS
    ),
    *(f"{measure}/{unit}" for measure in (*_TOPIC_AGES, "topic_main") for unit in UNITS),
]
NAMES = [
    *on_both_sides(_BY_SENTENCE),
    *(f"bridges_{band}/{unit}" for band in _BANDS for unit in UNITS),
    *(f"topic_taken_up/{unit}" for unit in UNITS),
]


def values(terms: TermOccurrences) -> Values:
    terms = terms.first_units(len(UNITS))
    relative = standardized(np.concatenate([_novelty(terms), _flow(terms)]))
    by_sentence = np.concatenate([relative, _topics(terms)]).reshape(-1, terms.n_sentences)
    by_point = standardized(_bridges(terms)).reshape(-1, terms.n_sentences - 1)
    return np.concatenate([at_points(by_sentence), by_point])


def _novelty(terms: TermOccurrences) -> Values:
    """Measure how many terms each sentence mentions first or last, against its neighbours."""
    is_first, is_last = np.isinf(terms.since), np.isinf(terms.until)
    importance = np.log1p(terms.n_with) * (terms.n_with > 1)
    totals = terms.total([is_first, is_first * importance, is_last * importance, terms.n_with > 0])
    novelty = np.sqrt(totals[:-1] / np.sqrt(totals[-1] + 1))
    is_near = abs(distances(terms.n_sentences)) <= _TREND
    detrended: Values = novelty - novelty @ (is_near / is_near.sum(axis=0))
    return detrended


def _flow(terms: TermOccurrences) -> Values:
    """Weigh each sentence's strongest term that looks back, forward, only forward or only back."""
    earlier, later = terms.pairs(within=5 * max(_REACHES))
    gap = terms.sentence[later] - terms.sentence[earlier] - 1
    amounts = []
    for reach in _REACHES:
        closeness = np.exp(-gap / reach)
        back, forward = (
            np.bincount(entries, closeness, len(terms.term)) for entries in (later, earlier)
        )
        ways = terms.idf * np.array([back, forward, forward - 3 * back, back - 3 * forward])
        amounts += [ways, ways * terms.in_topic]
    return np.log1p(terms.highest(np.concatenate(amounts)))


def _topics(terms: TermOccurrences) -> Values:
    """Tell how long ago the freshest topic word was last seen, and how common the commonest is."""
    ages = np.searchsorted([*_TOPIC_AGES.values()], terms.since)
    freshness = (len(_TOPIC_AGES) - ages) * terms.in_topic
    freshest, commonest = terms.highest([freshness, terms.n_with * terms.in_topic])
    is_age = freshest == np.arange(len(_TOPIC_AGES), 0, -1)[:, None, None]
    return np.concatenate([2.0 * is_age, np.log1p(10 * commonest / terms.n_sentences)[None]])


def _bridges(terms: TermOccurrences) -> Values:
    """Weigh the terms whose successive mentions span each point, the closer the stronger."""
    change = 1 / terms.until - 1 / terms.since
    in_band = [(low <= terms.n_with) & (terms.n_with <= high) for low, high in _BANDS.values()]
    spans = terms.total(change * np.array(in_band)).cumsum(axis=2)[..., :-1]
    taken_up = terms.total([terms.idf * terms.in_topic * (terms.since == 1)])[..., 1:]
    return np.asarray(np.sqrt(np.maximum(np.concatenate([spans, taken_up]) - 1e-9, 0)))
