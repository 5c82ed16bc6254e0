"""Gives a figure what chart.js needs in order to enlarge it and to save it."""

from collections.abc import Iterable

from nanameyomi.exports.spreadsheets import Row, to_csv
from nanameyomi.messages import Translator
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.protocol import ChartCaption, Figure, LoneChartView


def with_caption(
    figure: Figure, title: str, lines: Iterable[str], numbers: Iterable[Row], text: Translator
) -> Figure:
    """Add the title, the lines that give the scope and explain the marks, and the numbers."""
    caption = ChartCaption(
        title=title,
        lines=[line for line in lines if line],
        csv=to_csv(numbers).decode(),
        words=text.starting_with("chart_"),
    )
    return figure | {"caption": caption}


def show_chart(figure: Figure, key: str) -> None:
    """Draw a chart among Streamlit's widgets. Its marks cannot be clicked."""
    mount("common/lone_chart", LoneChartView(figure=figure), lambda request: None, key)
