"""Follows groups' shares over time, and finds the rises that only come from a new source."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.comparing.cross_table import CrossTable
from nanameyomi.analysis.comparing.groups import COLUMN, Population
from nanameyomi.analysis.trends import likelihood_ratio

# A column with more values than this names something else than sources, such as authors.
_MAX_SOURCES, _MAX_COLUMNS = 60, 3
_STRAY_SHARE = 0.01  # so few early articles of a source do not date its entry
_WINDOW_SHARE = 0.2  # of all periods, which are pooled on either side of an entry
_MIN_RISE, _MIN_SCORE = 1.5, 10.83  # a ratio of shares, and the G² of p = 0.001
_EXPLAINED_SHARE = 0.5  # of a rise that must vanish without the source


class SourceEffect(NamedTuple):
    """A rise of one row's share that mostly vanishes without a source which entered then."""

    row: int
    column: str
    source: str
    period: int  # in which the source entered
    share_before: float
    share_after: float
    share_without: float  # afterwards, among the articles of the other sources


def source_effects(
    population: Population, table: CrossTable, rows: Sequence[int]
) -> list[SourceEffect]:
    """Find for each of some rows the source, if any, that explains most of a rise.

    The table's columns are periods.
    """
    counts, totals = table.counts[rows].toarray(), table.column_totals
    width = max(round(_WINDOW_SHARE * len(totals)), 1)
    members = table.rows.members[rows]
    is_counted = (
        np.ones(len(population), np.bool_)
        if table.rows.overlaps
        else table.rows.members.sum(axis=0) > 0
    )
    effects = []
    for column, source, period, is_from_source in _entries(population, table):
        before, after = slice(max(period - width, 0), period), slice(period, period + width)
        is_new = is_from_source & is_counted & (table.columns.members[after].sum(axis=0) > 0)
        n_before, n_after = totals[before].sum(), totals[after].sum()
        if not n_before or n_after == is_new.sum():
            continue
        earlier, later = counts[:, before].sum(axis=1), counts[:, after].sum(axis=1)
        was, now = earlier / n_before, later / n_after
        without = (later - members @ is_new.astype(np.int32)) / (n_after - is_new.sum())
        has_risen = (now > _MIN_RISE * was) & (
            likelihood_ratio(later, n_after, earlier, n_before) >= _MIN_SCORE
        )
        for place in np.flatnonzero(has_risen & (now - without > _EXPLAINED_SHARE * (now - was))):
            shares = float(was[place]), float(now[place]), float(without[place])
            effects.append(SourceEffect(rows[int(place)], column, source, period, *shares))
    effects.sort(key=lambda effect: effect.share_after - effect.share_without)
    return [*{effect.row: effect for effect in effects}.values()]


def _entries(
    population: Population, table: CrossTable
) -> Iterator[tuple[str, str, int, NDArray[np.bool_]]]:
    """Give each source that enters after the first period: its column, name, period and members.

    The whole corpus dates an entry, since an old source may only just have taken up a subject.
    """
    facets, is_present = population.facets, population.snapshot.contents.is_present
    last_days = np.array(
        [period.value.partition("/")[2] for period in table.columns.conditions], "M8[D]"
    )
    is_dated = is_present & ~np.isnat(facets.days)
    days = facets.days[is_dated].astype(np.int64)
    for name in facets.kinds(_MAX_SOURCES)[:_MAX_COLUMNS]:
        column = facets.column(name)
        dated_codes, codes = column.codes[is_dated], column.codes[population.rows]
        # Every article has a source, so a column that is mostly blank holds something else.
        if COLUMN + name == table.rows.dimension or 2 * np.count_nonzero(codes < 0) > len(codes):
            continue
        for value, _ in column.make_up(population.rows)[:_MAX_SOURCES]:
            code = column.values.index(value)
            if len(its_days := days[dated_codes == code]):
                entry = np.quantile(its_days, _STRAY_SHARE, method="lower").astype("M8[D]")
                if 0 < (period := int(np.searchsorted(last_days, entry))) < len(last_days):
                    yield name, value, period, codes == code
