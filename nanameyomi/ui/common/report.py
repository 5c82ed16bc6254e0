"""Shows HTML from an escaping template, and follows its links to Skim within the session."""

from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from nanameyomi.api.types import CatalogEntry
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.protocol import ReportRequest, ReportView
from nanameyomi.ui.common.shell import SKIM_PAGE
from nanameyomi.ui.common.switching import switch_page

_FOLLOWED = "followed_link"


def skim_link(entry: CatalogEntry) -> Callable[..., str]:
    """Make a function with which a template links into a corpus, as in `link(node=3)`."""
    return lambda **place: "/?" + urlencode({"corpus": entry.id, **place})


def open_in_skim(query: str) -> None:
    """Follow a link that has this query string. The browser would end the session by doing so."""
    switch_page(SKIM_PAGE, dict(parse_qsl(query.lstrip("?"))))


def show_report(html: str) -> None:
    """Show the HTML, or switch to Skim if the reader has just clicked one of its links."""

    def follow(request: ReportRequest) -> None:
        st.session_state[_FOLLOWED] = request["query"]

    if query := st.session_state.pop(_FOLLOWED, None):
        open_in_skim(query)
    mount("common/report", ReportView(html=html), follow)
