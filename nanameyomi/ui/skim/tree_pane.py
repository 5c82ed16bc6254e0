"""The rows of the tree pane."""

from collections.abc import Callable, Sequence
from itertools import islice

from clustering import ROOT
from nanameyomi.analysis.branch_search import find_branches
from nanameyomi.analysis.selection import Selection
from nanameyomi.figures.colours import branch_colour
from nanameyomi.figures.names import node_name
from nanameyomi.figures.paging import page_of
from nanameyomi.figures.spines import has_one_article
from nanameyomi.messages import Translator
from nanameyomi.ui.skim.protocol import BranchRow, TreeGapRow, TreeRow

BRANCHES_PER_PAGE = 100
MAX_FOUND = 60


def outline(selection: Selection, node: int, text: Translator) -> list[TreeRow]:
    """List the branches of each node from the root down to this one.

    A long spine shows one page. The rows at its ends lead to the nearest branch that is left out,
    so that paging is just moving.
    """
    path, make_row = selection.snapshot.tree.path(node), _row_maker(selection, text)
    rows: list[TreeRow] = [make_row(ROOT, 0)]
    at = 1
    for depth, (parent, on_path) in enumerate(zip(path, [*path[1:], None], strict=True), 1):
        branches, folded = _fold_single_articles(selection, parent, on_path)
        page = page_of(branches.index(on_path) if on_path else 0, len(branches), BRANCHES_PER_PAGE)
        level: list[TreeRow] = [
            make_row(branch, depth) for branch in branches[page.start : page.stop]
        ]
        if earlier := branches[: page.start]:
            level.insert(0, _gap(earlier[-1], depth, text("earlier_branches", n=len(earlier))))
        if later := branches[page.stop :]:
            level.append(_gap(later[0], depth, text("later_branches", n=len(later))))
        if folded:
            level.append(_gap(folded[0], depth, text("single_branches", n=len(folded))))
        rows[at:at] = level
        at += 1 + next((place for place, row in enumerate(level) if row["node"] == on_path), 0)
    return rows


def _fold_single_articles(
    selection: Selection, parent: int, on_path: int | None
) -> tuple[Sequence[int], list[int]]:
    """Give a node's branches that get a row each, and those that share one.

    `variance` splits off many single articles. They come last, and unfold while one is open.
    """
    branches, tree = selection.branches(parent), selection.snapshot.tree
    if selection.snapshot.criterion != "variance":
        return branches, []
    single = [branch for branch in branches if has_one_article(tree, branch)]
    if len(single) < 2:
        return branches, []
    larger = sorted({*branches} - {*single})
    return (larger + single, []) if on_path in single else (larger, single)


def matching_rows(selection: Selection, query: str, text: Translator) -> list[TreeRow]:
    """List the branches that a search by name finds, each with the path that leads to it."""
    make_row = _row_maker(selection, text)
    rows: list[TreeRow] = []
    for node in islice(find_branches(selection, query), MAX_FOUND):
        above = (node_name(selection, step, text) for step in selection.tree.path(node)[1:-1])
        rows.append({**make_row(node, 1), "opens": False, "under": " › ".join(above)})
    return rows


def _row_maker(selection: Selection, text: Translator) -> Callable[[int, int], BranchRow]:
    """Count the read and the new articles once, and give a function that describes a node."""
    tree, is_read = selection.tree, selection.marks.is_read
    n_read, n_new = tree.count(is_read), tree.count(selection.snapshot.contents.is_new & ~is_read)

    def make_row(node: int, depth: int) -> BranchRow:
        size, read, new = tree.size(node), int(n_read[node]), int(n_new[node])
        return {
            "node": node,
            "depth": depth,
            "name": node_name(selection, node, text),
            "more": " ".join(selection.snapshot.more_keywords(node)),
            "loose": text("loose") if selection.snapshot.is_loose(node) else "",
            "count": f"{size:,}",
            "read": f"✓{read:,} /" if read else "",
            "new": f"+{new:,}" if new else "",
            "help": text("coverage", n_read=read, n=size) + (text("n_new", n=new) if new else ""),
            "colour": branch_colour(selection.snapshot.tree, node),
            "opens": bool(tree.branches(node)),
        }

    return make_row


def _gap(node: int, depth: int, label: str) -> TreeGapRow:
    """Make the row that stands for the branches that are on other pages, or folded."""
    return {"node": node, "depth": depth, "name": label, "gap": True}
