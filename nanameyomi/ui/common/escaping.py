"""How users' text reaches the screen from Python.

The other ways are the text nodes of ui/common/dom.js, and the Jinja templates of `templating` and
`exports.documents`, which escape every value. ui/common/report.js shows their HTML.

Streamlit reads nearly every label as Markdown, and no escaping stops it from linking addresses.
So users' text never goes into a label: it goes through `show`, `st.text` or `st.dataframe`.
"""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from nanameyomi.errors import UserError
from nanameyomi.messages import Translator

Style = Literal["name", "note", "notice", "problem"]


def show(text: str, style: Style) -> None:
    """Show a text as it is written, whatever Markdown or HTML it holds."""
    role = "alert" if style == "problem" else "note"
    st.html(f'<div class="plain-{style}" role="{role}">{html.escape(text)}</div>')


@contextmanager
def problems_shown(text: Translator) -> Iterator[None]:
    """Show a `UserError` in place, and let the rest of the page be drawn."""
    try:
        yield
    except UserError as error:
        show(text.of(error.message), "problem")
