"""`corpus.plot`: the figures of the Skim page, for a notebook or a report."""

from typing import TYPE_CHECKING, Any, Literal, Unpack

from clustering import ROOT
from nanameyomi.analysis.periods import rows_of_any_day
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.trends import timeline
from nanameyomi.api.arguments import Filters
from nanameyomi.api.branch_tables import select_for
from nanameyomi.errors import UserError
from nanameyomi.figures.diagram import diagram
from nanameyomi.figures.names import path_name
from nanameyomi.figures.standalone import to_figure
from nanameyomi.figures.timeline import timeline_chart
from nanameyomi.figures.treemap import treemap
from nanameyomi.messages import LANGUAGES, Translator

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from nanameyomi.api.corpus import Corpus

Language = Literal["en", "ja"]

_LARGE_HEIGHT = 800  # pixels


class CorpusPlots:
    """Draws a branch as a Plotly figure, just as Skim does under the same filters.

    Example:
        >>> corpus.plot.map().show()
        >>> corpus.plot.timeline(query="台風").write_html("typhoons.html")
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def map(
        self, node: int = ROOT, *, language: Language = "en", **filters: Unpack[Filters]
    ) -> "Figure":
        """Draw a tile for each branch of a node, with its name, more keywords and its size.

        A small branch gets a tile that is large enough to read, so areas are not exactly to scale.

        Args:
            node: Its number in `Corpus.branches()`. The root is 0. A leaf is shown with siblings.
            language: That of the title and of words such as "articles".

        Example:
            >>> corpus.plot.map(since="2026-09-01", language="ja")
        """
        selection, text = self._prepare(node, language, filters)
        size = text("n_articles", n=selection.tree.size(node))
        return to_figure(
            treemap(selection, int(node), text), path_name(selection, node, text), size
        )

    def diagram(
        self,
        node: int = ROOT,
        *,
        large: bool = False,
        language: Language = "en",
        **filters: Unpack[Filters],
    ) -> "Figure":
        """Draw the tree around a node as boxes and lines. The arguments are those of `map`.

        A `large` one is Skim's full-screen view, which gives each `variance` split's gain.

        Example:
            >>> corpus.plot.diagram(node=1)
        """
        selection, text = self._prepare(node, language, filters)
        subtitle = text("n_articles", n=selection.tree.size(node))
        if selection.snapshot.criterion == "variance":
            subtitle = text("diagram_directions", size=subtitle)
        chart = diagram(selection, int(node), text, is_large=large)
        figure = to_figure(chart, path_name(selection, node, text), subtitle)
        return figure.update_layout(height=_LARGE_HEIGHT) if large else figure

    def timeline(
        self, node: int = ROOT, *, language: Language = "en", **filters: Unpack[Filters]
    ) -> "Figure":
        """Draw a node's articles by day, week, month or year. The arguments are those of `map`.

        With `since` or `until`, the days outside that period are drawn too, in a pale grey.

        Example:
            >>> corpus.plot.timeline(query="台風", since="2026-09-01")
        """
        selection, text = self._prepare(node, language, filters)
        rows = rows_of_any_day(selection, node)
        if not (line := timeline(selection.snapshot.contents.facets.days[rows])):
            raise UserError("no_dates")
        chart = timeline_chart(selection, node, line, text)
        return to_figure(chart, path_name(selection, node, text), text(f"articles_per_{line.unit}"))

    def _prepare(self, node: int, language: str, filters: Any) -> tuple[Selection, Translator]:
        if language not in LANGUAGES:
            raise UserError("bad_choice", name="language", choices=", ".join(LANGUAGES))
        selection = select_for(self._corpus, node, filters)
        if not selection.tree.size(node):
            raise UserError("nothing_found")
        return selection, Translator(language)
