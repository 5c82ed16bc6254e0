"""How a node is called, coloured and counted, wherever it appears."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from clustering import ROOT
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.selection import Selection
from nanameyomi.ui.text import Text

# Neighbours differ in hue. Colour only repeats what the labels say.
_PALETTE = (
    "#3b74c4", "#d9772b", "#3a9469", "#c9485b", "#8664c2", "#2b98a8",
    "#b08d1e", "#c7589c", "#6b8f2f", "#5566c9", "#a9653f", "#4f8496",
)  # fmt: skip
GREY = "#8b8f98"


@dataclass(frozen=True)
class Labels:
    selection: Selection
    text: Text

    @property
    def corpus(self) -> Corpus:
        return self.selection.corpus

    def size(self, node: int) -> int:
        return self.selection.tree.size(node)

    def branches(self, node: int) -> Sequence[int]:
        """Those that hold a selected article."""
        tree, branches = self.selection.tree, self.corpus.tree.branches(node)
        span = slice(branches.start, branches.stop)
        return [*compress(branches, (tree.stop[span] > tree.start[span]).tolist())]

    def name(self, node: int) -> str:
        if node == ROOT:
            is_whole = self.size(ROOT) == self.corpus.entry.build.n_articles
            return self.text("all_articles" if is_whole else "selected_articles")
        threshold = self.corpus.threshold(node)
        if threshold is not None and node not in self.corpus.given_names:
            # Plainer than "> 3.5", which the diagram keeps.
            return self.text("at_least", term=self.corpus.keywords(node)[0], n=int(threshold) + 1)
        return self.corpus.label(node) or self.text("rest")

    def more_keywords(self, node: int) -> list[str]:
        return self.corpus.keywords(node)[node not in self.corpus.given_names :]

    def colour(self, node: int) -> str:
        """That of the node's main branch."""
        tree = self.corpus.tree
        if node == ROOT or tree.is_rest(main := tree.path(node)[1]):
            return GREY
        return _PALETTE[(main - 1) % len(_PALETTE)]


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white: pale enough to bear dark text in either theme."""
    channels = (round(255 - (255 - channel) * strength) for channel in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"


def veil(colour: str, opacity: float) -> str:
    """The colour as a wash over the page, which bears the theme's own text."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def page_of(position: int, length: int, page_size: int) -> range:
    """The positions on the page that holds this one."""
    start = position // page_size * page_size
    return range(start, min(start + page_size, length))
