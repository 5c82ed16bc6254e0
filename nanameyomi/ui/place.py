"""Where the reader is. The URL says so; the session only remembers it across other pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from clustering import ROOT
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.library import Entry
from nanameyomi.corpus.shared import open_shared
from nanameyomi.ui.shell import SKIM_PAGE
from nanameyomi.ui.text import Text

_URL_KEYS = ("corpus", "node", "article")


@dataclass(frozen=True)
class Place:
    node: int
    row: int


@dataclass
class Visit:
    """One browser tab's stay at the desk."""

    entry: Entry | None = None  # the build that it last saw
    query: dict[str, Any] = field(default_factory=dict)  # and where
    is_away: bool = False
    request: dict[str, Any] = field(default_factory=dict)  # the latest from static/desk.js
    notice: str = ""  # shown until the next move

    def move(self, request: dict[str, Any]) -> None:
        self.request, self.notice = request, ""
        if "place" in request:
            # In one step, which makes one entry in the browser's history.
            st.query_params.from_dict(_url_part(request["place"]))

    def leave(self) -> None:
        self.is_away, self.request, self.notice = True, {}, ""

    def locate(self, entries: list[Entry], text: Text) -> tuple[Corpus, Place]:
        by_id = {entry.id: entry for entry in entries}
        if self.is_away and "corpus" not in st.query_params and self.query.get("corpus") in by_id:
            st.query_params.from_dict(self.query)
        self.is_away = False

        query = _url_part(st.query_params)
        entry = by_id.get(query.get("corpus", self.query.get("corpus", "")), entries[0])
        if query.get("corpus", entry.id) != entry.id:
            self.notice, query = text("corpus_gone"), {}
        elif (
            self.entry
            and self.entry.id == entry.id
            and self.entry.build != entry.build
            and "node" in query
        ):
            # The node's number is from the old tree.
            self.notice = text("tree_rebuilt")
            del query["node"], st.query_params["node"]
        self.entry, self.query = entry, {"corpus": entry.id} | query
        corpus = open_shared(entry)
        return corpus, find_place(corpus, query)


def current_visit() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    return visit


def open_corpus(entry: Entry, notice: str = "") -> None:
    current_visit().notice = notice
    st.switch_page(SKIM_PAGE, query_params={"corpus": entry.id})


def find_place(corpus: Corpus, query: Mapping[str, str]) -> Place:
    """The nearest place that exists. The article outranks the node, which a rebuild renumbers."""
    node = number_below(query.get("node"), len(corpus.tree))
    row = number_below(query.get("article"), len(corpus.tree.order))
    if row is None:
        node = node or ROOT
        return Place(node, int(corpus.ranked_rows(node)[0]))
    leaf = corpus.tree.leaf_of(row)
    return Place(node if node is not None and node in corpus.tree.path(leaf) else leaf, row)


def _url_part(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: values[key] for key in _URL_KEYS if key in values}


def number_below(written: str | None, limit: int) -> int | None:
    is_number = written is not None and written.isdecimal() and len(written) < 12
    return int(written) if written and is_number and int(written) < limit else None
