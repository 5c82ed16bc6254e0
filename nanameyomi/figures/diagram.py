"""The paper's node-and-edge diagram around the current node, as a Plotly figure.

Under `variance` it is the binary tree, turned to suit long labels: yes leads right and no leads
down, so a spine is a column. Under `topic` the branches hang from their node.
"""

from dataclasses import dataclass, field
from typing import Any

from clustering import ROOT
from language.lead import shorten
from nanameyomi.analysis.selection import Selection
from nanameyomi.figures.colours import GREY, branch_colour, veil
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.figures.names import name_and_threshold
from nanameyomi.figures.paging import page_of
from nanameyomi.messages import Translator

_TESTS_PER_SPINE = 4
_BRANCHES_PER_PAGE = 14
_MAX_LABEL = 10


@dataclass
class _Drawing:
    """Collects the boxes and lines of a diagram, on a grid of columns and rows."""

    selection: Selection
    text: Translator
    current: int
    annotations: list[dict[str, Any]] = field(default_factory=list)
    edges: list[tuple[float | None, float | None]] = field(default_factory=list)
    n_rows: int = 0

    def box(self, node: int, column: float, row: int, label: str, *, is_test: bool) -> None:
        """Add a box. A rule is filled, and a set of articles is blank like the paper's leaves."""
        colour = branch_colour(self.selection.snapshot.tree, node)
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
        keyword, threshold = name_and_threshold(self.selection, node, self.text)
        test = "" if threshold is None else f" > {threshold:.15g}"
        return for_plotly(keyword if node == ROOT else shorten(keyword, _MAX_LABEL) + test)

    def size(self, node: int) -> str:
        return self.text("n_articles", n=self.selection.tree.size(node))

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


def diagram(selection: Selection, node: int, text: Translator) -> dict[str, Any]:
    """Draw the tree around a node. Each box is an annotation, named after the node it opens."""
    tree, drawing = selection.snapshot.tree, _Drawing(selection, text, node)
    if not tree.branches(ROOT):
        drawing.box(ROOT, 0, 0, drawing.size(ROOT), is_test=False)
    elif selection.snapshot.criterion == "topic":
        _draw_branches(drawing, node if tree.branches(node) else tree.parent(node))
    elif node == ROOT:
        mains = selection.branches(ROOT)
        _draw_spine(drawing, mains, 0, 0, opened=next(iter(mains), None))
    else:
        # From the test before the current one, so that the reader can walk back up the spine.
        siblings = sorted({node, *selection.branches(tree.parent(node))})
        _draw_spine(drawing, siblings[max(siblings.index(node) - 1, 0) :], 0, 0, opened=node)
    return drawing.figure()


def _draw_spine(
    drawing: _Drawing, branches: list[int], column: int, row: int, opened: int | None
) -> int:
    """Draw a spine's first tests, and the spine of the opened branch. Return the next free row.

    The branches are those with selected articles, since a click could not open any other.
    """
    tree, text = drawing.selection.snapshot.tree, drawing.text
    first_row = row
    n_tests = min(
        sum(not tree.is_rest(branch) for branch in branches), _TESTS_PER_SPINE + (column == 0)
    )
    for branch in branches[:n_tests]:
        drawing.edge((column, first_row), (column, row))
        drawing.box(branch, column, row, drawing.name(branch), is_test=True)
        drawing.edge((column, row), (column + 1, row))
        if branch == opened and (below := drawing.selection.branches(branch)):
            row = _draw_spine(drawing, below, column + 1, row, opened=None)
        else:
            drawing.box(branch, column + 1, row, drawing.size(branch), is_test=False)
            row += 1
    if not (later := branches[n_tests:]):
        return row
    label = (
        drawing.size(later[0]) if tree.is_rest(later[0]) else text("later_branches", n=len(later))
    )
    drawing.box(later[0], column, row, label, is_test=False)
    drawing.edge((column, first_row), (column, row))
    return row + 1


def _draw_branches(drawing: _Drawing, node: int) -> None:
    """Draw a node with one page of its branches hanging from it."""
    branches = drawing.selection.branches(node)
    place = branches.index(drawing.current) if drawing.current in branches else 0
    page = page_of(place, len(branches), _BRANCHES_PER_PAGE)
    drawing.box(node, 0, 0, drawing.name(node), is_test=True)
    for row, branch in enumerate(branches[page.start : page.stop]):
        drawing.edge((0, 0), (0, row), (1, row))
        label = f"{drawing.name(branch)}  {drawing.selection.tree.size(branch):,}"
        drawing.box(branch, 1, row, label, is_test=True)
        if below := drawing.selection.branches(branch):
            drawing.edge((1, row), (2, row))
            label = drawing.text("n_branches", n=len(below))
            drawing.box(branch, 2, row, label, is_test=False)
    if later := branches[page.stop :]:
        drawing.edge((0, 0), (0, len(page)), (1, len(page)))
        label = drawing.text("later_branches", n=len(later))
        drawing.box(later[0], 1, len(page), label, is_test=False)
