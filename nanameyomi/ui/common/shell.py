"""What every page has around it: title, styles, language, log-out and uncaught errors."""

import streamlit as st

from nanameyomi import log
from nanameyomi.errors import UserError
from nanameyomi.messages import LANGUAGES, Translator
from nanameyomi.paths import UI
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.component import outbox_script, upload_limit_script
from nanameyomi.ui.common.escaping import show
from nanameyomi.ui.common.translation import LANGUAGE_KEY, browser_language, current_translator
from nanameyomi.ui.server.log_in import LOG_OUT_PATH, has_log_in

SKIM_PAGE = "pages/skim.py"
SIMILAR_PAGE = "pages/similar.py"
BRIEFING_PAGE = "pages/briefing.py"
COMPARE_PAGE = "pages/compare.py"
SEGMENT_PAGE = "pages/segment.py"
CORPORA_PAGE = "pages/corpora.py"

_SINGLE_CLICK = (UI / "common" / "single_click.js").read_text(encoding="utf-8")


def show_corner() -> Translator:
    """Draw the language switch and the log-out. Call it first, as it reads the URL's language."""
    st.html(UI / "common" / "shell.css")
    with st.container(key="language", horizontal=True, vertical_alignment="center"):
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
        text = current_translator()
        # Streamlit says "en" whatever the page holds, which picks Chinese glyphs on some systems.
        script = f"document.documentElement.lang = '{text.language}';\n{_SINGLE_CLICK}"
        script += outbox_script(text) + upload_limit_script()
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True, width="content")
        if has_log_in():
            button = f"<button>{text('log_out')}</button>"
            form = f'<form class="log-out" method="post" action="{LOG_OUT_PATH}">{button}</form>'
            st.html(form, width="content")
    return text


def set_title(text: Translator, page_title: str) -> None:
    """Set the title and the icon of the browser's tab."""
    st.set_page_config(
        f"{page_title} · {text('product')}", UI / "common" / "icon.svg", layout="wide"
    )


def show_error(error: Exception) -> bool:
    """Show an error in place of Streamlit's traceback, hiding the server's paths in a demo."""
    message, text = log.explain(error, "Page"), current_translator()
    is_private = is_read_only() and not isinstance(error, UserError)
    show(text("unexpected_error") if is_private else text.of(message), "problem")
    return True
