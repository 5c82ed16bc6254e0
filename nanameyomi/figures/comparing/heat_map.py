"""A cross table as a heat map of counts, shares or adjusted residuals."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from language.width import display_width
from nanameyomi.analysis.comparing.cross_table import (
    MIN_EXPECTED,
    ChiSquaredTest,
    CrossCells,
    CrossTable,
)
from nanameyomi.analysis.comparing.groups import BRANCH, UNITS, Population
from nanameyomi.figures.colours import PALETTE, veil
from nanameyomi.figures.comparing.exhibit import (
    LEAST_WIDTH,
    Exhibit,
    clipped,
    dimension_name,
    percent,
    plotly_label,
    require_several,
)
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.messages import Translator

Measure = Literal["share", "count", "residual"]

_ROWS_A_PAGE, _COLUMNS_A_PAGE = 30, 18
_ROW_HEIGHT, _LETTER_WIDTH = 17, 7  # pixels
_ROW_LABEL_WIDTH, _COLUMN_LABEL_WIDTH = 26, 20  # Latin letters
_LEAST_LEVEL_ROOM = 70  # pixels, which a column's number of articles needs
_MORE, _FEWER = PALETTE[:2]  # blue and orange
_DEEPEST = 0.7  # the opacity under which the text of either theme can still be read
_LEAST_FULL_RESIDUAL = 4  # so that a table with no real differences stays pale
_LEAST_P = 0.001


def cell_records(
    table: CrossTable, rows: Sequence[int], columns: Sequence[int]
) -> Iterator[dict[str, Any]]:
    """Give a line for each of these cells, with all three measures."""
    for row, *line in zip(
        rows, *(part.tolist() for part in table.cells(rows, columns)), strict=True
    ):
        for column, n, share, expected, residual in zip(columns, *line, strict=True):
            yield {
                "row": table.rows.labels[row],
                "column": table.columns.labels[column],
                "n_articles": n,
                "share": share,
                "expected": expected,
                "residual": residual,
            }


def heat_map(
    population: Population,
    table: CrossTable,
    measure: Measure,
    pages: tuple[int, int],
    text: Translator,
) -> Exhibit:
    """Draw one page of the rows and one of the columns. The test is of the whole table."""
    side, top = table.rows, table.columns
    require_several(top, text)
    require_several(side, text)
    names = {
        "rows": dimension_name(side.dimension, text),
        "by": dimension_name(top.dimension, text),
    }
    exhibit = Exhibit(text("cross_title", **names), lines=[text(f"cross_{measure}")])
    rows = [*exhibit.page("row_page", side, pages[0], _ROWS_A_PAGE, text)]
    columns = [*exhibit.page("page", top, pages[1], _COLUMNS_A_PAGE, text)]
    if side.dimension == BRANCH:
        # Each branch goes with the column that favours it, which makes a diagonal to read along.
        peaks = table.cells(rows, columns).residuals.argmax(axis=1)
        rows = [rows[place] for place in np.argsort(peaks, stable=True)]
    cells = table.cells(rows, columns)
    exhibit.numbers = [*cell_records(table, rows, columns)]
    _add_tests(exhibit, table, rows, text)
    if n_small := int(np.count_nonzero(cells.expected < MIN_EXPECTED)):
        exhibit.warnings.append(text("small_cells", n=n_small, least=MIN_EXPECTED))
    if n_left_out := len(population) - table.n_articles:
        exhibit.lines.append(text("without_value", n=n_left_out))

    shape = cells.counts.shape
    conditions = (
        (side.conditions[row], top.conditions[column]) for row in rows for column in columns
    )
    targets = [*map(exhibit.link, conditions, cells.counts.ravel().tolist())]
    hints = [
        for_plotly(text("cell_hint", **cell)).replace("\n", "<br>") for cell in exhibit.numbers
    ]
    trace = _colours_and_texts(cells, measure) | {
        "type": "heatmap",
        "customdata": np.reshape(targets, shape).tolist(),
        "hovertext": np.reshape(hints, shape).tolist(),
        "hoverinfo": "text",
        "texttemplate": "%{text}",
        "textfont": {"size": 12 if len(columns) <= 12 else 10},
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    exhibit.figure = _framed(trace, table, rows, columns, text)
    return exhibit


def _framed(
    trace: dict[str, Any], table: CrossTable, rows: list[int], columns: list[int], text: Translator
) -> dict[str, Any]:
    """Label the rows and the columns. The columns' labels slant if they would not fit level."""
    labels = [clipped(table.columns.labels[column], _COLUMN_LABEL_WIDTH) for column in columns]
    room = (LEAST_WIDTH - _ROW_LABEL_WIDTH * _LETTER_WIDTH) / len(columns)
    broken = [_broken(label, int(room // _LETTER_WIDTH)) for label in labels]
    is_level = all(len(lines) <= 2 for lines in broken) and room >= _LEAST_LEVEL_ROOM
    sizes = [text("n_articles", n=int(table.column_totals[column])) for column in columns]
    axis = {
        "fixedrange": True,
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }
    layout = {
        "xaxis": axis
        | {
            "side": "top",
            "ticklabeloverflow": "allow",
            "tickvals": [*range(len(columns))],
            "ticktext": [
                f"<b>{'<br>'.join(map(for_plotly, lines))}</b><br>{size}"
                if is_level
                else for_plotly(label)
                for label, lines, size in zip(labels, broken, sizes, strict=True)
            ],
            "tickangle": 0 if is_level else -40,
        },
        "yaxis": axis
        | {
            "autorange": "reversed",
            "tickvals": [*range(len(rows))],
            "ticktext": [
                plotly_label(table.rows.labels[row], _ROW_LABEL_WIDTH) + " " for row in rows
            ],
        },
        "margin": {"t": 10, "l": 10, "r": 10 if is_level else 90, "b": 4},
    }
    height = _ROW_HEIGHT * len(rows) + (65 if is_level else 100)
    return {"data": [trace], "layout": layout, "least_size": [LEAST_WIDTH, height]}


def _broken(label: str, width: int) -> list[str]:
    """Break a label into lines of a width in Latin letters, at spaces and hyphens if it can."""
    return textwrap.wrap(label, max(width * len(label) // max(display_width(label), 1), 1))


def _colours_and_texts(cells: CrossCells, measure: Measure) -> dict[str, Any]:
    values = {"share": cells.shares, "count": cells.counts, "residual": cells.residuals}[measure]
    formats = {"share": percent, "count": "{:,}".format, "residual": "{:+.1f}".format}
    texts = np.reshape([*map(formats[measure], values.ravel().tolist())], values.shape)
    texts = np.where(
        cells.expected < MIN_EXPECTED, np.char.add(np.char.add("(", texts), ")"), texts
    )
    # A cell that is too small to judge must not set the scale for the others.
    judged = values[cells.expected >= MIN_EXPECTED]
    most = float(np.abs(judged if judged.any() else values).max()) or 1
    least, scale = 0.0, [[0, veil(_MORE, 0.03)], [1, veil(_MORE, _DEEPEST)]]
    if measure == "residual":
        least = -(most := max(most, _LEAST_FULL_RESIDUAL))
        scale = [
            [0, veil(_FEWER, _DEEPEST)],
            [0.5, veil(_FEWER, 0)],
            [0.5, veil(_MORE, 0)],
            scale[1],
        ]
    return {
        "z": values.tolist(),
        "text": texts.tolist(),
        "colorscale": scale,
        "zmin": least,
        "zmax": most,
    }


def _add_tests(exhibit: Exhibit, table: CrossTable, rows: list[int], text: Translator) -> None:
    """Report the table's test or, if an article can be in several rows, each row's own."""
    if table.rows.overlaps:
        tests = {table.rows.labels[row]: table.test_row(row) for row in rows}
        found = [f"{label} {_p_value(test)}" for label, test in tests.items() if test]
        exhibit.lines += [text("row_tests", tests="; ".join(found))] if found else []
        exhibit.warnings += [
            text("empty_group", name=table.rows.labels[row])
            for row in rows
            if not table.row_totals[row]
        ]
    else:
        tests = {"": (test := table.test())}
        if test:
            details = {"chi": test.chi_squared, "df": test.degrees_of_freedom, "v": test.cramers_v}
            exhibit.lines.append(text("chi_squared_test", p=_p_value(test), **details))
    if any(test and not test.is_reliable for test in tests.values()):
        is_by_period = table.columns.dimension in UNITS
        exhibit.warnings.append(
            text("test_unreliable_periods" if is_by_period else "test_unreliable")
        )


def _p_value(test: ChiSquaredTest) -> str:
    return f"p < {_LEAST_P}" if test.p_value < _LEAST_P else f"p = {test.p_value:.3f}"
