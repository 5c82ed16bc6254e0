"""The Briefing page: the picks as they will be exported."""

from dataclasses import replace
from datetime import date

import streamlit as st

from nanameyomi import Corpus
from nanameyomi.analysis.selection import Scope
from nanameyomi.exports.briefing import gather
from nanameyomi.exports.documents import to_html_fragment
from nanameyomi.messages import Translator
from nanameyomi.ui.common.downloads import offer_downloads
from nanameyomi.ui.common.report import show_report, skim_link
from nanameyomi.ui.common.session import choose_corpus


def show_briefing(corpora: list[Corpus], text: Translator) -> None:
    """Draw the filters and the downloads on the left, and the briefing on the right."""
    side, page = st.columns([1, 3], gap="large")
    with side:
        corpus = choose_corpus(corpora, text)
        selection = corpus.select(_choose_scope(corpus, text))
        picks = replace(selection, is_selected=selection.is_selected & selection.marks.picked())
        for chosen, suffixes, subject in (
            (selection, (".html", ".md"), "briefing"),
            (picks, (".xlsx", ".csv"), "picks"),
            (selection, (".xlsx", ".csv", ".json"), "articles"),
        ):
            st.caption(text(f"export_{subject}", n=int(chosen.is_selected.sum())))
            offer_downloads(chosen, suffixes, subject, text)
    with page:
        if not picks.is_selected.any():
            st.info(text("no_picks"))
        with st.spinner(text("gathering"), show_time=True):
            briefing = gather(selection, text.language)
        show_report(to_html_fragment(briefing, text.language, skim_link(corpus.entry)))


def _choose_scope(corpus: Corpus, text: Translator) -> Scope:
    """Draw the filters, and return what they select."""
    only, tag, entry = "", None, corpus.entry
    if entry.build.added_on and st.toggle(text("only_batch", day=entry.build.added_on)):
        only = "new"
    if tags := corpus.marks.load().tags():
        tag = st.selectbox(text("skim_tags"), tags, None, placeholder=text("any_tag"))
    with st.container(horizontal=True, gap="xsmall"):
        days = [
            st.date_input(text(key), None, date(1900, 1, 1), date(2100, 1, 1), format="YYYY-MM-DD")
            for key in ("skim_since", "skim_until")
        ]
    since, until = (day.isoformat() if day else "" for day in days)
    return Scope(since=since, until=until, only=only, tag=tag or "")
