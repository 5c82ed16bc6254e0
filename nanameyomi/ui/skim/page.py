"""Skim: gathers what is shown at a place, for ui/skim/skim.js to draw."""

import streamlit as st

from nanameyomi import Corpus
from nanameyomi.analysis.effort_table import effort_table
from nanameyomi.analysis.selection import Selection
from nanameyomi.build.jobs import builds
from nanameyomi.figures.colours import branch_colour
from nanameyomi.figures.diagram import diagram
from nanameyomi.figures.names import node_name
from nanameyomi.figures.treemap import treemap
from nanameyomi.messages import Translator
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.address import LIKE_PARAMETER, write_scope
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.downloads import show_export
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.common.reasons import describe_rule
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.shell import CORPORA_PAGE, SEGMENT_PAGE, SIMILAR_PAGE
from nanameyomi.ui.common.switching import switch_page
from nanameyomi.ui.skim.actions import digest_of
from nanameyomi.ui.skim.article import document, neighbours, open_article, versions
from nanameyomi.ui.skim.captions import caption_branches
from nanameyomi.ui.skim.headlines import contexts, headlines, orders
from nanameyomi.ui.skim.place import Place, find_place
from nanameyomi.ui.skim.protocol import (
    Destination,
    FullDiagramView,
    PlaceView,
    SkimView,
    WantedParts,
)
from nanameyomi.ui.skim.scope_bar import filter_choices, own_tree, scope_bar
from nanameyomi.ui.skim.story import open_story, story_choices
from nanameyomi.ui.skim.tree_dialogs import show_branch_edits, show_move
from nanameyomi.ui.skim.tree_pane import matching_rows, outline
from nanameyomi.ui.skim.trend import trend
from nanameyomi.ui.skim.vocabulary_dialog import show_vocabulary


def show_skim(corpora: list[Corpus], text: Translator) -> None:
    """Draw the page for the place in the URL, and open what the browser has asked for."""
    session = current_session()
    corpus, selection = session.locate(corpora, text)
    place = find_place(selection, session.query)
    request = session.request
    wanted = request["wanted"] if request else WantedParts()
    view: SkimView = {
        **describe(selection, place, wanted, text),
        "request": request["number"] if request else None,
        "wanted": wanted,
        "is_read_only": is_read_only(),
        "corpora": [{"id": other.id, "name": other.name} for other in corpora],
        "notice": {"text": session.notice, "undo": session.undo},
        "kept": sorted(session.opened),
    }
    mount("skim/skim", view, session.take_request)
    if request and "open" in request:
        _open(request.pop("open"), corpus, selection, place, text)


def describe(
    selection: Selection, place: Place, wanted: WantedParts, text: Translator
) -> PlaceView:
    """Gather all that Skim shows at a place. Panes that are costly must be named in `wanted`."""
    snapshot, node, row = selection.snapshot, place.node, place.row
    query = wanted.get("find", "")
    shown: PlaceView = {
        "place": {"corpus": snapshot.entry.id, "node": node, "article": row},
        "scope": write_scope(selection.scope),
        "n_rows": snapshot.entry.build.n_rows,
        "digest": digest_of(selection.tree.rows(node)),
        # Only the paper's tree has a legend for its diagram, and only it cannot be edited.
        "words": text.starting_with("skim_")
        | text.starting_with("summary_")
        | {"move" if snapshot.criterion == "variance" else "legend": ""},
        "colour": branch_colour(selection.snapshot.tree, node),
        "path": [
            {"node": step, "name": node_name(selection, step, text)}
            for step in snapshot.tree.path(node)
        ],
        "bar": scope_bar(selection, node, text),
        "own_tree": own_tree(selection, node),
        "filters": filter_choices(selection, text) if "filters" in wanted else None,
        "rows": matching_rows(selection, query, text)
        if query.strip()
        else outline(selection, node, text),
        "rule": describe_rule(selection, node, text),
        "size": text("n_articles", n=selection.tree.size(node)),
        "orders": orders(selection, node, text),
        "map": caption_branches(treemap(selection, node, text), selection, node, text),
        "diagram": caption_branches(diagram(selection, node, text), selection, node, text),
        "headlines": [],
        "article": None,
    }
    if row is None:
        return shown
    view = wanted.get("view")
    return {
        **shown,
        "trend": trend(selection, node, wanted.get("column", ""), text)
        if view == "trend"
        else None,
        "full_diagram": _full_diagram(selection, node, text) if view == "full" else None,
        "context": contexts(selection, node, text) if view == "context" else None,
        "headlines": headlines(selection, node, row, text),
        "story": open_story(selection, node, row, text),
        "story_choices": story_choices(selection, row, text) if "story_choices" in wanted else None,
        "article": open_article(selection, row, text),
        "versions": versions(selection, row, text) if "versions" in wanted else None,
        "document": document(snapshot, row) if "document" in wanted else None,
        "neighbours": neighbours(snapshot, row) if "neighbours" in wanted else None,
    }


def _full_diagram(selection: Selection, node: int, text: Translator) -> FullDiagramView:
    effort = selection.snapshot.effort
    return {
        "figure": caption_branches(
            diagram(selection, node, text, is_large=True), selection, node, text
        ),
        "effort": effort_table(effort, text.language) if effort else [],
    }


def _open(
    target: Destination, corpus: Corpus, selection: Selection, place: Place, text: Translator
) -> None:
    """Open a dialog or another page. A plain link would load it anew, and end the session."""
    entry = selection.snapshot.entry
    if target == "segment":
        switch_page(SEGMENT_PAGE, {"corpus": entry.id, "article": str(place.row)})
    elif target == "similar":
        switch_page(SIMILAR_PAGE, {"corpus": entry.id, LIKE_PARAMETER: str(place.row)})
    elif target == "rebuild":
        follow(builds.start_rebuild(entry, {}))
        switch_page(CORPORA_PAGE)
    elif target == "vocabulary":
        st.dialog(text("vocabulary"), width="medium")(show_vocabulary)(
            corpus, selection, place.node, text
        )
    elif target == "branches":
        st.dialog(text("branch_edits"), width="medium")(show_branch_edits)(
            corpus, selection, place.node, text
        )
    elif target == "move" and place.row is not None:
        st.dialog(text("edit_move"), width="medium")(show_move)(corpus, selection, place.row, text)
    elif target == "export":
        st.dialog(text("export"))(show_export)(selection.within(place.node), text)
