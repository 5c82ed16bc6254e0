"""What an editor has changed in a corpus's vocabulary and tree. Each edit is kept, to be undone."""

from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

from nanameyomi.storage.stored_names import from_json, to_json

WordKind = Literal["ban", "merge", "compound"]
TreeKind = Literal["merge_branches", "split", "make", "move"]
Kind = Literal[WordKind, "rename", TreeKind]
MAX_WORD_LENGTH = 60
MAX_KEYWORDS = 5  # of a new branch, all of which stand in its name


@dataclass(frozen=True)
class Anchor:
    """A branch, known by its number in one tree and by its articles in any other."""

    fitted: str  # the folder of the tree in which it is `node`
    node: int
    size: int
    sample: tuple[int, ...]  # of its rows
    n_rows: int  # in the corpus at the time
    name: str = ""  # that it had then
    name_words: tuple[str, ...] = ()  # the keywords in that name, or in the one it replaced
    made_by: str = ""  # the id of the edit that made it, which then stands for all the above
    part: str = ""  # set if what is meant is a branch that an edit added below that one

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        name_words = tuple(stored.get("name_words", ()))
        return from_json(cls, stored, sample=tuple(stored["sample"]), name_words=name_words)


@dataclass(frozen=True)
class Edit:
    """One change by an editor.

    `words` are as typed. A merge of words shows the first, a rename has the new name and then the
    old, and a split or a new branch has its keywords.
    """

    kind: Kind
    words: tuple[str, ...]
    anchor: Anchor | None = None  # of a rename
    # The branches that are merged, the one that is split, or that in which a new branch is made or
    # an article is put. A new main branch has none.
    places: tuple[Anchor, ...] = ()
    row: int | None = None  # the first version of the article that is moved
    id: str = ""  # only a rename or a tree edit has one

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        anchor = stored["anchor"] and Anchor.from_json(stored["anchor"])
        places = tuple(map(Anchor.from_json, stored.get("places", ())))
        return from_json(cls, stored, words=tuple(stored["words"]), anchor=anchor, places=places)

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))


def word_edits(edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    """Pick the edits that change the counts."""
    return tuple(edit for edit in edits if edit.kind in get_args(WordKind))


def tree_edits(edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    """Pick the edits that rearrange branches or move articles."""
    return tuple(edit for edit in edits if edit.kind in get_args(TreeKind))
