"""Makes a page's chart into a figure that can be shown alone, as in a notebook."""

import textwrap
from typing import TYPE_CHECKING, Any

from language.width import display_width
from nanameyomi.figures.colours import over_white
from nanameyomi.figures.escaping import for_plotly

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_HEIGHT = 480  # pixels, enough for the fifteen rows of a full diagram
_MARGIN = {"t": 70, "l": 20, "r": 30, "b": 20}
_TITLE_HEIGHT, _LINE_HEIGHT, _TOP_LABELS_HEIGHT = 50, 17, 80  # pixels
_LINE_WIDTH = 130  # Latin letters in a line under the title


def to_figure(chart: dict[str, Any], title: str, subtitle: str) -> "Figure":
    """Give a chart what the page would put around it: a title, a size and a background."""
    from plotly.graph_objects import Figure  # which takes longer to import than most commands run

    figure = Figure(chart)
    heading = {"text": for_plotly(title), "subtitle": {"text": for_plotly(subtitle)}}
    figure.update_layout(
        title=heading, height=_HEIGHT, margin=_MARGIN, template="plotly_white", showlegend=False
    )
    figure.update_traces(textfont_color=figure.layout.template.layout.font.color)
    # The diagram's lines run to the middle of each box, and would show through a translucent one.
    figure.for_each_annotation(
        lambda box: box.update(bgcolor=box.bgcolor and over_white(box.bgcolor))
    )
    return figure


def to_captioned_figure(chart: dict[str, Any], title: str, lines: list[str]) -> "Figure":
    """Do the same for a chart that knows its `least_size`, with several lines under its title."""
    figure, (width, height) = to_figure(chart, title, ""), chart["least_size"]
    pieces = [
        for_plotly(piece)
        for line in lines
        for piece in textwrap.wrap(line, _LINE_WIDTH * len(line) // max(display_width(line), 1))
    ]
    heading_height = _TITLE_HEIGHT + _LINE_HEIGHT * len(pieces)
    has_labels_on_top = chart["layout"]["xaxis"].get("side") == "top"
    top = heading_height + (_TOP_LABELS_HEIGHT if has_labels_on_top else 0)
    place = {"x": 0.02, "y": 1, "yanchor": "top", "pad": {"t": _TITLE_HEIGHT // 2}}
    return figure.update_layout(
        title=place | {"subtitle": {"text": "<br>".join(pieces), "font": {"size": 12}}},
        width=width + _MARGIN["l"] + _MARGIN["r"],
        height=height + top + _MARGIN["b"],
        margin_t=top,
        showlegend=chart["layout"].get("showlegend", False),
    )
