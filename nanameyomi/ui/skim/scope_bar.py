"""The bar that says how Skim is narrowed, and the choices of the filter form."""

from dataclasses import replace
from datetime import date

import numpy as np

from clustering import ROOT
from nanameyomi.analysis.documents import column_label
from nanameyomi.analysis.facets import ID_COLUMN
from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.analysis.selection import BY_BATCH, BY_MARKS, Scope, Selection, count_values
from nanameyomi.figures.scope import scope_items
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import write_scope
from nanameyomi.ui.common.protocol import ScopeQuery
from nanameyomi.ui.skim.protocol import BarItem, FilterChoices

_MAX_SUGGESTIONS = 300
_MIN_FOR_A_TREE = 4  # fewer articles can be read without one


def scope_bar(selection: Selection, node: int, text: Translator) -> list[BarItem]:
    """List the conditions and offers, each with the place that it leads to or the page it opens."""
    scope = selection.scope
    conditions = [_link("condition", *item) for item in scope_items(selection, node, text)]
    if not conditions:
        return _batch_offers(selection, text)
    offers = []
    if selection.n_partial and not scope.partial and not scope.refit_nodes:
        label = text("offer_partial", n=selection.n_partial)
        offers.append(_link("offer", label, replace(scope, partial=True), node))
    if place := own_tree(selection, node):
        offers.append({"kind": "offer", "label": text("skim_own_tree"), "place": place})
    if len(conditions) > 1:
        offers.append(
            _link("offer", text("clear_all"), Scope(), ROOT if scope.refit_nodes else node)
        )
    return conditions + offers


def own_tree(selection: Selection, node: int) -> ScopeQuery | None:
    """Give the URL of a tree built for a node's selected articles, if that would be a new tree."""
    scope = selection.scope
    rows = selection.snapshot.tree.rows(node)
    is_fitted = selection.is_selected if scope.has_only_picks else selection.is_covered
    n_covered = np.count_nonzero(is_fitted[rows])
    if _MIN_FOR_A_TREE <= n_covered < selection.snapshot.tree.size(ROOT):
        return write_scope(replace(scope, refit_nodes=(*scope.refit_nodes, node)))
    return None


def filter_choices(selection: Selection, text: Translator) -> FilterChoices:
    """List what the filter form offers: marks, tags, days, and each column's values."""
    contents = selection.snapshot.contents
    facets, rows = contents.facets, np.flatnonzero(contents.is_present)
    days = np.sort(facets.days[rows][~np.isnat(facets.days[rows])])
    kinds = BY_MARKS + (BY_BATCH if contents.is_new.any() else ())
    countable = facets.kinds()
    return {
        "only": [(kind, text(f"only_{kind}")) for kind in ("", *kinds)],
        "tags": selection.marks.tags(),
        "days": text("dated", first=days[0], last=days[-1]) if len(days) else text("undated"),
        "has_days": len(days) > 0,
        "columns": [
            (
                name,
                count_values(selection, name)[:_MAX_SUGGESTIONS] if name in countable else [],
                column_label(name, text.language),
            )
            for name in dict.fromkeys([*countable, *facets.names])
            if name != ID_COLUMN
        ],
    }


def _batch_offers(selection: Selection, text: Translator) -> list[BarItem]:
    """Offer the latest batch while some of it is unread, and a rebuild once one is due."""
    snapshot = selection.snapshot
    is_new = snapshot.contents.is_new & snapshot.contents.is_present
    misfits, items = find_misfits(snapshot), []
    if (added_on := snapshot.entry.build.added_on) and np.any(is_new & ~selection.marks.is_read):
        label = text("batch", day=date.fromisoformat(added_on), n=int(is_new.sum()))
        items.append(_link("offer", label, Scope(only="new"), ROOT))
    if (items or misfits.calls_for_rebuild) and (n_misfits := int(misfits.is_misfit.sum())):
        items.append(_link("offer", text("misfits", n=n_misfits), Scope(only="misfits"), ROOT))
    if misfits.calls_for_rebuild:
        items.append({"kind": "advice", "label": text("advise_rebuild"), "open": "rebuild"})
    return items


def _link(kind: str, label: str, scope: Scope, node: int) -> BarItem:
    return {"kind": kind, "label": label, "place": {**write_scope(scope), "node": node}}
