"""The lists of a branch's articles: headlines, and a query's words in their contexts."""

import numpy as np

from language.lead import headline_and_lead
from nanameyomi.analysis.concordance import MAX_LINES_AN_ARTICLE, find_concordance
from nanameyomi.analysis.reading_order import headline_rows
from nanameyomi.analysis.selection import Selection
from nanameyomi.figures.paging import page_of
from nanameyomi.ingest import Article
from nanameyomi.messages import Translator
from nanameyomi.search.excerpts import hit_spans, snippet
from nanameyomi.ui.common.stretches import PLAIN, marking, stretches
from nanameyomi.ui.skim.protocol import ContextsView, Headline, HeadlineRow

HEADLINES_PER_PAGE = 40
_SNIPPET_LENGTH = 80  # characters


def headlines(selection: Selection, node: int, row: int, text: Translator) -> list[HeadlineRow]:
    """List the page of headlines that holds the open article, with links to those beside it."""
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


def _item(selection: Selection, row: int, article: Article, text: Translator) -> Headline:
    """Describe one headline. Under a query, the passage that matches replaces its lead."""
    contents, marks, hits = selection.snapshot.contents, selection.marks, selection.hits
    title, lead = headline_and_lead(article.title, article.text)
    excerpt = [(lead, PLAIN)]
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
