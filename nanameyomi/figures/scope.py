"""Puts a selection's conditions into words, for the scope bars and for the figures' captions."""

from dataclasses import replace
from typing import NamedTuple

from clustering import ROOT
from nanameyomi.analysis.documents import column_label
from nanameyomi.analysis.selection import Scope, Selection
from nanameyomi.exports.coverage import describe_exact
from nanameyomi.figures.names import path_name
from nanameyomi.messages import Translator


class ScopeItem(NamedTuple):
    """A condition in force, with the scope and the node that are left when it is dropped."""

    label: str
    without: Scope
    node: int


def scope_items(selection: Selection, node: int, text: Translator) -> list[ScopeItem]:
    """List the conditions in force.

    A tree that was built for the selection depends on those before it, so it is dropped with any.
    """
    scope = selection.scope
    base, kept = (replace(scope, refit_nodes=()), ROOT) if scope.refit_nodes else (scope, node)
    period = text("period", since=scope.since, until=scope.until).strip()
    dropped = [
        (scope.query, text("query", query=scope.query), replace(base, query="")),
        (scope.query and scope.partial, text("partial"), replace(base, partial=False)),
        (scope.since or scope.until, period, replace(base, since="", until="")),
        *(
            (
                True,
                f"{column_label(condition[0], text.language)}: {condition[1]}",
                replace(base, where=tuple(other for other in scope.where if other != condition)),
            )
            for condition in scope.where
        ),
        (scope.only, text(f"only_{scope.only}"), replace(base, only="")),
        (scope.tag, f"#{scope.tag}", replace(base, tag="")),
    ]
    items = [ScopeItem(label, without, kept) for is_set, label, without in dropped if is_set]
    for depth, (outer, grown) in enumerate(selection.refit_path):
        name = outer.label(grown)
        label = text("own_tree_of", name=name) if name else text("own_tree")
        without = replace(scope, refit_nodes=scope.refit_nodes[:depth])
        items.append(ScopeItem(label, without, grown))
    for exact in scope.exact:
        start, place = (base, kept) if exact.depth < len(scope.refit_nodes) else (scope, node)
        without = replace(start, exact=tuple(other for other in scope.exact if other != exact))
        items.append(ScopeItem(describe_exact(selection, exact, text.language), without, place))
    return items


def scope_line(selection: Selection, node: int, text: Translator) -> str:
    """Say which articles a figure counts, as in "news · Search: 台風 · 120 articles"."""
    parts = [selection.snapshot.entry.name]
    parts += [item.label for item in scope_items(selection, node, text)]
    if node != ROOT:
        parts.append(text("exact_branch", name=path_name(selection, node, text)))
    return " · ".join([*parts, text("n_articles", n=selection.tree.size(node))])
