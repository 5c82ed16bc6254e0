"""The reading desk. The URL says where the reader is; static/desk.js draws it and asks to move."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from clustering import ROOT
from nanameyomi.corpus.corpus import Corpus, open_shared
from nanameyomi.corpus.library import Entry
from nanameyomi.ui.diagram import diagram
from nanameyomi.ui.labels import Labels
from nanameyomi.ui.outline import describe_rule, find_branches, outline
from nanameyomi.ui.reading import headlines, open_article
from nanameyomi.ui.text import Text
from nanameyomi.ui.treemap import treemap
from nanameyomi.ui.web import STATIC

_KEY = "desk"
_PLACE = ("corpus", "node", "article")
_LOADER = """
export default async function (component) {
  const { show } = await import(new URL("/desk/desk.js", location.href));
  show(component);
}
"""
_WORDS = (
    "corpus", "tree", "find", "nothing_found", "map", "diagram", "headlines", "article", "why",
    "why_nothing", "main_keyword", "sub_keyword", "keys", "path",
)  # fmt: skip


@dataclass(frozen=True)
class Place:
    node: int
    row: int


def show_desk(entries: list[Entry], text: Text) -> None:
    wanted = st.query_params.get("corpus", st.session_state.get("last_corpus"))
    entry = next((entry for entry in entries if entry.id == wanted), entries[0])
    is_gone = st.query_params.get("corpus", entry.id) != entry.id
    st.session_state.last_corpus = entry.id
    corpus = open_shared(entry)
    place = find_place(corpus, {} if is_gone else st.query_params)
    request = st.session_state.get("desk_request", {})

    data = describe(Labels(corpus, text), place, request.get("find", ""))
    data |= {
        "request": request.get("number"),
        "corpora": [{"id": other.id, "name": other.name} for other in entries],
        "notice": text("corpus_gone") if is_gone else "",
    }
    # Plotly's styles live in the document, so the desk cannot be in a shadow root.
    component = st.components.v2.component(
        "desk",
        html=(STATIC / "desk.html").read_text(encoding="utf-8"),
        css=(STATIC / "desk.css").read_text(encoding="utf-8"),
        js=_LOADER,
        isolate_styles=False,
    )
    component(key=_KEY, data=data, on_move_change=_move)


def find_place(corpus: Corpus, query: Mapping[str, str]) -> Place:
    """The nearest place that exists. A link's article counts for more than its node, since a
    rebuild renumbers nodes."""
    node = _number(query.get("node"), len(corpus.tree))
    row = _number(query.get("article"), len(corpus.tree.order))
    if row is None:
        node = node or ROOT
        return Place(node, int(corpus.ranked_rows(node)[0]))
    leaf = corpus.tree.leaf_of(row)
    return Place(node if node is not None and node in corpus.tree.path(leaf) else leaf, row)


def describe(labels: Labels, place: Place, query: str) -> dict[str, Any]:
    """All that the desk shows at a place."""
    corpus, text, node = labels.corpus, labels.text, place.node
    is_spine = corpus.criterion == "variance"
    return {
        "place": {"corpus": corpus.entry.id, "node": node, "article": place.row},
        "words": {word: text(f"desk_{word}") for word in _WORDS}
        | {"legend": text("desk_legend") if is_spine else ""},
        "colour": labels.colour(node),
        "path": [{"node": step, "name": labels.name(step)} for step in corpus.tree.path(node)],
        "rows": find_branches(labels, query) if query.strip() else outline(labels, node),
        "map": treemap(labels, node),
        "diagram": diagram(labels, node),
        "rule": describe_rule(labels, node),
        "order": text(
            "order_root" if node == ROOT else "order",
            articles=text("n_articles", n=corpus.tree.size(node)),
        ),
        "headlines": headlines(labels, node, place.row),
        "article": open_article(labels, place.row),
    }


def _move() -> None:
    request = st.session_state[_KEY].move
    st.session_state.desk_request = request
    if "place" in request:
        # In one step, which makes one entry in the browser's history.
        st.query_params.from_dict(
            {key: request["place"][key] for key in _PLACE if key in request["place"]}
        )


def _number(written: str | None, limit: int) -> int | None:
    is_number = written is not None and written.isdecimal() and len(written) < 12
    return int(written) if written and is_number and int(written) < limit else None
