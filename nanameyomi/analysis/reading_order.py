"""The order in which a branch's headlines are listed, with rewrites folded into one."""

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.selection import Selection


def headline_rows(
    selection: Selection, node: int, open_row: int | None = None
) -> NDArray[np.int64]:
    """List a node's articles in the selection's order, with one for each set of rewrites.

    The open article stands for its set. Failing that, one that is new and unread does, or one that
    the editor has picked, so that folding never hides those.
    """
    contents, marks = selection.snapshot.contents, selection.marks
    ranked = selection.ranked_rows(node)
    first = contents.without_rewrites(ranked)
    shown = np.empty(len(contents.rewrite_groups), np.int64)
    is_news = contents.is_new & ~marks.is_read
    opened = np.array([] if open_row is None else [open_row], np.int64)
    for rows in (first, ranked[marks.picked()[ranked]], ranked[is_news[ranked]], opened):
        shown[contents.rewrite_groups[rows]] = rows
    return np.take(shown, contents.rewrite_groups[first])
