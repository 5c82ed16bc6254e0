"""What an editor has changed in a corpus's vocabulary. Each edit is kept, to be undone."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from nanameyomi.storage.stored_names import from_json, to_json

Kind = Literal["ban", "merge", "compound", "rename"]
MAX_WORD_LENGTH = 60


@dataclass(frozen=True)
class Anchor:
    """A branch, known by its number in one tree and by its articles in any other."""

    fitted: str  # the folder of the tree in which it is `node`
    node: int
    size: int
    sample: tuple[int, ...]  # of its rows
    n_rows: int  # in the corpus at the time


@dataclass(frozen=True)
class Edit:
    """`words` are as typed. A merge shows the first; a rename has the new name, then the old."""

    kind: Kind
    words: tuple[str, ...]
    anchor: Anchor | None = None  # of a rename

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        anchor = stored["anchor"]
        anchor = anchor and from_json(Anchor, anchor, sample=tuple(anchor["sample"]))
        return from_json(cls, stored, words=tuple(stored["words"]), anchor=anchor)

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))


def word_edits(edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    """Those that change the counts."""
    return tuple(edit for edit in edits if edit.kind != "rename")
