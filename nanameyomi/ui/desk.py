"""The reading desk: gathers what is shown at a place, for static/desk.js to draw."""

from typing import Any

import streamlit as st

from clustering import ROOT
from nanameyomi.corpus.library import Entry
from nanameyomi.ui.component import mount
from nanameyomi.ui.diagram import diagram
from nanameyomi.ui.labels import Labels
from nanameyomi.ui.outline import describe_rule, find_branches, outline
from nanameyomi.ui.place import Place, current_visit
from nanameyomi.ui.reading import headlines, open_article
from nanameyomi.ui.shell import SEGMENT_PAGE
from nanameyomi.ui.text import Text
from nanameyomi.ui.treemap import treemap

_WORDS = (
    "corpus", "tree", "find", "nothing_found", "map", "diagram", "headlines", "article", "why",
    "why_nothing", "main_keyword", "sub_keyword", "keys", "path", "fold", "unfold", "to_segment",
)  # fmt: skip


def show_desk(entries: list[Entry], text: Text) -> None:
    visit = current_visit()
    corpus, place = visit.locate(entries, text)
    if visit.request.get("segment"):
        st.switch_page(
            SEGMENT_PAGE, query_params={"corpus": corpus.entry.id, "article": str(place.row)}
        )
    data = describe(Labels(corpus, text), place, visit.request.get("find", "")) | {
        "request": visit.request.get("number"),
        "corpora": [{"id": entry.id, "name": entry.name} for entry in entries],
        "notice": visit.notice,
    }
    mount("desk", data, visit.move)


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
