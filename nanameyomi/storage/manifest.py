"""The record of a corpus's current build: where its index lies, and how it was made."""

from dataclasses import dataclass
from typing import Any, Self

from clustering import Effort
from nanameyomi.settings import TreeSettings
from nanameyomi.storage.edit_records import Edit
from nanameyomi.storage.folders import INDEX_FOLDER
from nanameyomi.storage.growing import GROWING_ARRAYS, GrowingFile
from nanameyomi.storage.stored_names import from_json


@dataclass(frozen=True)
class IndexFolders:
    """Names the folder in which each member of an `index.Index` lies."""

    terms: str
    rewrites: str
    fitted: str
    tree: str
    search: tuple[str, ...]
    # The members' largest arrays lie apart from them. In format 1 they lay with the others.
    growing: tuple[GrowingFile, ...]

    def names(self) -> list[str]:
        return [*self.of_members(), *(file.folder for file in self.growing)]

    def of_members(self) -> list[str]:
        return [self.terms, self.rewrites, self.fitted, self.tree, *self.search]


@dataclass(frozen=True)
class Manifest:
    """Says where the current index is, what it holds and how it was made."""

    folders: IndexFolders
    settings: TreeSettings
    edits: tuple[Edit, ...]
    n_rows: int  # all that were ever stored
    n_analysed: int  # rows that were analysed together; later ones came in batches
    n_articles: int  # rows that are in the tree
    n_removed: int  # articles that can be restored
    n_erasures: int  # each one wipes the indexes before it
    n_terms: int
    n_main_branches: int
    finished: str  # ISO, with its zone

    # The latest day on which articles were added, and the first row that came on it.
    added_on: str | None
    first_new: int

    # The fields from here on describe the moment when the tree was last fitted.
    n_fitted: int  # rows
    fitted_edits: tuple[Edit, ...]
    seconds: float
    effort: Effort | None
    # The `fitted_edits` of each fit that an edit has since replaced, so that undoing the edit can
    # make the very same tree again.
    earlier_fits: tuple[tuple[Edit, ...], ...] = ()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        named = stored["folders"]
        growing = tuple(
            from_json(GrowingFile, file, stamp=tuple(file["stamp"]))
            for file in named.get("growing", ())
        )
        folders = from_json(IndexFolders, named, search=tuple(named["search"]), growing=growing)
        if not all(map(INDEX_FOLDER.fullmatch, folders.names())):
            raise ValueError("an index folder has a foreign name")
        if not all(file.array in GROWING_ARRAYS for file in growing):
            raise ValueError("an array has a foreign name")
        return from_json(
            cls,
            stored,
            folders=folders,
            settings=from_json(TreeSettings, stored["settings"]),
            edits=_edits(stored["edits"]),
            fitted_edits=_edits(stored["fitted_edits"]),
            effort=stored["effort"] and from_json(Effort, stored["effort"]),
            earlier_fits=tuple(map(_edits, stored["earlier_fits"])),
        )


def _edits(stored: list[dict[str, Any]]) -> tuple[Edit, ...]:
    return tuple(map(Edit.from_json, stored))
