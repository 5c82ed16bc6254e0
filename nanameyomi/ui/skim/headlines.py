"""The lists of a branch's articles: stories or headlines, and a query's words in their contexts."""

import numpy as np

from clustering import ROOT
from language.lead import headline_and_lead, shorten
from nanameyomi.analysis.concordance import MAX_LINES_AN_ARTICLE, find_concordance
from nanameyomi.analysis.reading_order import headline_rows
from nanameyomi.analysis.selection import NEWEST, OLDEST, RANKED, Selection
from nanameyomi.analysis.stories.front_page import FrontPage, lists_stories
from nanameyomi.analysis.stories.membership import are_threads_ready
from nanameyomi.analysis.stories.ranking import Story
from nanameyomi.analysis.stories.sentences import lead_sentence
from nanameyomi.figures.paging import page_of
from nanameyomi.ingest import Article
from nanameyomi.messages import Translator
from nanameyomi.search.excerpts import hit_spans, snippet
from nanameyomi.ui.common.stretches import PLAIN, marking, stretches
from nanameyomi.ui.skim.protocol import ContextsView, Headline, HeadlineRow, StoryFacts

HEADLINES_PER_PAGE = 40
_SNIPPET_LENGTH = 80  # characters


def orders(selection: Selection, node: int, text: Translator) -> list[tuple[str, str]]:
    """List the orders that the reader can choose. The first, of stories, is the default."""
    stories = "order_story_hits" if selection.hits else "order_stories"
    ranked = "order_hits" if selection.hits else "order_root" if node == ROOT else "order"
    return [
        ("", text(stories if are_threads_ready(selection.snapshot.contents) else "threading")),
        (RANKED, text(ranked)),
        (NEWEST, text("order_newest")),
        (OLDEST, text("order_oldest")),
    ]


def headlines(selection: Selection, node: int, row: int, text: Translator) -> list[HeadlineRow]:
    """List the page of headlines that holds the open article, with links to those beside it."""
    if lists_stories(selection):
        return _stories(selection, node, row, text)
    ranked = headline_rows(selection, node, row)
    page = page_of(int(np.argmax(ranked == row)), len(ranked), HEADLINES_PER_PAGE)
    rows = ranked[page.start : page.stop].tolist()
    articles = zip(rows, selection.snapshot.articles(rows), strict=True)
    items: list[HeadlineRow] = [
        _item(selection, listed_row, article, text) for listed_row, article in articles
    ]
    if page.start:
        label = text("earlier_articles", n=page.start)
        items.insert(0, {"article": int(ranked[page.start - 1]), "gap": label})
    if page.stop < len(ranked):
        label = text("later_articles", n=len(ranked) - page.stop)
        items.append({"article": int(ranked[page.stop]), "gap": label})
    return items


def contexts(selection: Selection, node: int, text: Translator) -> ContextsView | None:
    """List the query's words in context, with a line that says how many articles gave them."""
    if (found := find_concordance(selection, node)) is None:
        return None
    summary = text("contexts", n=found.n_read, total=found.n_articles, most=MAX_LINES_AN_ARTICLE)
    return {"summary": summary, "lines": list(found.lines)}


def _stories(selection: Selection, node: int, row: int, text: Translator) -> list[HeadlineRow]:
    """List a page of stories. The open article stands for its own, so that it can be marked."""
    front = FrontPage(selection, node)
    page = page_of(position := front.position_of(row), len(front), HEADLINES_PER_PAGE)
    start = max(page.start - 1, 0)
    stories = front.stories(start, page.stop + 1)
    titles = selection.snapshot.articles(story.title_row for story in stories)
    items: list[HeadlineRow] = []
    for place, (story, title) in enumerate(zip(stories, titles, strict=True), start):
        opening = row if place == position else front.opening_row(story)
        if place < page.start:
            items.append({"article": opening, "gap": text("earlier_stories", n=page.start)})
        elif place >= page.stop:
            items.append({"article": opening, "gap": text("later_stories", n=len(front) - place)})
        else:
            item = _item(selection, opening, title, text)
            item["story"] = _story_facts(selection, front, story, text)
            item["is_new"] = bool(selection.snapshot.contents.is_new[story.rows].any())
            if story.first and story.last != story.first:
                item["date"] = _span_of_days(story.first, story.last or "", text)
            items.append(item)
    return items


def _story_facts(
    selection: Selection, front: FrontPage, story: Story, text: Translator
) -> StoryFacts:
    n_articles, n_news = len(story.rows), front.n_unread_since_followed(story)
    n_unread = n_articles - int(selection.marks.is_read[story.rows].sum())
    sizes = [
        text("story_articles", n=n_articles),
        text("story_sources", n=story.n_sources) if story.n_sources > 1 else "",
        text("story_unread", n=n_unread) if 0 < n_unread < n_articles else "",
    ]
    followed = text("followed_news", n=n_news) if n_news else text("skim_following")
    return {
        "size": " · ".join(filter(None, sizes)) if n_articles > 1 else "",
        "words": story.words,
        "followed": followed if story.number in front.followed else "",
        "has_news": n_news > 0,
    }


def _span_of_days(first: str, last: str, text: Translator) -> str:
    """Write two ISO days, and leave the year out of the second if it is the same."""
    return text("story_days", first=first, last=last.removeprefix(first[: len("2026-")]))


def _item(selection: Selection, row: int, article: Article, text: Translator) -> Headline:
    """Describe one headline. Under a query, the passage that matches replaces its lead."""
    contents, marks, hits = selection.snapshot.contents, selection.marks, selection.hits
    title, lead = headline_and_lead(article.title, article.text)
    excerpt = [(shorten(lead_sentence(article)) or lead, PLAIN)]
    if hits and (spans := hit_spans(article.text, hits)):
        start, stop = snippet(article.text, spans, _SNIPPET_LENGTH)
        excerpt = [("…", PLAIN)] * (start > 0)
        excerpt += stretches(article.text, marking(article.text, spans), start, stop)
    n_versions = int(contents.n_versions[row])
    versions = text(
        "corrected_badge" if row in contents.corrections else "n_versions", n=n_versions
    )
    pick = marks.pick(row)
    return {
        "is_starred": pick.is_starred,
        "tags": list(pick.tags),
        "note": pick.note,
        "article": row,
        "title": stretches(title, marking(title, hit_spans(title, hits) if hits else [])),
        "lead": excerpt,
        "date": article.date or "",
        "is_read": bool(marks.is_read[row]),
        "is_new": bool(contents.is_new[row]),
        "versions": versions if n_versions > 1 else "",
    }
