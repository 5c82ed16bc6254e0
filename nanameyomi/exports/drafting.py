"""Drafts a briefing of some articles: the editor's picks, and as many top stories as fit.

The editor's changes are laid over the automatic draft, each under the name of a part:

    title                   text
    length                  a number of stories; without it, one page is filled
    paths, unread           whether to show branch paths, and the table of what went unread
    heading, headline       text, for the item of an article
    line-START              text, in place of the article's sentence that starts there
    dropped                 the rows that the dropped item of an article showed
    order                   the rows of all items, stored under the one that was moved

An item that the editor has changed stays in, whatever later batches do to the ranking, and
whatever story it is joined with.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import ceil

import numpy as np

from nanameyomi.analysis.selection import BY_BATCH, Selection
from nanameyomi.analysis.shaping.snapshot import first_rename, made_by
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.analysis.stories.membership import numbers_before_joins, story_numbers
from nanameyomi.analysis.stories.ranking import Story, describe_stories, rank_stories
from nanameyomi.exports import coverage
from nanameyomi.exports.briefing import Briefing, BriefingItem, UnreadAccount
from nanameyomi.exports.items import ItemWriter
from nanameyomi.exports.page_fit import SCALES, TEXT_HEIGHT, height_of, item_height
from nanameyomi.messages import Message
from nanameyomi.storage.briefing_edits import DraftEdits, DraftPart

_PICK_SENTENCES = 3  # the lead and two more
_SENTENCES_OF_ALL_PICKS = 6  # on one page, so that a few picks leave room for stories
_N_STORIES_WITH_TWO_LINES = 3  # on one page


def draft_key(selection: Selection, node: int) -> str:
    """Name the draft of a node's selected articles. A hash keeps no word of a search on the disk.

    Each batch has a draft of its own.
    """
    scope = selection.scope
    batch = selection.snapshot.entry.build.first_new if scope.only in BY_BATCH else None
    search = [scope.query, bool(scope.query and scope.partial)]
    filters = [scope.since, scope.until, sorted(scope.where), scope.only, batch, scope.tag]
    branches = [
        _lasting_name(snapshot, step)
        for snapshot, branch in [*selection.refit_path, (selection.snapshot, node)]
        for step in snapshot.tree.path(branch)[1:]
    ]
    written = json.dumps([*search, *filters, sorted(scope.exact), branches])
    return hashlib.sha256(written.encode()).hexdigest()[:32]


def _lasting_name(snapshot: Snapshot, node: int) -> object:
    """Know a branch by its keywords, since a rebuild renumbers it and an editor may rename it.

    A renamed branch is known by those that it had then, which later rebuilds may change.
    """
    edit, rename = made_by(snapshot, node), first_rename(snapshot, node)
    words = rename.name_words if rename else snapshot.name_words(node)
    return edit.id if edit else "", words, snapshot.threshold(node)


def draft_briefing(selection: Selection, node: int, edits: DraftEdits, language: str) -> Briefing:
    """Make the briefing of a node's selected articles, with the editor's changes."""
    key = draft_key(selection, node)
    is_selected = selection.is_selected
    if selection.scope.only == "unread" and not selection.scope.tag:
        # Picking an article marks it as read, and so does opening one to check its reworded line.
        # Neither must take it out of the briefing.
        current = selection.snapshot.contents.corrections.current
        is_changed = np.isin(np.arange(len(is_selected)), [current(part.row) for part in edits])
        is_selected = is_selected | (selection.is_covered & (selection.marks.picked() | is_changed))
    # How Skim's list happens to be sorted must not change the draft.
    selection = replace(
        selection, scope=replace(selection.scope, order=""), is_selected=is_selected
    )
    stories = _Candidates(selection, node, edits, language)
    conditions = coverage.describe_conditions(selection, node, language)
    subject = coverage.SEPARATOR.join([selection.snapshot.entry.name, *conditions])
    usual_title = Message("briefing_title", {"subject": subject}).text(language)
    title = edits.get(DraftPart("title"), "").strip() or usual_title
    covers = coverage.describe_coverage(selection, node, stories.n_stories, language)
    has_unread = edits.get(DraftPart("unread"))
    unread = coverage.account_for_unread(selection, node, language) if has_unread else None

    def height(items: list[BriefingItem], scale: float) -> float:
        top = height_of("title", title, scale) + height_of("small", covers, scale)
        return top + sum(item_height(item, scale) for item in items) + _unread_height(unread, scale)

    length = edits.get(DraftPart("length"))
    items, scale = stories.required(is_brief=length is None), SCALES[0]
    if length is None:
        scale = next((step for step in SCALES if height(items, step) <= TEXT_HEIGHT), scale)
        for item in stories.optional(is_brief=True):
            if height([*items, item], scale) > TEXT_HEIGHT:
                break
            items.append(item)
    else:
        n_wanted = max(length - sum(not item.is_pick for item in items), 0)
        items += islice(stories.optional(is_brief=False), n_wanted)
    return Briefing(
        key=key,
        corpus_id=selection.snapshot.entry.id,
        language=language,
        title=title,
        covers=covers,
        items=stories.in_order(items),
        unread=unread,
        scale=scale,
        n_pages=ceil(height(items, scale) / TEXT_HEIGHT),
        length=length,
        has_paths=bool(edits.get(DraftPart("paths"))),
        dropped=stories.dropped(),
        is_changed=bool(edits),
    )


def _unread_height(unread: UnreadAccount | None, scale: float) -> float:
    if unread is None:
        return 0
    # The last column of the table has about half of the page's width.
    cells = ["header", *(2 * branch.unopened or "-" for branch in unread.branches)]
    table = sum(height_of("small", cell, scale) for cell in cells)
    return height_of("heading", "-", scale) + height_of("line", unread.summary, scale) + table


class _Candidates:
    """Offers the items that a draft can have. A story with picks is told by those alone."""

    def __init__(self, selection: Selection, node: int, edits: DraftEdits, language: str) -> None:
        self._selection, self._edits = selection, edits
        self._contents = selection.snapshot.contents
        self._writer = ItemWriter(selection, edits, language)
        self._ranked = rank_stories(selection, node)
        self.n_stories = len(self._ranked)
        self._numbers = story_numbers(self._contents, selection.marks)
        self._places = {number: place for place, number in enumerate(self._ranked.numbers.tolist())}
        self._rows = {*selection.tree.rows(node).tolist()}
        self._picks = self._rows & selection.marks.picks.keys()
        self._dropped = self._rows & {
            self._current(part.row) for part in edits if part.name == "dropped"
        }
        # A drop covers the stories that its item showed, and none that is joined with them later.
        self._unjoined = numbers_before_joins(self._contents, selection.marks)
        shown = [
            row
            for part, rows in edits.items()
            if part.name == "dropped" and self._current(part.row) in self._dropped - self._picks
            for row in map(self._current, rows)
            if row < len(self._numbers)
            and self._numbers[row] == self._numbers[self._current(part.row)]
        ]
        self._is_dropped = np.isin(self._unjoined, self._unjoined[shown])
        changed = self._rows & {self._current(part.row) for part in edits} - self._picks
        self._edited = {row for row in changed if not self._is_dropped[row]}

    def required(self, *, is_brief: bool) -> list[BriefingItem]:
        """Write the picks, and the stories that the editor has changed."""
        picks = sorted(self._picks - self._dropped)
        share = _SENTENCES_OF_ALL_PICKS // max(len(picks), 1) if is_brief else _PICK_SENTENCES
        n_sentences = min(max(share, 1), _PICK_SENTENCES)
        items = [
            self._writer.pick(row, self._story(self._place(row)), n_sentences) for row in picks
        ]
        places = sorted({*map(self._place, self._edited)})
        return items + [item for place in places for item in self._story_items(place, is_brief)]

    def optional(self, *, is_brief: bool) -> Iterator[BriefingItem]:
        """Write the other stories, the most important first, as far as they are asked for."""
        taken = {*map(self._place, self._picks | self._edited)}
        places = (place for place in range(self.n_stories) if place not in taken)
        return (item for place in places for item in self._story_items(place, is_brief))

    def dropped(self) -> list[tuple[int, str]]:
        rows = [part.row for part in self._edits if part.name == "dropped"]
        rows = [row for row in rows if self._current(row) in self._dropped]
        articles = self._contents.articles(map(self._current, rows))
        return [(row, article.headline()) for row, article in zip(rows, articles, strict=True)]

    def in_order(self, items: list[BriefingItem]) -> list[BriefingItem]:
        """Put the items as the editor last did. Others follow: picks first, then by importance."""
        orders = [rows for part, rows in self._edits.items() if part.name == "order"]
        rows = [
            row for row in map(self._current, orders[-1] if orders else []) if row in self._rows
        ]
        places = [None if row in self._picks else self._place(row) for row in rows]

        def position(item: BriefingItem) -> tuple[int, bool, int]:
            place = self._place(item.row)
            by_story = places.index(place) if place in places else len(rows)
            return rows.index(item.row) if item.row in rows else by_story, not item.is_pick, place

        return sorted(items, key=position)

    def _story_items(self, place: int, is_brief: bool) -> Iterator[BriefingItem]:
        """Write a story, unless it was dropped. It is one item, if that can show every change."""
        story = self._story(place)
        # A pick has an item of its own, even where an edit keeps the rest of its story in.
        rows = [row for row in story.rows if row not in self._picks and not self._is_dropped[row]]
        n_sentences = 1 if is_brief and place >= _N_STORIES_WITH_TWO_LINES else 2
        for told in self._share_out(rows):
            edited = [row for row in told if row in self._edited]
            if edited or story.title_row in told:
                yield self._writer.story(story, told, edited, n_sentences)

    def _share_out(self, rows: list[int]) -> list[list[int]]:
        """Divide a story's rows so that no item has two of the editor's headlines, or headings."""
        heads: list[int] = []
        for name in ("headline", "heading"):
            worded = {
                self._current(part.row)
                for part, text in self._edits.items()
                if part.name == name and text.strip()
            }
            if len(found := [row for row in rows if row in worded]) > 1:
                heads += found
        if not heads:
            return [rows]
        head_of = {self._unjoined[head]: head for head in reversed(heads)}
        shares: dict[int, list[int]] = {head: [] for head in heads}
        for row in rows:
            shares[row if row in heads else head_of.get(self._unjoined[row], heads[0])].append(row)
        return [*shares.values()]

    def _story(self, place: int) -> Story:
        return next(describe_stories(self._selection, self._ranked, [place]))

    def _place(self, row: int) -> int:
        return self._places[int(self._numbers[row])]

    def _current(self, row: int) -> int:
        return self._contents.corrections.current(row)
