"""Says which story each article is in. Articles are threaded when that is first asked.

So an import takes no longer, and a corpus of any age has stories. The result is stored.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from threading import Lock, Thread
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
from numpy.typing import NDArray

from nanameyomi.analysis.contents import Contents
from nanameyomi.analysis.stories.candidates import term_idf
from nanameyomi.analysis.stories.returns import count_returns
from nanameyomi.analysis.stories.threads import Evidence, thread
from nanameyomi.errors import UserError
from nanameyomi.ingest import find_field
from nanameyomi.storage import story_marks
from nanameyomi.storage.marks import Marks, StoryEdit

Numbers = NDArray[np.intp]

_MAX_ROWS_WAITED_FOR = 60_000  # which take a few seconds


class Threads:
    """Holds what the stories of one build are made of. Each array has an entry for every row.

    It must not refer to the build's mapped files, which have to be let go with the build.
    """

    def __init__(self, contents: Contents) -> None:
        self.originals = _find_originals(contents)
        self._labels = _stored_or_new_labels(contents, self.originals)[self.originals]
        self.returns = count_returns(contents)
        self.idf = term_idf(contents.terms.counts)
        column = find_field("source", contents.facets.names)
        no_sources = np.full(len(self.originals), -1, np.int32)
        self.sources = contents.facets.column(column).codes if column else no_sources
        self.numbers = lru_cache(4)(self._apply_edits)

    def _apply_edits(self, edits: tuple[StoryEdit, ...]) -> Numbers:
        """Give each row's story number after the editor's changes. It is the story's first row."""
        n_rows = len(self._labels)
        labels = np.unique(self._labels, return_inverse=True)[1]
        for place, (_, row, joined_row) in enumerate(edits):
            if joined_row is None and row < n_rows:
                labels[self.originals == self.originals[row]] = n_rows + place
            elif joined_row is not None and max(row, joined_row) < n_rows:
                labels[labels == labels[row]] = labels[joined_row]
        first_rows = np.full(n_rows + len(edits), n_rows)
        np.minimum.at(first_rows, labels, np.arange(n_rows))
        return first_rows[labels]


_threads: WeakKeyDictionary[Contents, Threads] = WeakKeyDictionary()
_locks: WeakKeyDictionary[Contents, Lock] = WeakKeyDictionary()
_in_background: WeakSet[Contents] = WeakSet()


def are_threads_ready(contents: Contents) -> bool:
    """Tell whether a page can ask for stories now. If not, a thread is making them."""
    n_rows = len(contents.days)
    if contents in _threads or n_rows <= _MAX_ROWS_WAITED_FOR:
        return True
    if contents not in _in_background:
        _in_background.add(contents)
        Thread(target=threads_of, args=(contents,), daemon=True).start()
    return False


def threads_of(contents: Contents) -> Threads:
    """Give a build's threads, which only the first of several callers works out."""
    with _locks.setdefault(contents, Lock()):
        if contents not in _threads:
            _threads[contents] = Threads(contents)
        return _threads[contents]


def story_numbers(contents: Contents, marks: Marks) -> Numbers:
    """Give each row a number that it shares with the rest of its story, and with no other."""
    return threads_of(contents).numbers(marks.story_edits)


def numbers_before_joins(contents: Contents, marks: Marks) -> Numbers:
    """Number the stories as they would be if the editor had joined none."""
    taken_out = tuple(edit for edit in marks.story_edits if edit.joined_row is None)
    return threads_of(contents).numbers(taken_out)


def in_same_stories(contents: Contents, marks: Marks, rows: Iterable[int]) -> NDArray[np.bool_]:
    """Tell, for every row, whether it is in the story of one of these."""
    numbers = story_numbers(contents, marks)
    return np.isin(numbers, numbers[[row for row in rows if row < len(numbers)]])


def followed_since(contents: Contents, marks: Marks) -> dict[int, int]:
    """Map the number of each followed story to the first row that has come since."""
    numbers = story_numbers(contents, marks)
    latest_first = sorted(marks.followed.items(), key=lambda item: -item[1])
    return {int(numbers[row]): n_rows for row, n_rows in latest_first if row < len(numbers)}


def _find_originals(contents: Contents) -> NDArray[np.int32]:
    """Give the first row of which each row is a rewrite or a correction, or the row itself."""
    originals = contents.rewrite_groups.copy()
    for row in contents.corrections.by_row:
        originals[row] = min(originals[row], contents.corrections.first_stored(row))
    while np.any(originals != (further := originals[originals])):
        originals = further
    return originals


def _stored_or_new_labels(contents: Contents, originals: NDArray[np.int32]) -> NDArray[np.int32]:
    folder, n_rows = contents.entry.folder, len(originals)
    evidence = Evidence(
        contents.terms,
        contents.search_index,
        contents.title_lengths,
        contents.signatures,
        contents.days,
        originals,
        contents.is_present,
    )
    while len(known := story_marks.load_labels(folder)) < n_rows:
        labels = thread(evidence, known)
        with suppress(UserError):  # a read-only server, or a full disk, keeps them in memory
            if not story_marks.save_labels(folder, labels, len(known)):
                continue  # another process was first, and all must agree with it
        return labels
    return known[:n_rows]
