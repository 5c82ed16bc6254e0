"""A branch over time and by source, and its rising keywords."""

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.documents import column_label
from nanameyomi.analysis.periods import N_RISING, Periods, rows_of_any_day, split_periods
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.trends import rising, timeline
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import COLUMN_PREFIX
from nanameyomi.ui.skim.captions import captioned_timeline
from nanameyomi.ui.skim.protocol import MakeUpView, RisingView, TrendView

_N_VALUES = 5  # of a column that get a bar each; the others share one


def trend(selection: Selection, node: int, column: str, text: Translator) -> TrendView:
    """Gather a node's timeline, its rising keywords and its make-up by a column."""
    any_day = rows_of_any_day(selection, node)
    line = timeline(selection.snapshot.contents.facets.days[any_day])
    return {
        "figure": captioned_timeline(selection, node, line, text) if line else None,
        "rising": _rising(selection, split_periods(selection, node, any_day), text),
        "make_up": _make_up(selection, selection.tree.rows(node), column, text),
    }


def _rising(selection: Selection, periods: Periods | None, text: Translator) -> RisingView:
    """List the rising keywords, under a heading that names the period or the batch."""
    if periods is None:
        return {"heading": text("undated"), "words": []}
    scope, (now, before, since) = selection.scope, periods
    if since is None:
        period = text(f"only_{scope.only}")
    else:
        period = text("period" if scope.until else "period_since", since=since, until=scope.until)
    rises = rising(selection.snapshot.terms, now, before, N_RISING)
    return {
        "heading": text("rising" if rises else "nothing_rising", period=period),
        "since": since,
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


def _make_up(
    selection: Selection, rows: NDArray[np.int64], column: str, text: Translator
) -> MakeUpView | None:
    """Count the rows by a column's values. Blanks get no share, as they would dwarf the rest."""
    facets = selection.snapshot.contents.facets
    if not (kinds := facets.kinds()):
        return None
    column = column if column in kinds else kinds[0]
    counts = facets.column(column).make_up(rows)
    bars = [(value, n, {COLUMN_PREFIX + column: value}) for value, n in counts[:_N_VALUES]]
    if n_other := sum(n for _, n in counts[_N_VALUES:]):
        bars.append((text("other_values"), n_other, {}))
    n_filled = sum(n for _, n in counts)
    shown = [(value, n, n / n_filled, condition) for value, n, condition in bars]
    if n_filled < len(rows):
        shown.append((text("blank_values"), len(rows) - n_filled, 0, {}))
    return {
        "column": column,
        "columns": [(name, column_label(name, text.language)) for name in kinds],
        "bars": [
            {"value": value, "count": f"{n:,}", "share": share, "filter": condition}
            for value, n, share, condition in shown
        ],
    }
