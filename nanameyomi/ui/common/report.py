"""Shows HTML from an escaping template, and follows its links to Skim within the session."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from nanameyomi.api.types import CatalogEntry
from nanameyomi.ui.common.component import mount
from nanameyomi.ui.common.shell import SKIM_PAGE

_FOLLOWED = "followed_link"


def skim_link(entry: CatalogEntry) -> Callable[..., str]:
    return lambda **place: "/?" + urlencode({"corpus": entry.id, **place})


def show_report(html: str) -> None:
    def follow(request: dict[str, Any]) -> None:
        st.session_state[_FOLLOWED] = request["query"]

    if query := st.session_state.pop(_FOLLOWED, None):
        st.switch_page(SKIM_PAGE, query_params=dict(parse_qsl(query.lstrip("?"))))
    mount("common/report", {"html": html}, follow)
