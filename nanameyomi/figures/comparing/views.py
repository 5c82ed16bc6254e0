"""Fills in what a reader has not chosen, and draws the chosen view of a comparison."""

from dataclasses import dataclass, replace
from typing import Literal

from nanameyomi.analysis.comparing.cross_table import CrossTable
from nanameyomi.analysis.comparing.groups import (
    BRANCH,
    COLUMN,
    SEARCH,
    TAG,
    UNITS,
    WORD,
    Population,
)
from nanameyomi.errors import UserError
from nanameyomi.figures.comparing.exhibit import Exhibit
from nanameyomi.figures.comparing.heat_map import Measure, heat_map
from nanameyomi.figures.comparing.share_lines import share_lines
from nanameyomi.figures.comparing.word_bars import word_bars
from nanameyomi.figures.comparing.word_graph import word_graph
from nanameyomi.messages import Translator

ViewName = Literal["table", "words", "time", "network"]


@dataclass(frozen=True)
class ComparisonChoices:
    """What to compare and how. An empty dimension stands for the one that suits the articles."""

    view: ViewName = "table"
    by: str = ""  # the dimension of a table's columns, and of the groups whose words are found
    rows: str = ""  # the dimension of a table's rows, and of the lines over time
    unit: str = ""  # of the lines over time
    typed: tuple[str, ...] = ()  # the searches or words, if a dimension is one of those
    measure: Measure = "share"
    a: str = ""  # the labels of two groups. Without A, each group is set against all the others
    b: str = ""
    opinions: bool = False
    page: int = 1  # of `by`
    row_page: int = 1


def offered_dimensions(population: Population, view: ViewName, *, as_rows: bool) -> list[str]:
    """List the dimensions that make sense for `rows`, or else for `by`, in a view."""
    columns = [COLUMN + name for name in population.columns()]
    if as_rows:
        return [BRANCH, *columns, WORD, SEARCH, TAG]
    periods = reversed(UNITS) if population.unit else ()
    return [*columns, *periods, BRANCH, *((SEARCH, WORD, TAG) if view == "words" else ())]


def suitable_dimension(population: Population) -> str:
    """Give the first column, or else the unit of time, that divides the articles, if any does.

    One that most of the articles lack comes last.
    """
    columns = [COLUMN + name for name in population.columns()]
    fallback = ""
    for name in [*columns, *filter(None, [population.unit])]:
        if len((grouping := population.grouped(name)).labels) > 1:
            if 2 * grouping.sizes.sum() >= len(population):
                return name
            fallback = fallback or name
    return fallback


def with_defaults(population: Population, choices: ComparisonChoices) -> ComparisonChoices:
    by = choices.by
    if not by and choices.view in ("table", "words"):
        by = suitable_dimension(population) or (BRANCH if choices.view == "words" else "")
    return replace(
        choices, by=by, rows=choices.rows or BRANCH, unit=choices.unit or population.unit or ""
    )


def cross(population: Population, choices: ComparisonChoices) -> CrossTable:
    """Count the rows against `by` or, in the view over time, against the periods."""
    if not (across := choices.unit if choices.view == "time" else choices.by):
        raise UserError("needs_dates" if choices.view == "time" else "needs_column")
    return CrossTable(
        population.grouped(choices.rows, choices.typed), population.grouped(across, choices.typed)
    )


def draw_view(population: Population, choices: ComparisonChoices, text: Translator) -> Exhibit:
    """Draw a view whose defaults are filled in, or raise an error that says what it needs."""
    if not len(population):
        raise UserError("nothing_found")
    if choices.view == "network":
        return word_graph(population, text)
    if choices.view == "words":
        grouping, pair = population.grouped(choices.by, choices.typed), (choices.a, choices.b)
        return word_bars(population, grouping, pair, choices.page, text, opinions=choices.opinions)
    table = cross(population, choices)
    if choices.view == "time":
        return share_lines(population, table, choices.row_page, text)
    return heat_map(population, table, choices.measure, (choices.row_page, choices.page), text)
