"""Skim: gathers what is shown at a place, for ui/skim/skim.js to draw."""

from typing import Any

import streamlit as st

from clustering import ROOT
from nanameyomi import Corpus
from nanameyomi.build.jobs import builds
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.actions import digest_of
from nanameyomi.ui.common.address import write_scope
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.downloads import show_export
from nanameyomi.ui.common.labels import Labels
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.shell import CORPORA_PAGE, SEGMENT_PAGE, SIMILAR_PAGE
from nanameyomi.ui.skim.article import neighbours, open_article, versions
from nanameyomi.ui.skim.diagram import diagram
from nanameyomi.ui.skim.headlines import contexts, headlines
from nanameyomi.ui.skim.place import Place, find_place
from nanameyomi.ui.skim.scope_bar import filter_choices, own_tree, scope_bar
from nanameyomi.ui.skim.tree_pane import describe_rule, find_branches, outline
from nanameyomi.ui.skim.treemap import treemap
from nanameyomi.ui.skim.trend import trend
from nanameyomi.ui.skim.vocabulary_dialog import show_vocabulary


def show_skim(corpora: list[Corpus], text: Translator) -> None:
    session = current_session()
    corpus, selection = session.locate(corpora, text)
    labels, place = Labels(selection, text), find_place(selection, session.query)
    wanted = session.request.get("wanted", {})
    data = describe(labels, place, wanted) | {
        "request": session.request.get("number"),
        "wanted": wanted,
        "is_read_only": is_read_only(),
        "corpora": [{"id": other.id, "name": other.name} for other in corpora],
        "notice": {"text": session.notice, "undo": session.undo},
        "kept": sorted(session.opened),
    }
    mount("skim/skim", data, session.take_request)
    _open(session.request.pop("open", None), corpus, labels, place)


def describe(labels: Labels, place: Place, wanted: dict[str, str]) -> dict[str, Any]:
    """All that Skim shows at a place. What is costly and mostly hidden must be `wanted`."""
    snapshot, text, node, row = labels.snapshot, labels.text, place.node, place.row
    query = wanted.get("find", "")
    shown = {
        "place": {"corpus": snapshot.entry.id, "node": node, "article": row},
        "scope": write_scope(labels.selection.scope),
        "n_rows": snapshot.entry.build.n_rows,
        "digest": digest_of(labels.selection.tree.rows(node)),
        "words": text.starting_with("skim_")
        | ({} if snapshot.criterion == "variance" else {"legend": ""}),
        "colour": labels.colour(node),
        "path": [{"node": step, "name": labels.name(step)} for step in snapshot.tree.path(node)],
        "bar": scope_bar(labels, node),
        "own_tree": own_tree(labels, node),
        "filters": filter_choices(labels) if "filters" in wanted else None,
        "rows": find_branches(labels, query) if query.strip() else outline(labels, node),
        "rule": describe_rule(labels, node),
        "size": text("n_articles", n=labels.size(node)),
        "order": text(
            "order_hits" if labels.selection.hits else "order_root" if node == ROOT else "order"
        ),
        "map": treemap(labels, node),
        "diagram": diagram(labels, node),
    }
    if row is None:
        return shown | {"headlines": [], "article": None}
    view = wanted.get("view")
    return shown | {
        "trend": trend(labels, node, wanted.get("column", "")) if view == "trend" else None,
        "context": contexts(labels, node) if view == "context" else None,
        "headlines": headlines(labels, node, row),
        "article": open_article(labels, row),
        "versions": versions(labels, row) if "versions" in wanted else None,
        "neighbours": neighbours(labels, row) if "neighbours" in wanted else None,
    }


def _open(wish: str | None, corpus: Corpus, labels: Labels, place: Place) -> None:
    """A dialog, or another page. A link would load that anew, which ends the session."""
    entry, text = labels.snapshot.entry, labels.text
    if wish == "segment":
        st.switch_page(SEGMENT_PAGE, query_params={"corpus": entry.id, "article": str(place.row)})
    elif wish == "similar":
        # Not `article`: a link from that page to Skim leaves its query in that page's history.
        st.switch_page(SIMILAR_PAGE, query_params={"corpus": entry.id, "like": str(place.row)})
    elif wish == "rebuild":
        follow(builds.start_rebuild(entry, {}))
        st.switch_page(CORPORA_PAGE)
    elif wish == "vocabulary":
        st.dialog(text("vocabulary"), width="medium")(show_vocabulary)(corpus, labels, place.node)
    elif wish == "export":
        st.dialog(text("export"))(show_export)(labels.selection.within(place.node), text)
