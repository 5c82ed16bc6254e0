"""The tree as parallel arrays. Builders fill it; nothing here depends on the criterion."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

ROOT = 0
MAX_NAME_LENGTH = 3


class Rule(NamedTuple):
    """A branch's terms, with what is known of each. Under `variance` the score is the gain."""

    terms: NDArray[np.int64]
    values: NDArray[np.float64]  # weights, or the threshold
    coverage: NDArray[np.float64]  # the share of the branch's articles that each term speaks for
    scores: NDArray[np.float64]  # how well each term describes it; descending after the name


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered breadth first, so each node's branches have consecutive numbers.

    A branch's rule is a list of terms with a value each: one term and its threshold under
    `variance`, many terms and their weights under `topic`. The root has no rule. Any other node
    without one is its parent's last branch, and holds the rest of the parent's articles.

    Under `topic`, the first `name_lengths` terms of a rule are the branch's name. The branch admits
    an article that has one of them, and any other only if its score reaches `min_scores`.

    A fitted tree holds every row. One made by `holding` or `narrowed` may have empty nodes.
    """

    branch_offsets: NDArray[np.int64]  # (n_nodes + 1,): a node's branches, as a range of nodes
    order: NDArray[np.int64]  # (n_articles,): rows, arranged so that each node's are one slice
    start: NDArray[np.int64]  # (n_nodes,): that slice
    stop: NDArray[np.int64]
    rule_offsets: NDArray[np.int64]  # (n_nodes + 1,): a node's slice of the arrays of `Rule`
    rule_terms: NDArray[np.int64]
    rule_values: NDArray[np.float64]
    rule_coverage: NDArray[np.float64]
    rule_scores: NDArray[np.float64]
    # Each of these is (n_nodes,). Left out, they are zeros: no stored names and no minimum scores.
    name_lengths: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    min_scores: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        for name in ("name_lengths", "min_scores"):
            if len(values := getattr(self, name)) == 0:
                object.__setattr__(self, name, np.zeros(len(self), values.dtype))

    def __len__(self) -> int:
        return len(self.start)

    def branches(self, node: int) -> range:
        return range(self.branch_offsets[node], self.branch_offsets[node + 1])

    def parent(self, node: int) -> int:
        """Return the node that this one is a branch of, or -1 for the root."""
        return int(np.searchsorted(self.branch_offsets, node, side="right")) - 1

    def path(self, node: int) -> list[int]:
        """List the nodes from the root down to this one, both included."""
        path = [node]
        while path[-1] != ROOT:
            path.append(self.parent(path[-1]))
        return path[::-1]

    def rows(self, node: int) -> NDArray[np.int64]:
        return self.order[self.start[node] : self.stop[node]]

    def size(self, node: int) -> int:
        return int(self.stop[node] - self.start[node])

    def rule(self, node: int) -> Rule:
        span = slice(self.rule_offsets[node], self.rule_offsets[node + 1])
        return Rule(
            self.rule_terms[span],
            self.rule_values[span],
            self.rule_coverage[span],
            self.rule_scores[span],
        )

    def name_terms(self, node: int) -> NDArray[np.int64]:
        """Return the terms of a branch's name. There are none unless it was named when fitted."""
        return self.rule(node).terms[: self.name_lengths[node]]

    def is_rest(self, node: int) -> bool:
        """Tell whether this is the branch, shown as Other, that takes what its siblings do not."""
        return node != ROOT and bool(self.rule_offsets[node] == self.rule_offsets[node + 1])

    def leaf_of(self, row: int) -> int:
        position = np.flatnonzero(self.order == row)[0]
        holders = np.flatnonzero((self.start <= position) & (position < self.stop))
        return int(holders[-1])

    def parents(self) -> NDArray[np.int64]:
        """Return every node's parent. The root is given as its own parent."""
        return np.append(ROOT, np.repeat(np.arange(len(self)), np.diff(self.branch_offsets)))

    def leaves(self) -> NDArray[np.int64]:
        """Return the leaf of each row in `order`."""
        leaves = np.flatnonzero(np.diff(self.branch_offsets) == 0)
        leaves = leaves[np.argsort(self.start[leaves])]
        return np.repeat(leaves, (self.stop - self.start)[leaves])

    def main_branches(self) -> NDArray[np.int64]:
        """Return each row's place among the main branches, in the order of the rows.

        If the root is a leaf, every row gets 0.
        """
        sizes = [self.size(branch) for branch in self.branches(ROOT)] or [len(self.order)]
        return np.repeat(np.arange(len(sizes)), sizes)[np.argsort(self.order)]

    def count(self, values: NDArray[np.bool_ | np.number]) -> NDArray[np.int64]:
        """Sum a whole number or a truth value, which is given for each row, over every node."""
        sums = self._running_sum(values)
        return sums[self.stop] - sums[self.start]

    def narrowed(self, is_kept: NDArray[np.bool_]) -> Self:
        """Return the same nodes with only some of their rows."""
        n_before, order = self._running_sum(is_kept), self.order[is_kept[self.order]]
        return replace(self, order=order, start=n_before[self.start], stop=n_before[self.stop])

    def holding(self, rows: NDArray[np.int64], leaves: NDArray[np.int64]) -> Self:
        """Return the same nodes with these rows, each in its given leaf."""
        first, n_leaves = self._leaf_spans()
        order = np.lexsort((rows, first[leaves]))
        places = first[leaves[order]]
        start, stop = np.searchsorted(places, [first, first + n_leaves])
        return replace(self, order=rows[order], start=start, stop=stop)

    def _running_sum(self, values: NDArray[np.bool_ | np.number]) -> NDArray[np.int64]:
        return np.append(0, np.cumsum(values[self.order], dtype=np.int64))

    def _leaf_spans(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Count for each node the leaves before it in reading order, and those under it."""
        parents, offsets = self.parents(), self.branch_offsets
        levels = [slice(1, offsets[1])]
        while levels[-1].stop < len(self):
            levels.append(slice(levels[-1].stop, offsets[levels[-1].stop]))
        n_leaves = (np.diff(offsets) == 0).astype(np.int64)
        for level in reversed(levels):
            np.add.at(n_leaves, parents[level], n_leaves[level])
        before = np.cumsum(n_leaves) - n_leaves
        first = np.zeros(len(self), np.int64)
        for level in levels:
            above = parents[level]
            first[level] = first[above] + before[level] - before[offsets[above]]
        return first, n_leaves

    def walk(self) -> Iterator[tuple[int, int]]:
        """Yield every node with its depth, in reading order."""
        stack = [(ROOT, 0)]
        while stack:
            node, depth = stack.pop()
            yield node, depth
            stack.extend((branch, depth + 1) for branch in reversed(self.branches(node)))
