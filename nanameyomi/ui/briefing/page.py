"""The Briefing page: a draft of what the editor was looking at, to change and to export."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from urllib.parse import urljoin

import streamlit as st

from nanameyomi import Corpus
from nanameyomi.analysis.selection import Selection
from nanameyomi.exports.files import BRIEFING_SUFFIXES, export_briefing, export_chunks
from nanameyomi.messages import Translator
from nanameyomi.ui.briefing.protocol import DraftRequest
from nanameyomi.ui.briefing.subject import BriefingSubject, find_subject, show_filters
from nanameyomi.ui.briefing.view import describe_draft
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.downloads import offer_downloads
from nanameyomi.ui.common.report import open_in_skim, skim_link
from nanameyomi.ui.common.session import choose_corpus

_REQUEST = "briefing_request"


def show_briefing(corpora: list[Corpus], text: Translator) -> None:
    """Draw the downloads and the filters on the left, and the draft on the right."""
    request = st.session_state.get(_REQUEST, {})
    if query := request.pop("query", None):
        open_in_skim(query)
    side, page = st.columns([1, 3], gap="medium")
    with side:
        subject = find_subject(choose_corpus(corpora, text))
        selection, node = subject.select()
        _offer_briefing(subject, selection.tree.size(node), text)
        with st.container():
            show_filters(subject, selection, text)
        _offer_tables(subject, text)
    with page:
        with st.container(), st.spinner(text("gathering"), show_time=True):
            briefing = subject.corpus.briefings.draft(selection, node, text.language)
            is_outside = selection.marks.picked() & ~selection.within(node).is_covered
            if n_outside := int((is_outside & selection.snapshot.contents.is_present).sum()):
                st.caption(text("picks_outside", n=n_outside))
        link = partial(skim_link(subject.corpus.entry), **subject.to_query())
        view = describe_draft(briefing, subject.corpus.id, link, request.get("number"), text)
        mount("briefing/draft", view, _take_request)


def _take_request(request: DraftRequest) -> None:
    st.session_state[_REQUEST] = dict(request)


def _offer_briefing(subject: BriefingSubject, n_articles: int, text: Translator) -> None:
    """Offer the briefing's files. Each is drafted at the click, so that no note in it is stale."""
    app_address = urljoin(st.context.url, ".") if st.context.url else None

    def make(suffix: str) -> list[bytes]:
        briefing = subject.corpus.briefings.draft(*subject.select(), text.language)
        return [export_briefing(suffix, briefing, app_address)]

    st.caption(text("export_briefing"))
    offer_downloads(make, BRIEFING_SUFFIXES, "briefing", text, n_articles=n_articles)


def _offer_tables(subject: BriefingSubject, text: Translator) -> None:
    def select(name: str) -> Selection:
        selection, node = subject.select()
        selection = selection.within(node)
        is_pick = selection.is_selected & selection.marks.picked()
        return replace(selection, is_selected=is_pick) if name == "picks" else selection

    def make(name: str, suffix: str) -> Iterable[bytes]:
        return export_chunks(suffix, select(name), text.language)

    for name, suffixes in (("picks", (".xlsx", ".csv")), ("articles", (".xlsx", ".csv", ".json"))):
        n_articles = int(select(name).is_selected.sum())
        st.caption(text(f"export_{name}", n=n_articles))
        offer_downloads(partial(make, name), suffixes, name, text, n_articles=n_articles)
