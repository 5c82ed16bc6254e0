"""Tables for pandas, and what a corpus looks like in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

    from nanameyomi.analysis.snapshot import Snapshot

_MAX_BRANCHES_SHOWN = 40


def frame_of(records: Iterable[dict[str, Any]], columns: Sequence[str]) -> "DataFrame":
    """The columns are those that it has when there is no record."""
    from pandas import DataFrame  # which takes longer to import than most commands take to run

    return DataFrame(listed) if (listed := [*records]) else DataFrame(columns=columns)


def frame_by_row(
    found: Iterable[tuple[int, dict[str, Any]]], columns: Sequence[str]
) -> "DataFrame":
    """With the articles' rows as its index, so that any two such frames can be joined."""
    from pandas import Index

    by_row = dict(found)
    return frame_of(by_row.values(), columns).set_axis(Index([*by_row], "int64", name="row"))


def summary_html(snapshot: "Snapshot") -> str:
    """The corpus's main branches, each with its size, more keywords and a typical headline."""
    from clustering import ROOT  # which loads SciPy, and segmenting has no use for that

    entry, lines = snapshot.entry, []
    mains = snapshot.tree.branches(ROOT)
    for node in [main for main in mains if snapshot.tree.size(main)][:_MAX_BRANCHES_SHOWN]:
        (typical,) = snapshot.articles(snapshot.ranked_rows(node)[:1])
        more = ", ".join(snapshot.more_keywords(node))
        cells = snapshot.name(node), f"{snapshot.tree.size(node):,}", more, typical.headline()
        lines.append(_table_row("td", cells))
    header = _table_row("th", ("branch", "articles", "more keywords", "a typical headline"))
    facts = f"{entry.build.n_articles:,} articles in {len(mains):,} main branches"
    return f"<p><b>{escape(entry.name)}</b>: {facts}</p><table>{header}{''.join(lines)}</table>"


def _table_row(tag: str, cells: Iterable[str]) -> str:
    tagged = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(tagged)}</tr>"
