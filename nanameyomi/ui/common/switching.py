"""Goes to another page from Python, within the session."""

from typing import NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def switch_page(page: str, query: dict[str, str] | None = None) -> NoReturn:
    """Leave this page for another, whatever the browser may still ask of this one.

    Until it hears of the switch, the browser goes on asking this page's fragments to run, as a
    progress bar does by the clock. Such a request names this page, so Streamlit would clear the new
    one from the screen and draw nothing. It ignores a request to a fragment that it has forgotten.
    """
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(page, query_params=query)  # noqa: TID251
