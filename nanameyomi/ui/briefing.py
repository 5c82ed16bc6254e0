"""The Briefing page: the picks as they will be exported."""

from dataclasses import replace
from datetime import date

import streamlit as st

from nanameyomi.corpus import marks
from nanameyomi.corpus.library import Entry
from nanameyomi.corpus.selection import Scope, select
from nanameyomi.corpus.shared import open_shared
from nanameyomi.exports.briefing import gather
from nanameyomi.exports.documents import to_html_fragment
from nanameyomi.ui.downloads import offer_downloads
from nanameyomi.ui.report import desk_link, show_report
from nanameyomi.ui.text import Text
from nanameyomi.ui.visit import choose_corpus, current_visit


def show_briefing(entries: list[Entry], text: Text) -> None:
    side, page = st.columns([1, 3], gap="large")
    with side:
        entry = choose_corpus(entries, text)
        corpus, own = open_shared(entry), current_visit().load_marks(entry)
        scope = _choose_scope(entry, own, text)
        selection = select(corpus, scope, own)
        picks = replace(selection, is_selected=selection.is_selected & own.picked())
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
        show_report(to_html_fragment(briefing, text.language, desk_link(entry)))


def _choose_scope(entry: Entry, own: marks.Marks, text: Text) -> Scope:
    only, tag = "", None
    if entry.build.added_on and st.toggle(text("only_batch", day=entry.build.added_on)):
        only = "new"
    if tags := own.tags():
        tag = st.selectbox(text("desk_tags"), tags, None, placeholder=text("any_tag"))
    with st.container(horizontal=True, gap="xsmall"):
        days = [
            st.date_input(text(key), None, date(1900, 1, 1), date(2100, 1, 1), format="YYYY-MM-DD")
            for key in ("desk_since", "desk_until")
        ]
    since, until = (day.isoformat() if day else "" for day in days)
    return Scope(since=since, until=until, only=only, tag=tag or "")
