"""What every page has around it: title, styles, the language switch and the last word on errors."""

import streamlit as st

from nanameyomi import log
from nanameyomi.messages import Problem
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.escaping import show
from nanameyomi.ui.text import LANGUAGE_KEY, LANGUAGES, Text, browser_language, current_text
from nanameyomi.ui.web import STATIC

SKIM_PAGE = "pages/skim.py"
SIMILAR_PAGE = "pages/similar.py"
BRIEFING_PAGE = "pages/briefing.py"
SEGMENT_PAGE = "pages/segment.py"
CORPORA_PAGE = "pages/corpora.py"


def choose_language() -> Text:
    """Draws the switch. It comes first, because it is what reads the language from the URL."""
    st.html(STATIC / "shell.css")
    with st.container(key="language"):
        st.segmented_control(
            "言語 / Language",
            list(LANGUAGES),
            format_func=LANGUAGES.__getitem__,
            default=browser_language(),
            required=True,
            key=LANGUAGE_KEY,
            bind="query-params",
            label_visibility="collapsed",
        )
        text = current_text()
        # Streamlit says "en" whatever the page holds, which picks Chinese glyphs on some systems.
        script = f"<script>document.documentElement.lang = '{text.language}'</script>"
        st.html(script, unsafe_allow_javascript=True)
    return text


def set_title(text: Text, page_title: str) -> None:
    st.set_page_config(f"{page_title} · {text('product')}", STATIC / "icon.svg", layout="wide")


def show_error(error: Exception) -> bool:
    """Replaces Streamlit's own display. A demo's visitors are not told the server's paths."""
    message, text = log.explain(error, "Page"), current_text()
    is_private = is_read_only() and not isinstance(error, Problem)
    show(text("unexpected_error") if is_private else text.of(message), "problem")
    return True
