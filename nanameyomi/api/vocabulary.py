"""`corpus.vocabulary`: the editor's changes to keywords and to the names of branches."""

from typing import TYPE_CHECKING

from nanameyomi.analysis.shaping.snapshot import has_lapsed
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import edits
from nanameyomi.errors import UserError
from nanameyomi.storage.edit_records import Edit

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus


class CorpusVocabulary:
    """Changes what counts as a keyword. The tree follows at once, and each change can be undone.

    Example:
        >>> change = corpus.vocabulary.merge("スマートフォン", "スマホ")
        >>> corpus.vocabulary.undo(change)
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def ban(self, *words: str) -> Edit:
        """Count these keywords no longer. Searches still find them."""
        return edits.edit_words(self._corpus.entry, "ban", words)

    def merge(self, *words: str) -> Edit:
        """Count these keywords as the first of them."""
        return edits.edit_words(self._corpus.entry, "merge", words)

    def compound(self, word: str) -> Edit:
        """Count this string as one keyword, such as a title that the tagger cuts in two."""
        return edits.edit_words(self._corpus.entry, "compound", [word])

    def rename(self, node: int, name: str, *, shown: Snapshot | None = None) -> Edit:
        """Name a branch.

        Args:
            node: Its number in `Corpus.branches`.
            name: The new name, which must differ from its siblings'.
            shown: The snapshot in which it has that number, if the corpus may have changed since.
        """
        return edits.rename_branch(shown or self._corpus.snapshot(), int(node), name)

    def undo(self, change: Edit | int) -> None:
        """Take back a change, or the one with this number in `changes`, counted from 1."""
        entry = self._corpus.refresh()
        if not isinstance(change, Edit):
            if not 1 <= change <= len(entry.build.edits):
                raise UserError("no_such_edit", number=change)
            change = entry.build.edits[change - 1]
        edits.undo(entry, change)

    def changes(self) -> list[tuple[Edit, bool]]:
        """List the changes, oldest first, each with whether it has lapsed and does nothing."""
        snapshot = self._corpus.snapshot()
        return [(edit, has_lapsed(snapshot, edit)) for edit in snapshot.entry.build.edits]
