"""How many articles there are over time, and which keywords are rising."""

from typing import Literal, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from clustering import weighting
from language.counting import TermCounts
from language.keywords import widest, without_overlaps

Days = NDArray[np.datetime64]
Unit = Literal["day", "week", "month", "year"]

_MAX_BARS = 90
_STRAY_SHARE = 0.02  # so few old articles may not stretch the axis
MONDAY = np.datetime64("2024-01-01")
_RECENT_SHARE = 0.15
_MIN_RISE = 2  # times its earlier share of the articles
_MIN_SURPRISE = 3.84  # G² that chance passes once in twenty times
_N_CANDIDATES = 200


class Timeline(NamedTuple):
    unit: Unit
    edges: Days  # each bar's first day, and the day after the last bar
    counts: NDArray[np.intp]
    has_strays: bool  # the first bar holds all that is earlier too


class Rise(NamedTuple):
    word: str
    n_now: int  # articles
    n_before: int


def timeline(days: Days) -> Timeline | None:
    """In the finest unit that a small chart can show. None if no article has a date."""
    days = np.sort(days[~np.isnat(days)])
    if not len(days):
        return None
    first, last, week = days[int(_STRAY_SHARE * len(days))], days[-1], np.timedelta64(7, "D")
    if last - days[0] <= 1.5 * (last - first) + week:
        first = days[0]
    choices: dict[Unit, Days] = {
        "day": np.arange(first, min(last, first + _MAX_BARS) + 2),
        "week": np.arange(first - (first - MONDAY) % week, last + week + 1, week),
        "month": np.arange(first.astype("M8[M]"), last.astype("M8[M]") + 2),
        "year": np.arange(first.astype("M8[Y]"), last.astype("M8[Y]") + 2),
    }
    unit = next(
        name for name, edges in choices.items() if len(edges) <= _MAX_BARS or name == "year"
    )
    edges = choices[unit].astype("M8[D]")
    has_strays = bool(days[0] < edges[0])
    edges[0] = min(edges[0], days[0])
    return Timeline(unit, edges, np.diff(np.searchsorted(days, edges)), has_strays)


def recent_start(line: Timeline) -> np.datetime64:
    """The first day of the last bars, which together have a fair share of the articles."""
    from_end = np.cumsum(line.counts[::-1])
    return np.datetime64(line.edges[-2 - np.argmax(from_end >= _RECENT_SHARE * from_end[-1])])


def rising(
    terms: TermCounts, now: NDArray[np.int64], before: NDArray[np.int64], n: int
) -> list[Rise]:
    """Terms by the likelihood ratio of their shares of the articles in two sets of rows."""
    if not (len(now) and len(before)):
        return []
    n_now, n_before = (weighting.article_frequency(terms.counts[rows]) for rows in (now, before))
    risen = np.flatnonzero((n_now >= 2) & (n_now * len(before) > _MIN_RISE * n_before * len(now)))
    n_now, n_before = n_now[risen], n_before[risen]
    surprise = likelihood_ratio(n_now, len(now), n_before, len(before))
    scores = surprise * (1 - terms.vocabulary.verb_share[risen]) ** 2
    best = np.argsort(-scores, stable=True)[:_N_CANDIDATES]
    rises = (
        Rise(terms.vocabulary[risen[place]], int(n_now[place]), int(n_before[place]))
        for place in best[scores[best] >= _MIN_SURPRISE]
    )
    found = {rise.word: rise for rise in rises}
    frequency = {word: rise.n_now for word, rise in found.items()}
    wholes = (widest(word, frequency) for word in found)
    return [found[word] for word in without_overlaps((word for word in wholes if len(word) > 1), n)]


def likelihood_ratio(
    n_with: NDArray[np.integer], n: int, n_others_with: NDArray[np.integer], n_others: int
) -> NDArray[np.float64]:
    """Give G² for each term, from how many of two sets of articles have it."""
    apart = _log_likelihood(n_with, n) + _log_likelihood(n_others_with, n_others)
    return 2 * (apart - _log_likelihood(n_with + n_others_with, n + n_others))


def _log_likelihood(n_with: NDArray[np.integer], n: int) -> NDArray[np.float64]:
    xlogy = scipy.special.xlogy  # SciPy loads the module only now, which spares other commands
    return np.asarray(xlogy(n_with, n_with / n) + xlogy(n - n_with, 1 - n_with / n))
