"""Makes a page's chart into a figure that can be shown alone, as in a notebook."""

from typing import TYPE_CHECKING, Any

from nanameyomi.figures.colours import over_white
from nanameyomi.figures.escaping import for_plotly

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_HEIGHT = 480  # pixels, enough for the fifteen rows of a full diagram
_MARGIN = {"t": 70, "l": 20, "r": 30, "b": 20}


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
    figure.for_each_annotation(lambda box: box.update(bgcolor=over_white(box.bgcolor)))
    return figure
