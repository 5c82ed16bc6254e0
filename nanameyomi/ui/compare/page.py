"""Compare: gathers one view of Skim's selection, for ui/compare/compare.js to draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import get_args
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from clustering import ROOT
from nanameyomi import Corpus
from nanameyomi.analysis.comparing.groups import Population
from nanameyomi.analysis.selection import Scope
from nanameyomi.errors import UserError
from nanameyomi.figures.comparing.exhibit import Exhibit, ExhibitTable
from nanameyomi.figures.comparing.views import ComparisonChoices, ViewName, with_defaults
from nanameyomi.figures.names import path_name
from nanameyomi.figures.scope import scope_items, scope_line
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import number_below, read_scope
from nanameyomi.ui.common.charts import with_caption
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import LANGUAGE_KEY
from nanameyomi.ui.compare.address import read_choices, skim_address, write_choices, write_place
from nanameyomi.ui.compare.controls import control, page_control, view_controls
from nanameyomi.ui.compare.protocol import (
    CompareLink,
    CompareListing,
    ComparePiece,
    CompareRequest,
    CompareView,
)


@dataclass
class ComparePageState:
    """What a tab last chose here, to which it returns from another page."""

    choices: dict[str, str] = field(default_factory=dict)
    corpus: str = ""
    request: float | None = None

    def take_request(self, request: CompareRequest) -> None:
        if request["number"] != self.request and "address" in request:
            parameters = dict(parse_qsl(request["address"]))
            parameters.pop(LANGUAGE_KEY, None)  # which its own widget keeps
            st.query_params.from_dict(parameters)
        self.request = request["number"]


def show_compare(corpora: list[Corpus], text: Translator) -> None:
    """Draw the comparison in the URL or, if that names none, one of what Skim last showed."""
    session = current_session()
    state: ComparePageState = st.session_state.setdefault("compare_state", ComparePageState())
    query = st.query_params.to_dict()
    if "corpus" not in query:
        is_same_corpus = session.query.get("corpus") == state.corpus
        query = (state.choices if is_same_corpus else {}) | query | session.query
    corpus = session.library.by_link(corpora).get(query.get("corpus", corpora[0].id))
    is_gone = corpus is None
    if corpus is None:
        corpus, query = corpora[0], {}
    population = find_population(corpus, query, text)
    choices = read_choices(query, population)
    state.choices, state.corpus = write_choices(choices), corpus.id

    # Skim follows, and keeps its open article unless the selection has changed.
    place = write_place(population, population.selection.scope, population.node)
    before = session.query.get("corpus"), session.query.get("node", "0"), read_scope(session.query)
    if before != (corpus.id, str(population.node), population.selection.scope):
        session.query = place
        session.opened.clear()

    view = describe_comparison(corpus, population, choices, text)
    view["request"] = state.request
    view["corpus"]["options"] = [(other.id, other.name) for other in corpora]
    view["warnings"] += [text("corpus_gone")] if is_gone else []
    mount("compare/compare", view, state.take_request)


def find_population(corpus: Corpus, query: Mapping[str, str], text: Translator) -> Population:
    """Select the articles that Skim would list for the same parameters."""
    selection = corpus.select(read_scope(query))
    node = number_below(query.get("node"), len(selection.tree)) or ROOT
    return Population(selection, node, text.language)


def describe_comparison(
    corpus: Corpus, population: Population, chosen: ComparisonChoices, text: Translator
) -> CompareView:
    """Gather all that the page shows, or else the sentence that says what the view needs."""
    selection, node, choices = (
        population.selection,
        population.node,
        with_defaults(population, chosen),
    )

    def link(label: str, scope: Scope, node: int, choices: ComparisonChoices) -> CompareLink:
        address = urlencode(write_place(population, scope, node) | write_choices(choices))
        return CompareLink(label=label, address=address, is_current=choices.view == chosen.view)

    try:
        exhibit, need = corpus.comparison.exhibit(population, choices), ""
    except UserError as error:
        exhibit, need = Exhibit(""), text.of(error.message)
    lines = [scope_line(selection, node, text), " ".join(exhibit.lines), *exhibit.warnings]
    items = scope_items(selection, node, text)
    # A page number means nothing in another selection or view.
    unpaged = replace(chosen, page=1, row_page=1)
    conditions = [link(*item, unpaged) for item in items]
    if node != ROOT:
        label = text("exact_branch", name=path_name(selection, node, text))
        conditions.append(link(label, selection.scope, ROOT, unpaged))
    return CompareView(
        request=None,
        address=link("", selection.scope, node, chosen)["address"],
        words=text.starting_with("compare_"),
        corpus=control("corpus", text("skim_corpus"), corpus.id, [(corpus.id, corpus.name)]),
        conditions=conditions,
        size=text("n_articles", n=len(population)),
        tabs=[
            link(text(f"view_{view}"), selection.scope, node, replace(unpaged, view=view))
            for view in get_args(ViewName)
        ],
        controls=[
            *view_controls(population, choices, text),
            *(page_control(pager, choices, text) for pager in exhibit.pagers),
        ],
        title=exhibit.title,
        lines=exhibit.lines,
        warnings=exhibit.warnings,
        need=need,
        figure=with_caption(exhibit.figure, exhibit.title, lines, exhibit.numbers, text)
        if exhibit.figure
        else None,
        listings=[*map(_listing, exhibit.listings)],
        targets=[
            skim_address(population, target) if target.n_articles else ""
            for target in exhibit.targets
        ],
    )


def _listing(listing: ExhibitTable) -> CompareListing:
    rows = [
        [
            [
                ComparePiece(text=piece.text, target=piece.target, is_marked=piece.is_marked)
                for piece in cell
            ]
            for cell in row
        ]
        for row in listing.rows
    ]
    return CompareListing(title=listing.title, headings=listing.headings, rows=rows)
