"""The drop-down lists and the box with which a view of a comparison is chosen."""

from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

from nanameyomi.analysis.comparing.groups import SEARCH, UNITS, WORD, Population
from nanameyomi.errors import UserError
from nanameyomi.figures.comparing.exhibit import Pager, clipped, dimension_name
from nanameyomi.figures.comparing.heat_map import Measure
from nanameyomi.figures.comparing.views import ComparisonChoices, offered_dimensions
from nanameyomi.messages import Translator
from nanameyomi.ui.compare.protocol import CompareControl

_MAX_OPTIONS, _OPTION_WIDTH = 2_000, 40
_RESETS = {"by": ["a", "b", "page"], "rows": ["row_page"], "typed": ["a", "b", "page", "row_page"]}


def control(name: str, label: str, value: str, options: list[tuple[str, str]]) -> CompareControl:
    return CompareControl(
        name=name, label=label, value=value, options=options, resets=_RESETS.get(name, [])
    )


def view_controls(
    population: Population, choices: ComparisonChoices, text: Translator
) -> Iterator[CompareControl]:
    """Give the controls that matter to the view, whose defaults have been filled in."""
    view, in_use = choices.view, []

    def dimensions(as_rows: bool) -> list[tuple[str, str]]:
        offered = offered_dimensions(population, view, as_rows=as_rows)
        return [(name, dimension_name(name, text)) for name in offered]

    if view in ("table", "time"):
        in_use.append(choices.rows)
        label = text("choose_rows" if view == "table" else "choose_lines")
        yield control("rows", label, choices.rows, dimensions(as_rows=True))
    if view in ("table", "words") and choices.by:
        in_use.append(choices.by)
        label = text("choose_columns" if view == "table" else "choose_groups")
        yield control("by", label, choices.by, dimensions(as_rows=False))
    if WORD in in_use or SEARCH in in_use:
        yield control("typed", text("choose_typed"), ", ".join(choices.typed), [])
    if view == "table":
        measures = [(measure, text(f"choose_measure_{measure}")) for measure in get_args(Measure)]
        yield control("measure", text("choose_measure"), choices.measure, measures)
    elif view == "time" and population.unit:
        units: list[tuple[str, str]] = [
            (unit, dimension_name(unit, text)) for unit in reversed(UNITS)
        ]
        yield control("unit", text("choose_unit"), choices.unit, units)
    elif view == "words":
        with suppress(UserError):  # the view itself says what is missing
            yield from _pair_controls(population, choices, text)


def page_control(pager: Pager, choices: ComparisonChoices, text: Translator) -> CompareControl:
    """Offer the other pages of a dimension that has too many groups for one figure."""
    size, n = pager.page_size, pager.n_groups
    starts = range(0, n, size)[:_MAX_OPTIONS]
    pages = [
        (str(start // size + 1), f"{start + 1:,}–{min(start + size, n):,} / {n:,}")
        for start in starts
    ]
    name = dimension_name(choices.by if pager.choice == "page" else choices.rows, text)
    return control(pager.choice, name, str(pager.shown.start // size + 1), pages)


def _pair_controls(
    population: Population, choices: ComparisonChoices, text: Translator
) -> Iterator[CompareControl]:
    grouping = population.grouped(choices.by, choices.typed)
    sizes = dict(zip(grouping.labels[:_MAX_OPTIONS], grouping.sizes.tolist(), strict=False))
    groups = {label: f"{clipped(label, _OPTION_WIDTH)} ({n:,})" for label, n in sizes.items()}
    groups |= {label: label for label in (choices.a, choices.b) if label and label not in groups}
    yield control("a", "A", choices.a, [("", text("choose_each")), *groups.items()])
    if choices.a:
        yield control("b", "B", choices.b, [("", text("all_others")), *groups.items()])
    if population.snapshot.vocabulary.rules.counts_opinions:
        kinds = [("", text("choose_any_words")), ("1", text("choose_opinions"))]
        yield control("opinions", text("choose_measure"), "1" * choices.opinions, kinds)
