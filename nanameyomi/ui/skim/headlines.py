"""The lists of a branch's articles: headlines, and a query's words in their contexts."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from language.lead import headline_and_lead
from nanameyomi.ingest import Article, analysed_text
from nanameyomi.search.excerpts import hit_spans, snippet
from nanameyomi.ui.common.labels import Labels, page_of
from nanameyomi.ui.common.stretches import PLAIN, marking, stretches

HEADLINES_PER_PAGE = 40
_SNIPPET_LENGTH, _CONTEXT_LENGTH = 80, 30
_MAX_CONTEXTS, _MAX_CONTEXTS_AN_ARTICLE = 300, 10


def headlines(labels: Labels, node: int, row: int) -> list[dict[str, Any]]:
    """The page of headlines that holds the open article, with links to the pages beside it."""
    text, ranked = labels.text, _one_row_a_story(labels, node, row)
    page = page_of(int(np.argmax(ranked == row)), len(ranked), HEADLINES_PER_PAGE)
    rows = ranked[page.start : page.stop].tolist()
    items = [_item(labels, *own) for own in zip(rows, labels.snapshot.articles(rows), strict=True)]
    if page.start:
        label = text("earlier_articles", n=page.start)
        items.insert(0, {"article": int(ranked[page.start - 1]), "gap": label})
    if page.stop < len(ranked):
        label = text("later_articles", n=len(ranked) - page.stop)
        items.append({"article": int(ranked[page.stop]), "gap": label})
    return items


def contexts(labels: Labels, node: int) -> dict[str, Any] | None:
    """Each occurrence with what stands before and after it, from the best articles on."""
    if (hits := labels.selection.hits) is None:
        return None
    ranked = labels.snapshot.contents.ranked_stories(labels.selection.ranked_rows(node))
    rows, n_read = ranked[:_MAX_CONTEXTS].tolist(), 0
    lines: list[tuple[int, str, str, str]] = []
    for row, article in zip(rows, labels.snapshot.articles(rows), strict=True):
        if len(lines) >= _MAX_CONTEXTS:
            break
        n_read, text = n_read + 1, analysed_text(article.title, article.text)
        for start, stop in hit_spans(text, hits)[:_MAX_CONTEXTS_AN_ARTICLE]:
            before = text[max(start - _CONTEXT_LENGTH, 0) : start]
            after = text[stop : stop + _CONTEXT_LENGTH]
            lines.append((row, before, text[start:stop], after))
    summary = labels.text("contexts", n=n_read, total=len(ranked), most=_MAX_CONTEXTS_AN_ARTICLE)
    return {"summary": summary, "lines": lines}


def _one_row_a_story(labels: Labels, node: int, row: int) -> NDArray[np.int64]:
    """The open version stands for its story, or else one that is new, or picked."""
    contents, ranked = labels.snapshot.contents, labels.selection.ranked_rows(node)
    first = contents.ranked_stories(ranked)
    shown = np.empty(len(contents.stories), np.int64)
    marks = labels.selection.marks
    is_news = contents.is_new & ~marks.is_read
    for rows in (first, ranked[marks.picked()[ranked]], ranked[is_news[ranked]], row):
        shown[contents.stories[rows]] = rows
    return np.take(shown, contents.stories[first])


def _item(labels: Labels, row: int, article: Article) -> dict[str, Any]:
    contents, marks, hits = labels.snapshot.contents, labels.selection.marks, labels.selection.hits
    title, lead = headline_and_lead(article.title, article.text)
    excerpt = [(lead, PLAIN)]
    if hits and (spans := hit_spans(article.text, hits)):
        start, stop = snippet(article.text, spans, _SNIPPET_LENGTH)
        excerpt = [("…", PLAIN)] * (start > 0)
        excerpt += stretches(article.text, marking(article.text, spans), start, stop)
    n_versions = int(contents.n_versions[row])
    versions = labels.text(
        "corrected_badge" if row in contents.corrections else "n_versions", n=n_versions
    )
    return asdict(marks.pick(row)) | {
        "article": row,
        "title": stretches(title, marking(title, hit_spans(title, hits) if hits else [])),
        "lead": excerpt,
        "date": article.date or "",
        "is_read": bool(marks.is_read[row]),
        "is_new": bool(contents.is_new[row]),
        "versions": versions if n_versions > 1 else "",
    }
