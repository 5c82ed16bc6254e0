"""The paper's node-and-edge diagram around the current node, as a Plotly figure.

Under `variance` it is the binary tree, turned to suit long labels: yes leads right and no leads
down, so a spine is a column. Under `topic` the branches hang from their node.
"""

from dataclasses import dataclass, field
from typing import Any

from clustering import ROOT
from language.lead import shorten
from nanameyomi.ui.common.colours import GREY, veil
from nanameyomi.ui.common.escaping import for_plotly
from nanameyomi.ui.common.labels import Labels, page_of

_TESTS_PER_SPINE = 4
_BRANCHES_PER_PAGE = 14
_MAX_LABEL = 10


@dataclass
class _Drawing:
    labels: Labels
    current: int
    annotations: list[dict[str, Any]] = field(default_factory=list)
    edges: list[tuple[float | None, float | None]] = field(default_factory=list)
    n_rows: int = 0

    def box(self, node: int, column: float, row: int, label: str, *, is_test: bool) -> None:
        """Rules are filled, and sets of articles are blank, like the paper's leaves."""
        colour = self.labels.colour(node)
        is_current = is_test and node == self.current
        self.n_rows = max(self.n_rows, row + 1)
        self.annotations.append(
            {
                "name": str(node),
                "x": column,
                "y": row,
                "text": f"<b>{label}</b>" if is_current else label,
                "font": {"size": 12},
                "bgcolor": veil(colour, 0.3 if is_test else 0),
                "bordercolor": colour,
                "borderwidth": 3 if is_current else 1,
                "borderpad": 3,
                "showarrow": False,
                "captureevents": True,
            }
        )

    def edge(self, *points: tuple[float, float]) -> None:
        self.edges += [*points, (None, None)]

    def name(self, node: int) -> str:
        keyword, threshold = self.labels.name_parts(node)
        test = "" if threshold is None else f" > {threshold:.15g}"
        return for_plotly(shorten(keyword, _MAX_LABEL) + test)

    def size(self, node: int) -> str:
        return self.labels.text("n_articles", n=self.labels.size(node))

    def figure(self) -> dict[str, Any]:
        axis = {"visible": False, "fixedrange": True}
        trace = {
            "type": "scatter",
            "mode": "lines",
            "x": [x for x, _ in self.edges],
            "y": [y for _, y in self.edges],
            "line": {"color": GREY, "width": 1.5},
            "hoverinfo": "skip",
        }
        layout = {
            "annotations": self.annotations,
            "xaxis": axis | {"range": [-0.5, 2.5]},
            "yaxis": axis | {"range": [max(self.n_rows, 7) - 0.4, -0.6]},
            "margin": dict.fromkeys("tlrb", 2),
        }
        return {"data": [trace], "layout": layout}


def diagram(labels: Labels, node: int) -> dict[str, Any]:
    """Each annotation's name is the node that a click opens."""
    tree, drawing = labels.snapshot.tree, _Drawing(labels, node)
    if not tree.branches(ROOT):
        drawing.box(ROOT, 0, 0, drawing.size(ROOT), is_test=False)
    elif labels.snapshot.criterion == "topic":
        _draw_branches(drawing, node if tree.branches(node) else tree.parent(node))
    elif node == ROOT:
        _draw_spine(drawing, tree.branches(ROOT), 0, 0, opened=tree.branches(ROOT)[0])
    else:
        # From the test before the current one, so that the reader can walk back up the spine.
        siblings = tree.branches(tree.parent(node))
        _draw_spine(drawing, siblings[max(siblings.index(node) - 1, 0) :], 0, 0, opened=node)
    return drawing.figure()


def _draw_spine(
    drawing: _Drawing, branches: range, column: int, row: int, opened: int | None
) -> int:
    """Draw a spine's first tests, and the spine of the opened branch. Returns the next free row."""
    tree, text = drawing.labels.snapshot.tree, drawing.labels.text
    first_row = row
    n_tests = min(len(branches) - 1, _TESTS_PER_SPINE + (column == 0))
    for branch in branches[:n_tests]:
        drawing.box(branch, column, row, drawing.name(branch), is_test=True)
        drawing.edge((column, row), (column + 1, row))
        if branch == opened and tree.branches(branch):
            row = _draw_spine(drawing, tree.branches(branch), column + 1, row, opened=None)
        else:
            drawing.box(branch, column + 1, row, drawing.size(branch), is_test=False)
            row += 1
    later = branches[n_tests:]
    label = text("later_branches", n=len(later)) if len(later) > 1 else drawing.size(later[0])
    drawing.box(later[0], column, row, label, is_test=False)
    drawing.edge((column, first_row), (column, row))
    return row + 1


def _draw_branches(drawing: _Drawing, node: int) -> None:
    branches = drawing.labels.branches(node)
    place = branches.index(drawing.current) if drawing.current in branches else 0
    page = page_of(place, len(branches), _BRANCHES_PER_PAGE)
    drawing.box(node, 0, 0, drawing.name(node), is_test=True)
    for row, branch in enumerate(branches[page.start : page.stop]):
        drawing.edge((0, 0), (0, row), (1, row))
        label = f"{drawing.name(branch)}  {drawing.labels.size(branch):,}"
        drawing.box(branch, 1, row, label, is_test=True)
        if below := drawing.labels.branches(branch):
            drawing.edge((1, row), (2, row))
            label = drawing.labels.text("n_branches", n=len(below))
            drawing.box(branch, 2, row, label, is_test=False)
    if later := branches[page.stop :]:
        drawing.edge((0, 0), (0, len(page)), (1, len(page)))
        label = drawing.labels.text("later_branches", n=len(later))
        drawing.box(later[0], 1, len(page), label, is_test=False)
