"""The order in which Skim lists a branch's stories, and the article that opens for each."""

import numpy as np

from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.stories.membership import (
    Numbers,
    are_threads_ready,
    followed_since,
    story_numbers,
)
from nanameyomi.analysis.stories.ranking import RankedStories, Story, describe_stories, rank_stories


def lists_stories(selection: Selection) -> bool:
    """Tell whether the list is of stories. While a huge corpus is being threaded, it is not."""
    return not selection.scope.order and are_threads_ready(selection.snapshot.contents)


class FrontPage:
    """Lists a node's stories as they rank, but with followed ones that have news before all."""

    def __init__(self, selection: Selection, node: int) -> None:
        self._selection, self._ranked = selection, rank_stories(selection, node)
        self.followed = followed_since(selection.snapshot.contents, selection.marks)
        self._places = np.arange(len(self._ranked))
        if self.followed and not selection.hits:
            first = _places_with_news(selection, self._ranked, self.followed)
            self._places = np.append(first, np.delete(self._places, first))

    def __len__(self) -> int:
        return len(self._places)

    def position_of(self, row: int) -> int:
        number = story_numbers(self._selection.snapshot.contents, self._selection.marks)[row]
        return int(np.argmax(self._ranked.numbers[self._places] == number))

    def stories(self, start: int, stop: int) -> list[Story]:
        """Describe the stories at these positions, each only once however often it is shown."""
        places, known = self._places[start:stop].tolist(), self._ranked.described
        new = [place for place in places if place not in known]
        known.update(zip(new, describe_stories(self._selection, self._ranked, new), strict=True))
        return [known[place] for place in places]

    def opening_row(self, story: Story) -> int:
        """Choose the article that a story opens on: that of its title, unless one is new or picked.

        So a story never hides what a batch has brought, or what the editor has marked.
        """
        marks, rows = self._selection.marks, np.array(story.rows)
        if len(rows) == 1 or self._selection.hits:
            return story.title_row
        is_news = self._selection.snapshot.contents.is_new[rows] & ~marks.is_read[rows]
        picked = (row for row in story.rows if row in marks.picks)
        return int(rows[is_news][0]) if is_news.any() else next(picked, story.title_row)

    def n_unread_since_followed(self, story: Story) -> int:
        rows = np.array(story.rows)
        since = self.followed.get(story.number, len(self._selection.is_selected))
        return int(np.count_nonzero((rows >= since) & ~self._selection.marks.is_read[rows]))


def _places_with_news(
    selection: Selection, ranked: RankedStories, followed: dict[int, int]
) -> Numbers:
    """Find the followed stories that the latest batch has extended. Reading does not move them."""
    first_new = selection.snapshot.entry.build.first_new
    places = np.flatnonzero(np.isin(ranked.numbers, [*followed]))
    has_news = [
        ranked.rows_at(place).max() >= max(first_new, followed[int(ranked.numbers[place])])
        for place in places.tolist()
    ]
    return places[np.array(has_news, np.bool_)]
