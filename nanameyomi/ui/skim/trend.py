"""A branch over time and by source, and its rising keywords."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.selection import BY_BATCH, select
from nanameyomi.analysis.trends import Timeline, recent_start, rising, timeline
from nanameyomi.ui.common.address import COLUMN_PREFIX
from nanameyomi.ui.common.colours import GREY, veil
from nanameyomi.ui.common.labels import Labels

_N_VALUES, _N_RISING = 5, 10
_MAX_COMPARED = 50_000  # earlier articles; a million would take seconds at every click


def trend(labels: Labels, node: int, column: str) -> dict[str, Any]:
    """A chosen period is drawn among the other days, and compared with those before it."""
    selection, scope = labels.selection, labels.selection.scope
    rows = every_day = selection.tree.rows(node)
    if (scope.since or scope.until) and not scope.refit_nodes:
        undated = replace(scope, since="", until="")
        every_day = select(selection.snapshot, undated, selection.marks).tree.rows(node)
    line = timeline(labels.snapshot.contents.facets.days[every_day])
    return {
        "figure": _figure(labels, node, line) if line else None,
        "rising": _rising(labels, node, rows, every_day),
        "make_up": _make_up(labels, rows, column),
    }


def _figure(labels: Labels, node: int, line: Timeline) -> dict[str, Any]:
    scope, colour = labels.selection.scope, labels.colour(node)
    firsts, lasts = line.edges[:-1].astype(str).tolist(), (line.edges[1:] - 1).astype(str).tolist()
    spans = list(zip(firsts, lasts, strict=True))
    is_chosen = [last >= scope.since and first <= (scope.until or last) for first, last in spans]
    length = {"year": 4, "month": 7}.get(line.unit)
    names = [first[:length] for first in firsts]
    if line.has_strays:
        names[0] = labels.text("period", since="", until=lasts[0][:length]).strip()
    trace = {
        "type": "bar",
        "x": names,
        "y": line.counts.tolist(),
        "customdata": [{"since": first, "until": last} for first, last in spans],
        "marker": {"color": [colour if own else veil(GREY, 0.3) for own in is_chosen]},
        "hovertemplate": labels.text(f"bar_{line.unit}") + "<extra></extra>",
    }
    axis = {"fixedrange": True, "automargin": True, "tickfont": {"size": 11}}
    layout = {
        "xaxis": axis | {"type": "category", "nticks": 6, "tickangle": 0},
        "yaxis": axis
        | {"gridcolor": veil(GREY, 0.2), "nticks": 4, "tickformat": ",d", "ticksuffix": " "},
        "margin": {"t": 6, "l": 2, "r": 24, "b": 2},
        "hovermode": "x",
        "bargap": 0.15,
    }
    return {"data": [trace], "layout": layout}


def _rising(
    labels: Labels, node: int, rows: NDArray[np.int64], every_day: NDArray[np.int64]
) -> dict[str, Any]:
    """In the chosen period, or else in the batch that is shown, or else in the last days."""
    selection, text, scope = labels.selection, labels.text, labels.selection.scope
    contents, since = labels.snapshot.contents, scope.since
    days = contents.facets.days
    if scope.only in BY_BATCH and not (scope.refit_nodes or since):
        every = select(selection.snapshot, replace(scope, only=""), selection.marks).tree.rows(node)
        now, before = rows, np.setdiff1d(every[~contents.is_new[every]], rows)
        period = text(f"only_{scope.only}")
    elif line := timeline(days[rows]):
        first = np.datetime64(since) if since and not scope.refit_nodes else recent_start(line)
        now, before = rows[days[rows] >= first], every_day[days[every_day] < first]
        since = str(first)
        period = text("period" if scope.until else "period_since", since=first, until=scope.until)
    else:
        return {"heading": text("undated"), "words": []}
    before = before[:: 1 + len(before) // _MAX_COMPARED]
    rises = rising(labels.snapshot.terms, now, before, _N_RISING)
    return {
        "heading": text("rising" if rises else "nothing_rising", period=period),
        "since": since or None,
        "words": [
            {
                "term": rise.word,
                "value": f"{rise.n_now:,}",
                "help": text(
                    "rise",
                    n_now=rise.n_now,
                    now=len(now),
                    n_before=rise.n_before,
                    before=len(before),
                ),
            }
            for rise in rises
        ],
    }


def _make_up(labels: Labels, rows: NDArray[np.int64], column: str) -> dict[str, Any] | None:
    facets = labels.snapshot.contents.facets
    if not (kinds := facets.kinds()):
        return None
    column = column if column in kinds else kinds[0]
    counts = facets.column(column).make_up(rows)
    bars = [(value, n, {COLUMN_PREFIX + column: value}) for value, n in counts[:_N_VALUES]]
    if n_other := sum(n for _, n in counts[_N_VALUES:]):
        bars.append((labels.text("other_values"), n_other, {}))
    n_filled = sum(n for _, n in counts)
    shown = [(value, n, n / n_filled, condition) for value, n, condition in bars]
    if n_filled < len(rows):
        shown.append((labels.text("blank_values"), len(rows) - n_filled, 0, {}))
    return {
        "column": column,
        "columns": kinds,
        "bars": [
            {"value": value, "count": f"{n:,}", "share": share, "filter": condition}
            for value, n, share, condition in shown
        ],
    }
