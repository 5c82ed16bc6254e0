"""The state of one browser tab. Skim's URL says where it is, and other pages remember that."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from nanameyomi import Corpus, Library
from nanameyomi.analysis.selection import Scope, Selection
from nanameyomi.api.types import CatalogEntry, Marks, StoredCorpus, tree_edits
from nanameyomi.errors import UserError
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import number_below, read_scope, write_scope
from nanameyomi.ui.common.read_marks import rows_read_with
from nanameyomi.ui.common.shell import SKIM_PAGE
from nanameyomi.ui.common.switching import switch_page
from nanameyomi.ui.server.visitors import Visitor, current_visitor
from nanameyomi.ui.skim.protocol import SkimAction, SkimRequest


@dataclass
class SessionState:
    """Where a tab is in Skim, and what it is to be told there."""

    entry: CatalogEntry | None = None  # the build that it last saw
    query: dict[str, str] = field(default_factory=dict)  # the parameters of its last URL in Skim
    is_away: bool = False
    request: SkimRequest | None = None  # the latest from ui/skim/skim.js
    notice: str = ""  # shown until the next move
    undo: SkimAction | None = None  # takes back what the notice reports
    # Rows opened under this scope. They stay listed when reading or unstarring would drop them.
    opened: set[int] = field(default_factory=set)
    visitor: Visitor = field(default_factory=current_visitor)

    @property
    def library(self) -> Library:
        return self.visitor.library

    def tell(self, notice: str = "", undo: SkimAction | None = None) -> None:
        """Set the notice that Skim shows until the next move. With no arguments, clear it."""
        self.notice, self.undo = notice, undo

    def turn_to(self, entry: CatalogEntry, **place: int) -> None:
        """Go to a `node` or an `article` of a build that this session has just made."""
        self.entry = entry
        scope = {key: value for key, value in self.query.items() if key not in ("node", "article")}
        st.query_params.from_dict(scope | {key: str(value) for key, value in place.items()})

    def take_request(self, request: SkimRequest) -> None:
        """Follow a request from the browser. It stores nothing, as it may come twice."""
        if self.request and request["number"] == self.request["number"]:
            return
        self.request, shown = request.copy(), request["shown"]
        is_here = (shown["corpus"], read_scope(shown["scope"])) == self._corpus_and_scope
        if is_here and self.entry:
            self.opened.update(row for row in shown["kept"] if 0 <= row < self.entry.build.n_rows)
        if "place" in request:
            self.tell()
            # In one step, which makes one entry in the browser's history.
            st.query_params.from_dict(_url_part(request["place"]))
        if notice := request.get("notice"):
            self.tell(notice["text"], notice["undo"])

    @property
    def _corpus_and_scope(self) -> tuple[str | None, Scope]:
        return self.query.get("corpus"), read_scope(self.query)

    def leave(self) -> None:
        """Note that another page is open, so that Skim will come back to the same place."""
        self.is_away, self.request = True, None
        self.tell()

    def locate(self, corpora: list[Corpus], text: Translator) -> tuple[Corpus, Selection]:
        """Find the corpus and the selection that the URL names, and note any that has gone."""
        by_id = self.library.by_link(corpora)
        if self.is_away and "corpus" not in st.query_params and self.query.get("corpus") in by_id:
            st.query_params.from_dict(self.query)
        self.is_away = False

        query = _url_part(st.query_params)
        corpus = by_id.get(query.get("corpus", self.query.get("corpus", "")), corpora[0])
        entry = corpus.entry
        scope = read_scope(query)
        linked = query.pop("corpus", entry.id)
        if self.entry and self.entry.id == linked and linked not in by_id:
            # It went while being read. The reader's next keys must not mark some other corpus.
            raise UserError("corpus_left", name=self.entry.name)
        if linked not in by_id:
            self.tell(text("corpus_gone"))
            query, scope = {}, Scope()
        elif "node" in query and self._is_renumbered(entry, scope):
            self.notice = self.notice or text("tree_rebuilt")
            del query["node"], st.query_params["node"]
        elif self._loses_refitted_tree(entry, scope):
            self.notice = self.notice or text("own_tree_left")
        if (entry.id, scope) != self._corpus_and_scope:
            self.opened.clear()
        self.entry, self.query = entry, {"corpus": entry.id} | query

        snapshot = corpus.snapshot()
        if (row := number_below(query.get("article"), entry.build.n_rows)) is not None:
            row = snapshot.contents.corrections.current(row)  # a link outlives a correction
            self.query["article"] = str(row)
            self.opened.add(row)
            if not snapshot.contents.is_present[row]:
                self.notice = self.notice or text("article_gone")
        return corpus, corpus.select(scope, self.opened, self._previewed_marks(corpus))

    def _previewed_marks(self, corpus: Corpus) -> Marks:
        """Give the stored marks, with the read marks that the browser is still sending."""
        stored = corpus.marks.load()
        for action in self.request["reading"] if self.request else []:
            if action["corpus"] == corpus.id:
                rows = rows_read_with(corpus, action["rows"], action["n_rows"])
                stored.is_read[rows] = action["value"]
        return stored

    def _loses_refitted_tree(self, entry: CatalogEntry, scope: Scope) -> bool:
        """Tell whether a change of the search or filters has taken a refitted tree with it."""
        corpus_id, before = self._corpus_and_scope
        has_fewer = corpus_id == entry.id and len(scope.refit_nodes) < len(before.refit_nodes)
        return has_fewer and replace(before, refit_nodes=scope.refit_nodes) != scope

    def _is_renumbered(self, entry: CatalogEntry, scope: Scope) -> bool:
        """Tell whether the tree has been built again since this tab saw it."""
        if self.entry is None or self.entry.id != entry.id:
            return False
        before, now = self.entry.build.folders, entry.build.folders
        if tree_edits(self.entry.build.edits) != tree_edits(entry.build.edits):
            return True
        return before.fitted != now.fitted or (bool(scope.refit_nodes) and before.tree != now.tree)


def current_session() -> SessionState:
    """Give the state of the tab whose page is being drawn."""
    session: SessionState = st.session_state.setdefault("session", SessionState())
    return session


def go_to_skim(entry: StoredCorpus, notice: str = "") -> None:
    """Switch to the Skim page, at the root of this corpus."""
    current_session().tell(notice)
    switch_page(SKIM_PAGE, {"corpus": entry.id})


def choose_corpus(corpora: list[Corpus], text: Translator) -> Corpus:
    """Draw the choice of a corpus. It is kept in the URL, and the other pages follow it."""
    session, by_name = current_session(), {corpus.name: corpus for corpus in corpora}
    wanted = st.query_params.get("corpus", session.query.get("corpus", ""))
    st.session_state.corpus_choice = session.library.by_link(corpora).get(wanted, corpora[0]).name

    def follow() -> None:
        session.query = {"corpus": by_name[st.session_state.corpus_choice].id}
        st.query_params.from_dict(session.query)

    name = st.selectbox(text("skim_corpus"), by_name, key="corpus_choice", on_change=follow)
    corpus = by_name[name]
    if corpus.id != session.query.get("corpus"):
        session.query = {"corpus": corpus.id}
    if corpus.id != st.query_params.get("corpus"):
        name_in_address({"corpus": corpus.id})
    return corpus


def name_in_address(parameters: Mapping[str, str]) -> None:
    """Add parameters to the page's URL, without making an entry in the browser's history.

    With `st.query_params`, Back would lead to the bare URL, which would at once be filled again.
    """
    script = f"""{{
        const address = new URL(location);
        for (const [name, value] of new URLSearchParams("{urlencode(parameters)}"))
            address.searchParams.set(name, value);
        history.replaceState(history.state, "", address);
    }}"""
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _url_part(values: Mapping[str, Any]) -> dict[str, str]:
    """Keep those values that belong in Skim's URL, in their usual spelling."""
    query = {key: str(value) for key, value in values.items() if value is not None}
    place = {key: query[key] for key in ("corpus", "node", "article") if key in query}
    return place | write_scope(read_scope(query))
