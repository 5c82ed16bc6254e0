"""Groups' shares of the articles over time, as lines."""

from typing import Any

import numpy as np

from nanameyomi.analysis.comparing.cross_table import CrossTable
from nanameyomi.analysis.comparing.groups import BRANCH, Population
from nanameyomi.analysis.comparing.shares import SourceEffect, source_effects
from nanameyomi.figures.colours import GREY, PALETTE, SYMBOLS, branch_colour, veil
from nanameyomi.figures.comparing.exhibit import (
    LEAST_WIDTH,
    Exhibit,
    dimension_name,
    percent,
    plotly_label,
    require_several,
)
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.messages import Translator

_LINES_A_PAGE = 6  # more cannot be followed through their crossings
# A period under both limits has shares so unsteady that they would dwarf all the others.
_MIN_ARTICLES, _MIN_SHARE_OF_MEDIAN = 10, 0.25
_ENTRY_STEP = 0.06  # of the height, between the names of sources that enter
_MAX_TICKS, _LABEL_WIDTH, _LEAST_HEIGHT = 9, 26, 340


def share_records(
    population: Population, table: CrossTable, rows: list[int]
) -> list[dict[str, Any]]:
    """Give a line for each group and period. `new_source` names one that explains a rise then."""
    return _records(table, rows, source_effects(population, table, rows))


def share_lines(population: Population, table: CrossTable, page: int, text: Translator) -> Exhibit:
    """Draw a line for each of one page of the table's rows. Its columns are periods."""
    groups, periods, totals = table.rows, table.columns, table.column_totals
    require_several(periods, text)
    require_several(groups, text)
    names = {"name": dimension_name(groups.dimension, text)}
    exhibit = Exhibit(
        text("shares_title", **names), lines=[text(f"shares_per_{periods.dimension}")]
    )
    rows = [*exhibit.page("row_page", groups, page, _LINES_A_PAGE, text)]
    effects = source_effects(population, table, rows)
    exhibit.numbers = _records(table, rows, effects)
    drawn = np.flatnonzero(
        totals >= max(min(_MIN_ARTICLES, _MIN_SHARE_OF_MEDIAN * np.median(totals)), 1)
    ).tolist()
    if n_small := len(totals) - len(drawn):
        exhibit.lines.append(text("small_periods", n=n_small))
    if n_left_out := len(population) - table.n_articles:
        exhibit.lines.append(text("without_value", n=n_left_out))
    exhibit.warnings += [
        text("empty_group", name=groups.labels[row]) for row in rows if not groups.sizes[row]
    ]
    exhibit.warnings += [_explain(table, effect, text) for effect in effects]

    firsts = [period.value.partition("/")[0] for period in periods.conditions]
    cells, traces = table.cells(rows, drawn), []
    for place, (row, colour) in enumerate(
        zip(rows, _colours(population, table, rows), strict=True)
    ):
        records = [exhibit.numbers[place * len(totals) + period] for period in drawn]
        conditions = ((groups.conditions[row], periods.conditions[period]) for period in drawn)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": plotly_label(groups.labels[row], _LABEL_WIDTH),
                "x": [firsts[period] for period in drawn],
                "y": cells.shares[place].tolist(),
                "customdata": [*map(exhibit.link, conditions, cells.counts[place])],
                "hovertext": [for_plotly(text("share_hint", **record)) for record in records],
                "hoverinfo": "text",
                "cliponaxis": False,
                "line": {"color": colour, "width": 2},
                "marker": {"symbol": SYMBOLS[place], "size": 8 if len(drawn) <= 60 else 4},
            }
        )
    ticks = drawn[:: -(-len(drawn) // _MAX_TICKS) or 1]
    axis = {"fixedrange": True, "automargin": True, "gridcolor": veil(GREY, 0.2), "zeroline": False}
    layout = {
        "xaxis": axis
        | {
            "type": "date",
            "showgrid": False,
            "ticks": "outside",
            "tickvals": [firsts[period] for period in ticks],
            "ticktext": [periods.labels[period] for period in ticks],
        },
        "yaxis": axis | {"rangemode": "tozero", "tickformat": ".1~%"},
        "shapes": [*_entry_marks(effects, firsts, text)],
        "showlegend": True,
        "legend": {"itemclick": False, "itemdoubleclick": False, "font": {"size": 13}},
        "hovermode": "closest",
        "margin": {"t": 12, "l": 10, "r": 10, "b": 10},
    }
    exhibit.figure = {"data": traces, "layout": layout, "least_size": [LEAST_WIDTH, _LEAST_HEIGHT]}
    return exhibit


def _records(
    table: CrossTable, rows: list[int], effects: list[SourceEffect]
) -> list[dict[str, Any]]:
    sources = {(effect.row, effect.period): effect.source for effect in effects}
    totals = table.column_totals.tolist()
    return [
        {
            "value": table.rows.labels[row],
            "period": table.columns.labels[period],
            "n_articles": n,
            "n_in_period": totals[period],
            "share": n / max(totals[period], 1),
            "new_source": sources.get((row, period), ""),
        }
        for row, counts in zip(rows, table.counts[rows].toarray().tolist(), strict=True)
        for period, n in enumerate(counts)
    ]


def _colours(population: Population, table: CrossTable, rows: list[int]) -> list[str]:
    """Give main branches their colours in Skim, as long as those differ."""
    if table.rows.dimension == BRANCH:
        nodes = (int(table.rows.conditions[row].value) for row in rows)
        colours = [branch_colour(population.snapshot.tree, node) for node in nodes]
        if len({*colours}) == len(colours):
            return colours
    return [*PALETTE[: len(rows)]]


def _explain(table: CrossTable, effect: SourceEffect, text: Translator) -> str:
    return text(
        "source_effect",
        name=table.rows.labels[effect.row],
        column=effect.column,
        source=effect.source,
        period=table.columns.labels[effect.period],
        before=percent(effect.share_before),
        after=percent(effect.share_after),
        without=percent(effect.share_without),
    )


def _entry_marks(
    effects: list[SourceEffect], firsts: list[str], text: Translator
) -> list[dict[str, Any]]:
    """Draw a dotted line where each source enters, with its name at the top."""
    entering: dict[int, dict[str, None]] = {}
    for effect in effects:
        entering.setdefault(effect.period, {})[effect.source] = None
    return [
        {
            "type": "line",
            "yref": "paper",
            "x0": firsts[period],
            "x1": firsts[period],
            "y0": 0,
            "y1": 1 - _ENTRY_STEP * place,
            "layer": "below",
            "line": {"color": GREY, "width": 1, "dash": "dot"},
            "label": {
                "text": text(
                    "source_enters", source=plotly_label(", ".join(sources), _LABEL_WIDTH)
                ),
                "textposition": "end",
                "textangle": 0,
                "xanchor": "right",
                "yanchor": "top",
                "font": {"size": 11},
            },
        }
        for place, (period, sources) in enumerate(sorted(entering.items(), reverse=True))
    ]
