"""Lists a query's words with the text on either side of them (keywords in context)."""

from typing import NamedTuple

from nanameyomi.analysis.selection import Selection
from nanameyomi.ingest import analysed_text
from nanameyomi.search.excerpts import hit_spans

CONTEXT_LENGTH = 30  # characters on each side, so that a line fits a pane
MAX_LINES = 300
MAX_LINES_AN_ARTICLE = 10  # so that one long article cannot fill the list


class ContextLine(NamedTuple):
    """One occurrence of a query's word in an article."""

    row: int
    before: str
    word: str
    after: str


class Concordance(NamedTuple):
    """The lines, and how many of the articles that could give some were read for them."""

    lines: list[ContextLine]
    n_read: int
    n_articles: int


def find_concordance(
    selection: Selection, node: int, n_lines: int = MAX_LINES, width: int = CONTEXT_LENGTH
) -> Concordance | None:
    """Read a node's best hits until they have given `n_lines`. Gives None without a query.

    Only one of a set of rewrites is read, since the others would repeat its lines.
    """
    if (hits := selection.hits) is None:
        return None
    ranked = selection.snapshot.contents.without_rewrites(selection.ranked_rows(node))
    rows, n_read = ranked[:n_lines].tolist(), 0
    lines: list[ContextLine] = []
    for row, article in zip(rows, selection.snapshot.articles(rows), strict=True):
        if len(lines) >= n_lines:
            break
        n_read, text = n_read + 1, analysed_text(article.title, article.text)
        for start, stop in hit_spans(text, hits)[:MAX_LINES_AN_ARTICLE]:
            before, after = text[max(start - width, 0) : start], text[stop : stop + width]
            lines.append(ContextLine(row, before, text[start:stop], after))
    return Concordance(lines, n_read, len(ranked))
