"""Describes a briefing for ui/briefing/draft.js to draw."""

from collections.abc import Callable

from nanameyomi.exports.briefing import Briefing, BriefingItem, BriefingLine, UnreadAccount
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.briefing.protocol import DraftItem, DraftText, DraftUnread, DraftView

_LENGTHS = (3, 5, 10, 20, 40)  # in stories

Link = Callable[..., str]  # makes a link to Skim from an `article` or a `node`


def describe_draft(
    briefing: Briefing, corpus_id: str, link: Link, request: float | None, text: Translator
) -> DraftView:
    cited = sorted({row for item in briefing.items for row in _cited_rows(item)})
    return {
        "request": request,
        "corpus": corpus_id,
        "draft": briefing.key,
        "words": text.starting_with("draft_"),
        "title": {"part": "title", "rows": cited, "text": briefing.title, "is_edited": False},
        "covers": briefing.covers,
        "items": [_describe_item(item, link, text) for item in briefing.items],
        "unread": _describe_unread(briefing.unread, link, text) if briefing.unread else None,
        "dropped": briefing.dropped,
        "length": "" if briefing.length is None else str(briefing.length),
        "lengths": [
            ("", text("one_page")),
            ("0", text("picks_only")),
            *((str(n), text("n_top_stories", n=n)) for n in _LENGTHS),
        ],
        "pages": text("n_pages", n=briefing.n_pages),
        "has_paths": briefing.has_paths,
        "is_changed": briefing.is_changed,
        "is_read_only": is_read_only(),
    }


def _cited_rows(item: BriefingItem) -> list[int]:
    return [item.row, *(line.row for line in item.lines)]


def _describe_item(item: BriefingItem, link: Link, text: Translator) -> DraftItem:
    rows = _cited_rows(item)

    def editable(line: BriefingLine) -> DraftText:
        cited = [line.row, *rows]
        return {"part": line.part, "rows": cited, "text": line.text, "is_edited": line.is_edited}

    return {
        "row": item.row,
        "link": link(article=item.row),
        "heading": {"part": "heading", "rows": rows, "text": item.heading, "is_edited": False},
        "headline": {
            "part": "headline",
            "rows": rows,
            "text": item.headline,
            "is_edited": item.is_headline_edited,
        },
        "is_starred": item.is_starred,
        "facts": item.facts,
        "lines": [
            {**editable(line), "citation": line.citation, "link": link(article=line.row)}
            for line in item.lines
        ],
        "note": [text("briefing_note"), item.note] if item.note else [],
        "outdated": [*map(editable, item.outdated)],
    }


def _describe_unread(unread: UnreadAccount, link: Link, text: Translator) -> DraftUnread:
    columns = ("keyword", "n_unread", "n_articles", "unopened")
    return {
        "heading": text("briefing_unread"),
        "summary": unread.summary,
        "columns": [text(f"briefing_{column}") for column in columns],
        "rows": [
            (
                link(node=branch.node),
                [branch.keyword, f"{branch.n_unread:,}", f"{branch.n_articles:,}", branch.unopened],
            )
            for branch in unread.branches
        ],
    }
