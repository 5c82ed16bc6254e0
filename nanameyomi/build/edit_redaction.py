"""Takes the words of erased articles out of the editor's stored changes."""

from collections.abc import Iterable
from dataclasses import replace

from language.normalize import fold
from language.words import tag_words
from nanameyomi.search.index import SearchIndex
from nanameyomi.search.substrings import simplify
from nanameyomi.storage.edit_records import Anchor, Edit

# The printers' mark for a character that is missing.
_BLANK = "〓"


class EditRedactor:
    """Blanks each keyword, and each word of a name, that only the erased articles had.

    Args:
        erased_texts: Their titles and bodies.
        remaining: The search index without them.
    """

    def __init__(self, erased_texts: Iterable[str], remaining: SearchIndex) -> None:
        self._erased = simplify(fold("\n".join(erased_texts)))
        self._remaining = remaining

    def __call__(self, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        return tuple(map(self._edit, edits))

    def _edit(self, edit: Edit) -> Edit:
        blank = self._name if edit.kind == "rename" else self._keyword
        return replace(
            edit,
            words=tuple(map(blank, edit.words)),
            anchor=edit.anchor and self._anchor(edit.anchor),
            places=tuple(map(self._anchor, edit.places)),
        )

    def _anchor(self, anchor: Anchor) -> Anchor:
        name_words = tuple(map(self._keyword, anchor.name_words))
        return replace(anchor, name=self._name(anchor.name), name_words=name_words)

    def _keyword(self, word: str) -> str:
        return _BLANK if self.is_lost(word) else word

    def _name(self, name: str) -> str:
        """Runs of words count too: a full name may be lost while both its halves are common."""
        folded, edges = fold(name), [0]
        for word in tag_words([folded])[0]:
            if (start := folded.find(word.surface, edges[-1])) >= 0:
                edges += [start, start + len(word.surface)]
        edges = sorted({*edges, len(folded)})
        runs = {folded[start:stop] for start in edges for stop in edges if start < stop}
        # The shortest first, so that no more is blanked than must be.
        lost = sorted(filter(self.is_lost, runs), key=lambda run: (len(run), run))
        for run in lost:
            folded = folded.replace(run, _BLANK)
        return folded if lost else name

    def is_lost(self, word: str) -> bool:
        """Say whether a string stood in the erased articles and stands in no other."""
        spelling = simplify(fold(word)).strip()
        if not any(map(str.isalnum, spelling)) or spelling not in self._erased:
            return False
        return not any(shard.texts.count(spelling).any() for shard in self._remaining.shards)
