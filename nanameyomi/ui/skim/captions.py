"""The titles, scopes and numbers with which Skim's charts are enlarged and saved."""

from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.trends import Timeline
from nanameyomi.figures.names import node_name, path_name
from nanameyomi.figures.scope import scope_line
from nanameyomi.figures.timeline import timeline_chart
from nanameyomi.messages import Translator
from nanameyomi.ui.common.charts import with_caption
from nanameyomi.ui.common.protocol import Figure


def caption_branches(figure: Figure, selection: Selection, node: int, text: Translator) -> Figure:
    """Caption the map or the diagram. Its numbers are the sizes of the branches that it draws."""
    boxes = figure["layout"].get("annotations", [])
    names = figure["data"][0].get("ids") or [box.get("name", "") for box in boxes]
    numbers = [
        {
            "node": branch,
            "parent": selection.tree.parent(branch) if branch else None,
            "name": node_name(selection, branch, text),
            "n_articles": selection.tree.size(branch),
        }
        for branch in dict.fromkeys(int(name) for name in names if name.isdecimal())
    ]
    lines = [scope_line(selection, node, text)]
    return with_caption(figure, path_name(selection, node, text), lines, numbers, text)


def captioned_timeline(selection: Selection, node: int, line: Timeline, text: Translator) -> Figure:
    """Draw the trend. Its numbers are each bar's first and last day, and its count."""
    figure = timeline_chart(selection, node, line, text)
    (bars,) = figure["data"]
    numbers = [
        days | {"n_articles": n} for days, n in zip(bars["customdata"], bars["y"], strict=True)
    ]
    lines = [scope_line(selection, node, text), text(f"articles_per_{line.unit}")]
    return with_caption(figure, path_name(selection, node, text), lines, numbers, text)
