"""The open article's story: its timeline, and the changes that the editor can make to it."""

import numpy as np

from clustering import ROOT
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot
from nanameyomi.analysis.stories.membership import (
    are_threads_ready,
    followed_since,
    story_numbers,
    threads_of,
)
from nanameyomi.analysis.stories.ranking import timeline_rows
from nanameyomi.analysis.stories.sentences import added_sentences
from nanameyomi.figures.paging import page_of
from nanameyomi.messages import Translator
from nanameyomi.ui.skim.article import neighbours
from nanameyomi.ui.skim.protocol import StoryChoices, StoryView, TimelineGap, TimelineRow

REPORTS_PER_PAGE = 15
_N_STORIES_TO_JOIN = 5


def open_story(selection: Selection, node: int, row: int, text: Translator) -> StoryView | None:
    """Describe the whole story of an article, also where it runs outside the selection."""
    contents = selection.snapshot.contents
    if not are_threads_ready(contents):
        return None
    rows, originals = timeline_rows(selection, row), threads_of(contents).originals
    here = int(np.argmax(originals[rows] == originals[row]))
    number = int(story_numbers(contents, selection.marks)[row])
    since = followed_since(contents, selection.marks).get(number)
    return {
        "heading": text("story_reports", n=len(rows)),
        "is_followed": since is not None,
        "timeline": _timeline(selection, node, row, rows.tolist(), here, since, text)
        if len(rows) > 1
        else [],
    }


def story_choices(selection: Selection, row: int, text: Translator) -> StoryChoices:
    """List the stories that an article's might be joined with, and the changes made to it."""
    contents, marks = selection.snapshot.contents, selection.marks
    numbers = story_numbers(contents, marks)
    others = {
        numbers[other["article"]]: other for other in neighbours(selection.snapshot, row)[::-1]
    }
    others.pop(numbers[row], None)
    nearest = sorted(others.values(), key=lambda other: other["score"], reverse=True)
    edits = [
        edit
        for edit in marks.story_edits
        if edit.row < len(numbers) and numbers[edit.row] == numbers[row]
    ]
    articles = contents.articles(edit.row for edit in edits)
    return {
        "joins": [(other["article"], other["title"]) for other in nearest[:_N_STORIES_TO_JOIN]],
        "edits": [
            (
                edit.number,
                text(
                    "undo_take_out" if edit.joined_row is None else "undo_join",
                    title=article.headline(),
                ),
            )
            for edit, article in zip(edits, articles, strict=True)
        ],
    }


def _timeline(
    selection: Selection,
    node: int,
    row: int,
    rows: list[int],
    here: int,
    followed_from: int | None,
    text: Translator,
) -> list[TimelineRow | TimelineGap]:
    """List the page of a story's reports that holds the open one, which is at position `here`."""
    snapshot, page = selection.snapshot, page_of(here, len(rows), REPORTS_PER_PAGE)
    described = _describe_reports(snapshot, tuple(rows[page.start : page.stop]))
    rows[here] = row  # the open article stands for its rewrites
    first_new = snapshot.entry.build.first_new if followed_from is None else followed_from
    is_in_branch = np.zeros(len(selection.is_selected), np.bool_)
    is_in_branch[selection.tree.rows(node)] = True

    def node_for(report: int) -> int | None:
        return node if is_in_branch[report] else ROOT if selection.is_selected[report] else None

    def gap(report: int, label: str) -> list[TimelineGap]:
        return [{"article": report, "node": node_for(report), "gap": label}]

    reports: list[TimelineRow] = [
        {
            "article": report,
            "node": node_for(report),
            "date": date,
            "title": title,
            "sentence": sentence,
            "is_new": report >= first_new,
            "is_read": bool(selection.marks.is_read[report]),
            "is_starred": selection.marks.pick(report).is_starred,
        }
        for report, (date, title, sentence) in zip(rows[page.start :], described, strict=False)
    ]
    n_later = len(rows) - page.stop
    return [
        *(gap(rows[page.start - 1], text("earlier_articles", n=page.start)) if page.start else []),
        *reports,
        *(gap(rows[page.stop], text("later_articles", n=n_later)) if n_later else []),
    ]


@cached_in_snapshot
def _describe_reports(snapshot: Snapshot, rows: tuple[int, ...]) -> list[tuple[str, str, str]]:
    """Give each report's date, headline and added sentence, once for all clicks in a story."""
    sentences = added_sentences(snapshot.contents, rows)
    return [
        (article.date or "", article.headline(), sentence.text if sentence else "")
        for article, sentence in zip(snapshot.articles(rows), sentences, strict=True)
    ]
