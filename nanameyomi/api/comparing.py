"""`corpus.comparison`: the tables and figures of the Compare page."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

from clustering import ROOT
from nanameyomi.analysis.comparing.distinctive import against_rest, both_ways
from nanameyomi.analysis.comparing.examples import find_examples
from nanameyomi.analysis.comparing.groups import BRANCH, COLUMN, DIMENSIONS, UNITS, Population
from nanameyomi.analysis.comparing.network import N_COMMON_WORDS, find_network
from nanameyomi.api.arguments import Filters, check_known, to_strings
from nanameyomi.api.branch_tables import select_for
from nanameyomi.api.display import frame_of
from nanameyomi.api.records import Record, check_column
from nanameyomi.errors import UserError
from nanameyomi.figures.comparing.exhibit import Exhibit
from nanameyomi.figures.comparing.heat_map import Measure, cell_records
from nanameyomi.figures.comparing.share_lines import share_records
from nanameyomi.figures.comparing.views import (
    ComparisonChoices,
    ViewName,
    cross,
    draw_view,
    with_defaults,
)
from nanameyomi.figures.comparing.word_bars import word_record
from nanameyomi.figures.comparing.word_graph import frequency_records, link_records
from nanameyomi.figures.scope import scope_line
from nanameyomi.figures.standalone import to_captioned_figure
from nanameyomi.messages import LANGUAGES, Translator

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

    from nanameyomi.api.corpus import Corpus

N_DISTINCTIVE = 20
_MAX_CELLS = 2_000_000  # a DataFrame of more would take gigabytes on the way
_WORD_COLUMNS = ("value", "term", "n_articles", "n_others", "share", "share_others", "score")


class ComparisonOptions(Filters, total=False):
    """The filters, and what else every comparison takes."""

    node: int  # the branch whose articles are compared; by default the root
    items: Iterable[str]  # the words or searches, where a dimension is "word" or "search"


class CorpusComparison:
    """Compares groups of articles. docs/compare.md explains the measures.

    A *dimension* is a column's name, or "branch", "year", "month", "week", "day", "tag", "word" or
    "search". A column that has one of those names is meant first. Where a dimension may be left
    out, it is the one on which the page would open.

    Example:
        >>> corpus.comparison.plot("table", by="source").show()
    """

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def cross_table(
        self, by: str = "", rows: str = "", **options: Unpack[ComparisonOptions]
    ) -> "DataFrame":
        """List every cell with row, column, n_articles, share (of its column), expected, residual.

        The frame's `attrs["test"]` has the χ² test. If an article can be in several rows, it is
        None, and `attrs["row_tests"]` has a test for each row.

        Example:
            >>> corpus.comparison.cross_table("year", "search", items=["台風", "地震"])
        """
        table = cross(*self._prepare(options, "table", by=by, rows=rows))
        side, top = (range(n) for n in table.counts.shape)
        if len(side) * len(top) > _MAX_CELLS:
            raise UserError("table_too_large", n=len(side) * len(top))
        frame = frame_of(cell_records(table, [*side], [*top]), [])
        frame.attrs["test"] = test._asdict() if (test := table.test()) else None
        if table.rows.overlaps:
            tests = zip(table.rows.labels, map(table.test_row, side), strict=True)
            frame.attrs["row_tests"] = {label: test._asdict() for label, test in tests if test}
        return frame

    def distinctive_words(
        self,
        by: str,
        a: str | int,
        b: str | int = "",
        *,
        top: int = N_DISTINCTIVE,
        opinions: bool = False,
        **options: Unpack[ComparisonOptions],
    ) -> "DataFrame":
        """List the words of group A against B, and then of B against A, each with an example.

        The columns are value (the group), term, n_articles, n_others, share, share_others, score
        (G²) and example.

        Args:
            by: The dimension.
            a: One of its groups, such as "negative" or 2005.
            b: Another. By default it is all the other articles, whose value is "".
            top: The most words to give for each side.
            opinions: Whether to list only what is said of things, with the columns thing and said.
        """
        population, choices = self._prepare(options, "words", by=by)
        records = []
        for contrast in both_ways(
            population, population.grouped(choices.by, choices.typed), str(a), str(b)
        ):
            if opinions:
                found = [
                    (word, {"thing": thing, "said": what})
                    for thing, said in contrast.opinions().items()
                    for what, word in said
                ]
                found = sorted(found, key=lambda pair: -pair[0].score)[:top]
            else:
                found = [(word, {}) for word in contrast.words(top)]
            examples = find_examples(
                contrast.snapshot, contrast.rows, [word.term for word, _ in found]
            )
            for word, parts in found:
                example = "".join(examples[word.term][1:]) if word.term in examples else ""
                records.append(word_record(contrast, word) | {"example": example} | parts)
        return frame_of(records, [*_WORD_COLUMNS, "example", *(["thing", "said"] * opinions)])

    def shares_over_time(
        self, rows: str = "", unit: str = "", **options: Unpack[ComparisonOptions]
    ) -> "DataFrame":
        """List each group and period, with value, period, n_articles, n_in_period and share.

        `new_source` names the source, if any, whose entry in that period explains a rise.

        Example:
            >>> corpus.comparison.shares_over_time("word", "month", items=["Android"])
        """
        population, choices = self._prepare(options, "time", rows=rows, unit=unit)
        table = cross(population, choices)
        return frame_of(share_records(population, table, [*range(len(table.rows.labels))]), [])

    def word_frequencies(
        self, top: int = N_COMMON_WORDS, **options: Unpack[ComparisonOptions]
    ) -> "DataFrame":
        """List the commonest words with term, n_articles, share, n_occurrences and community."""
        population, _ = self._prepare(options, "network")
        network = find_network(population, max(top, N_COMMON_WORDS))
        return frame_of(frequency_records(network, len(population)), []).head(top)

    def word_links(self, **options: Unpack[ComparisonOptions]) -> "DataFrame":
        """List the network's edges, strongest first, with term, other, n_articles and jaccard."""
        network = find_network(self._prepare(options, "network")[0])
        return frame_of(link_records(network), ["term", "other", "n_articles", "jaccard"])

    def plot(
        self,
        view: ViewName = "table",
        *,
        by: str = "",
        rows: str = "",
        unit: str = "",
        measure: Measure = "share",
        a: str | int = "",
        b: str | int = "",
        opinions: bool = False,
        page: int = 1,
        row_page: int = 1,
        language: Literal["en", "ja"] = "en",
        **options: Unpack[ComparisonOptions],
    ) -> "Figure":
        """Draw a view of the page, with its title, scope and notes.

        Args:
            view: "table", "words", "time" or "network". Each takes the arguments of its table.
            measure: What a table's cells show: "share", "count" or "residual".
            page: Which of the groups of `by` to draw, if they are too many for one figure.
            row_page: The same for `rows`.

        Example:
            >>> corpus.comparison.plot("words", by="year", a=2005, b=2011, language="ja")
        """
        _check_choice("language", language, LANGUAGES)
        _check_choice("view", view, get_args(ViewName))
        _check_choice("measure", measure, get_args(Measure))
        population, choices = self._prepare(
            options,
            view,
            language,
            by=by,
            rows=rows,
            unit=unit,
            measure=measure,
            a=str(a),
            b=str(b),
            opinions=opinions,
            page=page,
            row_page=row_page,
        )
        exhibit = self.exhibit(population, choices)
        if not exhibit.figure:
            raise UserError("no_word_links")
        scope = scope_line(population.selection, population.node, Translator(language))
        return to_captioned_figure(
            exhibit.figure, exhibit.title, [scope, *exhibit.lines, *exhibit.warnings]
        )

    def exhibit(self, population: Population, choices: ComparisonChoices) -> Exhibit:
        """Give a view as plain data, with what each mark counts. The page and `plot` draw this."""
        return draw_view(population, choices, Translator(population.language))

    def records(self, by: str, top: int, options: Mapping[str, Any]) -> Iterator[Record]:
        """Give the lines of `Corpus.compare` and of the command."""
        population, choices = self._prepare(options, "words", by=by)
        grouping, branches = (
            population.grouped(choices.by, choices.typed),
            population.grouped(BRANCH),
        )
        counts = (grouping.members @ branches.members.T).tocsr()
        for group, contrast in enumerate(
            against_rest(population, grouping, range(len(grouping.labels)))
        ):
            yield {
                "value": contrast.group.label,
                "n_articles": contrast.group.size,
                "branches": dict(
                    zip(branches.labels, counts[[group]].toarray()[0].tolist(), strict=True)
                ),
                "words": [
                    {
                        "term": word.word,
                        "n_articles": word.n_articles,
                        "n_others": word.n_others,
                        "score": round(word.score, 2),
                    }
                    for word in contrast.words(top)
                ],
            }

    def _prepare(
        self, options: Mapping[str, Any], view: ViewName, language: str = "en", **chosen: Any
    ) -> tuple[Population, ComparisonChoices]:
        check_known(options, ComparisonOptions)
        filters = dict(options)
        node, typed = filters.pop("node", ROOT), tuple(to_strings(filters.pop("items", ())))
        population = Population(select_for(self._corpus, node, filters), node, language)
        if not len(population):
            raise UserError("nothing_found")
        if chosen.get("unit"):
            _check_choice("unit", chosen["unit"], UNITS)
        for role in ("by", "rows"):
            name = chosen.get(role)
            if name and (name in population.facets.names or name not in DIMENSIONS):
                check_column(population.snapshot, name)
                chosen[role] = COLUMN + name
        return population, with_defaults(population, ComparisonChoices(view, typed=typed, **chosen))


def _check_choice(name: str, given: str, choices: Iterable[str]) -> None:
    if given not in choices:
        raise UserError("bad_choice", name=name, choices=", ".join(choices))
