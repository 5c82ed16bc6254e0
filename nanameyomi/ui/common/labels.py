"""How a node is called, coloured and counted, wherever it appears."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from clustering import ROOT
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.messages import Translator
from nanameyomi.ui.common.colours import GREY, PALETTE


@dataclass(frozen=True)
class Labels:
    selection: Selection
    text: Translator

    @property
    def snapshot(self) -> Snapshot:
        return self.selection.snapshot

    def size(self, node: int) -> int:
        return self.selection.tree.size(node)

    def branches(self, node: int) -> Sequence[int]:
        """Those that hold a selected article."""
        tree, branches = self.selection.tree, self.snapshot.tree.branches(node)
        span = slice(branches.start, branches.stop)
        return [*compress(branches, (tree.stop[span] > tree.start[span]).tolist())]

    def name(self, node: int) -> str:
        return " ".join(filter(None, self.name_and_test(node)))

    def name_and_test(self, node: int) -> tuple[str, str]:
        """The test as "≥ 4", which is plainer than the diagram's "> 3.5"."""
        keyword, threshold = self.name_parts(node)
        return keyword, "" if threshold is None else self.text("at_least", n=int(threshold) + 1)

    def name_parts(self, node: int) -> tuple[str, float | None]:
        """With the threshold, if the branch is named after its test."""
        if node == ROOT:
            is_whole = self.size(ROOT) == self.snapshot.entry.build.n_articles
            return self.text("all_articles" if is_whole else "selected_articles"), None
        threshold = self.snapshot.threshold(node)
        if threshold is None or node in self.snapshot.given_names:
            return self.snapshot.name(node, self.text.language), None
        return self.snapshot.keywords(node)[0], threshold

    def colour(self, node: int) -> str:
        """That of the node's main branch."""
        tree = self.snapshot.tree
        if node == ROOT or tree.is_rest(main := tree.path(node)[1]):
            return GREY
        return PALETTE[(main - 1) % len(PALETTE)]


def page_of(position: int, length: int, page_size: int) -> range:
    """The positions on the page that holds this one."""
    start = position // page_size * page_size
    return range(start, min(start + page_size, length))
