"""The paper's node-and-edge diagram around the current node, as a Plotly figure.

Under `variance` it is the binary tree, turned to suit long labels: yes leads right and no leads
down, so a spine is a column. Under `topic` the branches hang from their node.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clustering import ROOT
from language.lead import shorten
from nanameyomi.analysis.selection import Selection
from nanameyomi.figures.colours import GREY, branch_colour, veil
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.figures.names import name_and_threshold
from nanameyomi.figures.paging import page_of
from nanameyomi.figures.spines import run_of_single_articles
from nanameyomi.messages import Translator


class _Extent(NamedTuple):
    """Says how much of the tree a diagram has room for."""

    n_first_rows: int  # of the spine in the first column
    n_opened_rows: int  # of the current branch's spine
    n_other_rows: int  # of the spines of the branches beside it
    n_branches: int  # of a `topic` node
    label_length: int
    font_size: int


_IN_PANE = _Extent(5, 4, 0, n_branches=14, label_length=10, font_size=12)
_LARGE = _Extent(5, 5, 2, n_branches=20, label_length=24, font_size=14)


@dataclass
class _Drawing:
    """Collects the boxes and lines of a diagram, on a grid of columns and rows."""

    selection: Selection
    text: Translator
    current: int
    extent: _Extent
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
                "font": {"size": self.extent.font_size},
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
        return for_plotly(
            keyword if node == ROOT else shorten(keyword, self.extent.label_length) + test
        )

    def test(self, node: int) -> str:
        """Label a `variance` test. A large diagram adds its gain, the variation that it removed."""
        if self.extent is not _LARGE:
            return self.name(node)
        gain = float(self.selection.snapshot.tree.rule(node)[-1][0])
        return self.text("test_with_gain", test=self.name(node), gain=gain)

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


def diagram(
    selection: Selection, node: int, text: Translator, *, is_large: bool = False
) -> dict[str, Any]:
    """Draw the tree around a node. Each box is an annotation, named after the node it opens."""
    tree, extent = selection.snapshot.tree, _LARGE if is_large else _IN_PANE
    drawing, n_rows = _Drawing(selection, text, node, extent), extent.n_first_rows
    if not tree.branches(ROOT):
        drawing.box(ROOT, 0, 0, drawing.size(ROOT), is_test=False)
    elif selection.snapshot.criterion == "topic":
        _draw_branches(drawing, node if tree.branches(node) else tree.parent(node))
    elif node == ROOT:
        mains = selection.branches(ROOT)
        _draw_spine(drawing, mains, 0, 0, n_rows, opened=next(iter(mains), None))
    else:
        # From the test before the current one, so that the reader can walk back up the spine.
        siblings = sorted({node, *selection.branches(tree.parent(node))})
        shown = siblings[max(siblings.index(node) - 1, 0) :]
        _draw_spine(drawing, shown, 0, 0, n_rows, opened=node)
    return drawing.figure()


def _draw_spine(
    drawing: _Drawing, branches: list[int], column: int, row: int, n_rows: int, opened: int | None
) -> int:
    """Draw a spine's first tests, and in the first column their own spines. Give the next free row.

    The branches are those with selected articles, since a click could not open any other. A run of
    tests that split off one article each shares a row, unless the reader is at one of them.
    """
    tree, text, extent = drawing.selection.snapshot.tree, drawing.text, drawing.extent
    first_row = row
    for _ in range(n_rows):
        if not branches or tree.is_rest(branches[0]):
            break
        drawing.edge((column, first_row), (column, row))
        branch, n_single = branches[0], run_of_single_articles(tree, branches)
        if n_single > 1 and drawing.current not in branches[:n_single]:
            drawing.box(branch, column, row, text("single_branches", n=n_single), is_test=False)
            branches, row = branches[n_single:], row + 1
            continue
        drawing.box(branch, column, row, drawing.test(branch), is_test=True)
        drawing.edge((column, row), (column + 1, row))
        n_below = extent.n_opened_rows if branch == opened else extent.n_other_rows
        if column == 0 and n_below and (below := drawing.selection.branches(branch)):
            row = _draw_spine(drawing, below, 1, row, n_below, opened=None)
        else:
            drawing.box(branch, column + 1, row, drawing.size(branch), is_test=False)
            row += 1
        branches = branches[1:]
    if not branches:
        return row
    is_rest = tree.is_rest(branches[0])
    label = drawing.size(branches[0]) if is_rest else text("later_branches", n=len(branches))
    drawing.box(branches[0], column, row, label, is_test=False)
    drawing.edge((column, first_row), (column, row))
    return row + 1


def _draw_branches(drawing: _Drawing, node: int) -> None:
    """Draw a node with one page of its branches hanging from it."""
    branches = drawing.selection.branches(node)
    place = branches.index(drawing.current) if drawing.current in branches else 0
    page = page_of(place, len(branches), drawing.extent.n_branches)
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
