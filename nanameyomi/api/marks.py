"""`corpus.marks`: what has been read, starred, tagged and noted."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nanameyomi.analysis.stories.membership import in_same_stories
from nanameyomi.api.arguments import Ids, to_strings
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId
from nanameyomi.read_only import is_read_only
from nanameyomi.storage import database, lookup, marks, story_marks, writing
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus


class PrivateMarks:
    """One visitor's marks on a read-only server. They are copies, which end with this object."""

    def __init__(self) -> None:
        self._copies: dict[str, marks.PrivateCopy] = {}  # by corpus id

    def folder_for(self, entry: CatalogEntry) -> Path:
        if entry.id not in self._copies:
            # Two threads may be here at once, and both must get the same copy.
            self._copies.setdefault(entry.id, marks.PrivateCopy(entry.folder))
        return self._copies[entry.id].folder


class CorpusMarks:
    """Marks articles, as the keys of the Skim page do. `Corpus.to_frame` shows the marks.

    Each method takes the articles' `ids`, or their `rows` where ids are not unique. A change with
    an `action_id` is made only once, however often a browser sends it.

    Example:
        >>> corpus.marks.star(corpus.search("台風", top=3)["id"])
        >>> corpus.marks.set_note("weather-11", "Check the figures")
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def star(
        self,
        ids: Ids = (),
        is_starred: bool = True,
        *,
        rows: Collection[int] = (),
        action_id: ActionId | None = None,
    ) -> None:
        """Give articles a star, or take it away."""
        for row in self._pick_rows(ids, rows):
            marks.set_star(self.folder, row, is_starred, action_id)

    def set_tags(
        self,
        ids: Ids = (),
        tags: str | Iterable[str] = (),
        *,
        rows: Collection[int] = (),
        seen: str | None = None,
        action_id: ActionId | None = None,
    ) -> None:
        """Replace articles' tags. With `seen`, only those are replaced, and other people's stay."""
        for row in self._pick_rows(ids, rows):
            marks.set_tags(self.folder, row, " ".join(to_strings(tags)), seen, action_id)

    def set_note(
        self,
        ids: Ids = (),
        note: str = "",
        *,
        rows: Collection[int] = (),
        seen: str | None = None,
        action_id: ActionId | None = None,
    ) -> None:
        """Replace articles' note. With `seen`, only that is replaced, and other people's stays."""
        for row in self._pick_rows(ids, rows):
            marks.set_note(self.folder, row, note, seen, action_id)

    def set_read(
        self,
        ids: Ids = (),
        is_read: bool = True,
        *,
        rows: Collection[int] = (),
        rewrites: bool = True,
        action_id: ActionId | None = None,
    ) -> None:
        """Mark articles as read or unread, and by default the rewrites folded under them too."""
        entry = self._corpus.refresh()
        found = lookup.rows_of(entry, to_strings(ids)) | {*map(int, rows)}
        if not all(0 <= row < entry.build.n_rows for row in found):
            raise UserError("no_such_row", row=max(found, key=abs))
        found = self.with_rewrites(found) if rewrites else found
        marks.set_read(self.folder, found, is_read, action_id)

    def follow(
        self,
        ids: Ids = (),
        is_followed: bool = True,
        *,
        rows: Collection[int] = (),
        action_id: ActionId | None = None,
    ) -> None:
        """Follow these articles' stories, or stop. What is imported later is their news."""
        found, contents = self._pick_rows(ids, rows), self._corpus.snapshot().contents
        if is_followed:
            for row in found:
                story_marks.follow(self.folder, row, contents.entry.build.n_rows, action_id)
        else:
            members = np.flatnonzero(in_same_stories(contents, self.load(), found))
            story_marks.unfollow(self.folder, members.tolist(), action_id)

    def with_rewrites(self, rows: Iterable[int]) -> set[int]:
        """Add the rows of the other versions of these articles."""
        found = {*rows}
        with suppress(DamagedIndexError):  # marks do not wait for an index to be repaired
            versions = self._corpus.snapshot().contents.versions
            found |= {version for row in found for version in versions(row)}
        return found

    def load(self) -> marks.Marks:
        """Read all the marks as they are stored. `Corpus.select` puts them on current versions."""
        return marks.load(self.folder, self._corpus.entry.build.n_rows)

    @property
    def are_lost(self) -> bool:
        """Whether the marks' file is gone, which stops every change to the corpus."""
        return marks.is_missing(self._corpus.entry.folder)

    def start_anew(self) -> None:
        """Go on without the marks, if they `are_lost`. A file that is there is never replaced."""
        writing.start_new_marks(self._corpus.entry)

    def check_new(self, action_id: ActionId) -> None:
        """Raise `AlreadyApplied` if a browser's action has been here before."""
        marks.check_new(self.folder, action_id)

    def record(self, action_id: ActionId) -> None:
        """Remember a browser's action whose change was made in another file."""
        marks.record(self.folder, action_id)

    @property
    def folder(self) -> Path:
        """The folder of the file that holds these marks, which may be a visitor's copy."""
        entry, private = self._corpus.entry, self._corpus.library.private_marks
        return private.folder_for(entry) if private and is_read_only() else entry.folder

    def _pick_rows(self, ids: Ids, rows: Collection[int]) -> set[int]:
        """A star, tags and note are kept under an article's first row, for all its versions."""
        entry = self._corpus.refresh()
        found = lookup.rows_of(entry, to_strings(ids))
        with database.connect(entry.folder) as stored:
            for row in rows:
                if not 0 <= row < entry.build.n_rows or stored.presence.is_gone(int(row)):
                    raise UserError("no_such_row", row=row)
            return {*map(stored.presence.versions().first_stored, found | {*map(int, rows)})}
