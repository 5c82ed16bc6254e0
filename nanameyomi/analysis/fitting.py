"""The one way from terms to a tree, so that a stored tree and one built on the spot agree."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from clustering import Effort, KeywordTree, Tree
from language.counting import TermCounts
from nanameyomi.settings import TreeSettings


def fit_tree(
    terms: TermCounts,
    rows: NDArray[np.int64],
    settings: TreeSettings,
    *,
    max_depth: int | None = None,
    on_progress: Callable[[float], None] = lambda share_done: None,
) -> tuple[Tree, Effort | None]:
    """A tree of these ascending rows, which keep their numbers in it."""
    counts, hints = terms.counts, terms.boilerplate
    if len(rows) < counts.shape[0]:
        counts, hints = counts[rows], hints[rows]
    model = KeywordTree(
        settings.criterion,
        leaf_size=settings.leaf_size,
        max_branches=settings.max_branches,
        max_depth=max_depth,
    )
    model.fit(counts, hints=hints, on_progress=on_progress)
    return replace(model.tree_, order=rows[model.tree_.order]), model.effort_
