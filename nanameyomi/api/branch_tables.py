"""The tables about one branch. Each function stands behind the method of `Corpus` with its name."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

from language.lead import headline_and_lead
from nanameyomi.analysis import branch_search, trends
from nanameyomi.analysis.concordance import find_concordance
from nanameyomi.analysis.periods import rows_of_any_day, split_periods
from nanameyomi.analysis.reading_order import headline_rows
from nanameyomi.analysis.selection import NEWEST, Selection
from nanameyomi.api.arguments import Filters, check_known, to_scope
from nanameyomi.api.records import Record, check_column
from nanameyomi.errors import UserError

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus


def select_for(
    corpus: "Corpus", node: int, filters: Mapping[str, Any], *, newest_first: bool = False
) -> Selection:
    """Apply the filters, and check that the selection's tree has this node."""
    check_known(filters, Filters)
    scope = replace(to_scope(filters), order=NEWEST if newest_first else "")
    selection = corpus.records.select(scope)
    if not (isinstance(node, Integral) and 0 <= node < len(selection.tree)):
        raise UserError("no_such_branch", node=node)
    return selection


def headlines(selection: Selection, node: int, top: int | None) -> Iterator[tuple[int, Record]]:
    snapshot, rows = selection.snapshot, headline_rows(selection, node)[:top].tolist()
    for row, article in zip(rows, snapshot.articles(rows), strict=True):
        title, lead = headline_and_lead(article.title, article.text)
        shown = {"id": article.id, "title": title, "lead": lead, "date": article.date}
        yield row, shown | {"n_versions": int(snapshot.contents.n_versions[row])}


def find_branches(selection: Selection, words: str) -> Iterator[Record]:
    for node in branch_search.find_branches(selection, words):
        path, size = selection.snapshot.path_names(node), selection.tree.size(node)
        yield {"node": node, "name": path[-1], "path": " > ".join(path), "n_articles": size}


def rising(selection: Selection, node: int, top: int) -> Iterator[Record]:
    if not selection.tree.size(node):
        return
    if (periods := split_periods(selection, node, rows_of_any_day(selection, node))) is None:
        raise UserError("no_dates")
    now, before, since = periods
    for rise in trends.rising(selection.snapshot.terms, now, before, top):
        yield {
            "term": rise.word,
            "n_now": rise.n_now,
            "n_before": rise.n_before,
            "share_now": rise.n_now / len(now),
            "share_before": rise.n_before / len(before),
            "since": since,
        }


def make_up(selection: Selection, node: int, column: str) -> Iterator[Record]:
    check_column(selection.snapshot, column)
    counts = selection.snapshot.contents.facets.column(column).make_up(selection.tree.rows(node))
    n_filled = sum(n for _, n in counts)
    return ({"value": value, "n_articles": n, "share": n / n_filled} for value, n in counts)


def in_context(selection: Selection, node: int, top: int, width: int) -> Iterator[Record]:
    if (found := find_concordance(selection, node, top, width)) is None:
        raise UserError("empty_query")
    lines = found.lines[:top]
    articles = selection.snapshot.articles(line.row for line in lines)
    for line, article in zip(lines, articles, strict=True):
        yield {"row": line.row, "id": article.id} | line._asdict()
