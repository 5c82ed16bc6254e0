"""`corpus.story_edits`: the editor's changes to how articles are threaded into stories."""

from typing import TYPE_CHECKING

from nanameyomi.analysis.stories.membership import story_numbers, threads_of
from nanameyomi.api.arguments import to_strings
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId
from nanameyomi.storage import lookup, story_marks
from nanameyomi.storage.marks import StoryEdit

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus

Id = str | int


class CorpusStoryEdits:
    """Joins stories, and takes articles out of them. The changes outlast batches and rebuilds.

    A story is named by any of its articles: by its id, or by its row where ids are not unique.

    Example:
        >>> edit = corpus.story_edits.join("crime-01", "crime-07")
        >>> corpus.story_edits.undo(edit)
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def join(
        self,
        one: Id = "",
        other: Id = "",
        *,
        rows: tuple[int, int] | None = None,
        action_id: ActionId | None = None,
    ) -> StoryEdit:
        """Make one story of those that two articles are in."""
        row, joined_row = (
            map(self._checked, rows) if rows else (self._row_of(one), self._row_of(other))
        )
        numbers = story_numbers(self._corpus.snapshot().contents, self._corpus.marks.load())
        if numbers[row] == numbers[joined_row]:
            raise UserError("already_one_story")
        return self._add(row, joined_row, action_id)

    def take_out(
        self, id: Id = "", *, row: int | None = None, action_id: ActionId | None = None
    ) -> StoryEdit:
        """Make an article, with its rewrites and corrections, a story of its own."""
        row = self._row_of(id) if row is None else self._checked(row)
        contents, marks = self._corpus.snapshot().contents, self._corpus.marks.load()
        numbers, originals = story_numbers(contents, marks), threads_of(contents).originals
        is_taken = originals == originals[row]
        is_left = (numbers == numbers[row]) & contents.is_present & ~is_taken
        if not is_left.any():
            raise UserError("already_own_story")
        edit = self._add(row, None, action_id)
        # A story is followed through one of its articles, which must not take that along.
        if moved := [one for one in marks.followed if one < len(is_taken) and is_taken[one]]:
            folder, since = self._corpus.marks.folder, min(marks.followed[one] for one in moved)
            story_marks.follow(folder, int(is_left.argmax()), since, None)
            story_marks.unfollow(folder, moved, None)
        return edit

    def list(self) -> tuple[StoryEdit, ...]:
        """List the changes in the order in which they were made."""
        return self._corpus.marks.load().story_edits

    def undo(self, edit: StoryEdit | int, *, action_id: ActionId | None = None) -> None:
        """Take back a change, or the one with this number. Those after it stay."""
        number = edit if isinstance(edit, int) else edit.number
        story_marks.drop_edit(self._corpus.marks.folder, number, action_id)

    def _add(self, row: int, joined_row: int | None, action_id: ActionId | None) -> StoryEdit:
        number = story_marks.add_edit(self._corpus.marks.folder, row, joined_row, action_id)
        return StoryEdit(number, row, joined_row)

    def _row_of(self, id: Id) -> int:
        return max(lookup.rows_of(self._corpus.refresh(), to_strings(id)))

    def _checked(self, row: int) -> int:
        if not 0 <= row < self._corpus.refresh().build.n_rows:
            raise UserError("no_such_row", row=row)
        return int(row)
