"""The branch and the article at which the reader is."""

from collections.abc import Mapping
from dataclasses import dataclass

from clustering import ROOT
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.stories.front_page import FrontPage, lists_stories
from nanameyomi.ui.common.address import number_below


@dataclass(frozen=True)
class Place:
    """A branch, and the article that is open in it."""

    node: int
    row: int | None  # None if nothing is selected


def find_place(selection: Selection, query: Mapping[str, str]) -> Place:
    """Find the existing place that is nearest to what a URL asks for.

    If the article is not in the node, the article wins, because a rebuild renumbers the nodes.
    """
    tree = selection.tree
    node = number_below(query.get("node"), len(tree))
    row = number_below(query.get("article"), len(selection.is_selected))
    if row is None or not selection.is_selected[row]:
        node = next(filter(tree.size, reversed(tree.path(node or ROOT))), ROOT)
        return Place(node, _first_row(selection, node) if tree.size(node) else None)
    leaf = tree.leaf_of(row)
    return Place(node if node is not None and node in tree.path(leaf) else leaf, row)


def _first_row(selection: Selection, node: int) -> int:
    if not lists_stories(selection):
        return int(selection.ranked_rows(node)[0])
    page = FrontPage(selection, node)
    return page.opening_row(page.stories(0, 1)[0])
