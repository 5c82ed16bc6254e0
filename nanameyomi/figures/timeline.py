"""The timeline: a branch's articles by day, week, month or year, as a Plotly figure."""

from typing import Any

from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.trends import Timeline
from nanameyomi.figures.colours import GREY, branch_colour, veil
from nanameyomi.messages import Translator


def timeline_chart(
    selection: Selection, node: int, line: Timeline, text: Translator
) -> dict[str, Any]:
    """Draw the timeline of a node's `rows_of_any_day` as a bar chart.

    The bars of the selection's period have the node's colour, and the others are grey.
    """
    scope, colour = selection.scope, branch_colour(selection.snapshot.tree, node)
    firsts, lasts = line.edges[:-1].astype(str).tolist(), (line.edges[1:] - 1).astype(str).tolist()
    spans = list(zip(firsts, lasts, strict=True))
    is_chosen = [last >= scope.since and first <= (scope.until or last) for first, last in spans]
    length = {"year": 4, "month": 7}.get(line.unit)
    names = [first[:length] for first in firsts]
    if line.has_strays:
        names[0] = text("period", since="", until=lasts[0][:length]).strip()
    trace = {
        "type": "bar",
        "x": names,
        "y": line.counts.tolist(),
        "customdata": [{"since": first, "until": last} for first, last in spans],
        "marker": {
            "color": [colour if is_in_period else veil(GREY, 0.3) for is_in_period in is_chosen]
        },
        "hovertemplate": text(f"bar_{line.unit}") + "<extra></extra>",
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
