"""Shows HTML from an escaping template, and follows its links to the desk within the session."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from nanameyomi.corpus.library import Entry
from nanameyomi.ui.component import mount
from nanameyomi.ui.shell import SKIM_PAGE

_FOLLOWED = "followed_link"


def desk_link(entry: Entry) -> Callable[..., str]:
    return lambda **place: "/?" + urlencode({"corpus": entry.id, **place})


def show_report(html: str) -> None:
    def follow(request: dict[str, Any]) -> None:
        st.session_state[_FOLLOWED] = request["query"]

    if query := st.session_state.pop(_FOLLOWED, None):
        st.switch_page(SKIM_PAGE, query_params=dict(parse_qsl(query.lstrip("?"))))
    mount("report", {"html": html}, follow)
