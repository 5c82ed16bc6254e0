"""Reads a comparison from the page's URL and writes it back, and makes its links to Skim."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import get_args
from urllib.parse import urlencode

from clustering import ROOT
from nanameyomi.analysis.comparing.groups import BRANCH, UNITS, Population
from nanameyomi.analysis.selection import Scope
from nanameyomi.figures.comparing.exhibit import LinkTarget
from nanameyomi.figures.comparing.heat_map import Measure
from nanameyomi.figures.comparing.views import (
    ComparisonChoices,
    ViewName,
    offered_dimensions,
    suitable_dimension,
)
from nanameyomi.ui.common.address import number_below, write_scope

_MAX_TYPED = 12  # each search takes a pass through the index
_PAGE_LIMIT = 10**6
# What is typed is parted at commas, other than those in a quoted phrase.
_TYPED_ITEM = re.compile(r'(?:"[^"]*"|[^,、，])+')


def read_choices(query: Mapping[str, str], population: Population) -> ComparisonChoices:
    """Read the choices, leaving out any that is mangled or that these articles cannot offer."""
    view = next((name for name in get_args(ViewName) if name == query.get("view")), None)
    chosen_view: ViewName = view or _opening_view(population)

    def one_of(name: str, offered: list[str]) -> str:
        return query[name] if query.get(name) in offered else ""

    by = one_of("by", offered_dimensions(population, chosen_view, as_rows=False))
    typed = (item.strip() for item in _TYPED_ITEM.findall(query.get("typed", "")))
    has_groups = by == query.get("by", "")
    counts_opinions = population.snapshot.vocabulary.rules.counts_opinions
    return ComparisonChoices(
        view=chosen_view,
        by=by,
        rows=one_of("rows", offered_dimensions(population, chosen_view, as_rows=True)),
        unit=one_of("unit", [*UNITS]),
        typed=tuple(filter(None, typed))[:_MAX_TYPED],
        measure=next((name for name in get_args(Measure) if name == query.get("measure")), "share"),
        a=query.get("a", "") if has_groups else "",
        b=query.get("b", "") if has_groups else "",
        opinions=counts_opinions and bool(query.get("opinions")),
        page=number_below(query.get("page"), _PAGE_LIMIT) or 1,
        row_page=number_below(query.get("row_page"), _PAGE_LIMIT) or 1,
    )


def write_choices(choices: ComparisonChoices) -> dict[str, str]:
    """Write the view, and the choices that differ from their defaults."""
    defaults = asdict(ComparisonChoices())
    changed = {name: value for name, value in asdict(choices).items() if value != defaults[name]}
    written = {"typed": ", ".join(choices.typed), "opinions": "1"}
    return {"view": choices.view} | {
        name: written.get(name, str(value)) for name, value in changed.items()
    }


def write_place(population: Population, scope: Scope, node: int) -> dict[str, str]:
    """Write the parameters that this page shares with Skim."""
    place = {"corpus": population.snapshot.entry.id} | ({} if node == ROOT else {"node": str(node)})
    return place | write_scope(scope)


def skim_address(population: Population, target: LinkTarget) -> str:
    """Give the address at which Skim selects exactly the articles that a mark counts."""
    scope, node = population.selection.scope, population.node
    exact = list(scope.exact)
    for condition in target.conditions:
        if condition.kind == "branch" and not condition.is_negated:
            node = int(condition.value)
        else:
            exact.append(condition._replace(depth=len(scope.refit_nodes)))
    place = write_place(population, replace(scope, exact=tuple(dict.fromkeys(exact))), node)
    return urlencode(place | ({} if target.row is None else {"node": node, "article": target.row}))


def _opening_view(population: Population) -> ViewName:
    """Open on a view that has something to show: a table needs two dimensions, and words one."""
    has_branches = len(population.grouped(BRANCH).labels) > 1
    if suitable_dimension(population):
        return "table" if has_branches else "words"
    return "words" if has_branches else "network"
