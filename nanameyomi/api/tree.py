"""`corpus.tree`: the editor's changes to the branches and to where articles lie."""

from typing import TYPE_CHECKING

from clustering import ROOT
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.api.arguments import to_strings
from nanameyomi.build import tree_edits
from nanameyomi.storage import edit_records, lookup
from nanameyomi.storage.edit_records import Edit

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus


class CorpusTree:
    """Reshapes a `topic` tree. Later batches follow each change, and rebuilds keep it.

    A node is a number in `Corpus.branches`, and any change may renumber them all. Where the corpus
    may have changed since they were read, pass the snapshot that was read as `shown`. The same
    call with the same `shown` makes its change only once.

    Example:
        >>> change = corpus.tree.make("ワクチン", "接種")
        >>> corpus.tree.undo(change)
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus
        # Changes to the tree and to the vocabulary stand in one list.
        self.undo, self.changes = corpus.vocabulary.undo, corpus.vocabulary.changes

    def merge(self, *nodes: int, shown: Snapshot | None = None) -> Edit:
        """Gather these branches under one, which is named after them all."""
        return tree_edits.merge(shown or self._corpus.snapshot(), [*map(int, nodes)])

    def split(self, node: int, *keywords: str, shown: Snapshot | None = None) -> Edit:
        """Give a branch's articles that have any of the keywords a new branch beside it.

        Without keywords, the branch's own branches take its place.
        """
        return tree_edits.split(shown or self._corpus.snapshot(), int(node), keywords)

    def make(self, *keywords: str, under: int = ROOT, shown: Snapshot | None = None) -> Edit:
        """Make a branch of the articles that have any of the keywords, or of those `under` one."""
        return tree_edits.make(shown or self._corpus.snapshot(), keywords, int(under))

    def move(
        self,
        id: str | int = "",
        *,
        to: int,
        row: int | None = None,
        shown: Snapshot | None = None,
    ) -> Edit:
        """Put an article, known by its id or its `row`, in a branch.

        Its corrections and rewrites go with it, and so do later articles that are very like it.
        """
        shown = shown or self._corpus.snapshot()
        wanted = (to_strings(id), []) if row is None else ([], [row])
        return tree_edits.move(shown, max(lookup.rows_of(shown.entry, *wanted)), int(to))

    def n_main_branches(self) -> int:
        """Count the main branches. Without edits, that needs no index to be opened."""
        build = self._corpus.entry.build
        if not edit_records.tree_edits(build.edits):
            return build.n_main_branches
        return len(self._corpus.snapshot().tree.branches(ROOT))
