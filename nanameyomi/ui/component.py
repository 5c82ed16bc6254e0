"""Mounts one of the components in static/: NAME.html, NAME.css and NAME.js."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from nanameyomi.ui.text import Text
from nanameyomi.ui.visitors import current_visitor
from nanameyomi.ui.web import STATIC

_LOADER = """
export default async function (component) {
  const { show } = await import(new URL("/scripts/%s.js", location.href));
  show(component);
}
"""


def outbox_script(text: Text) -> str:
    """For every page, so that what is unsaved is shown and sent wherever the reader has gone."""
    words = json.dumps(text.starting_with("outbox_"))
    start = f"({{ outbox }}) => outbox.start({words})"
    return f'import("/scripts/outbox.js").then({start}, console.warn);'


def mount(name: str, data: dict[str, Any], on_request: Callable[[dict[str, Any]], None]) -> None:
    """`data["request"]` must give back the number of the latest request: see static/channel.js."""
    html, shared_css, css = (
        (STATIC / file).read_text(encoding="utf-8")
        for file in (f"{name}.html", "component.css", f"{name}.css")
    )
    # Plotly's styles live in the document, so a component cannot be in a shadow root.
    component = st.components.v2.component(
        name, html=html, css=shared_css + css, js=_LOADER % name, isolate_styles=False
    )

    def hear() -> None:
        if name in st.session_state:  # gone if the request came with a change of page
            on_request(st.session_state[name].request)

    component(key=name, data=data | {"visitor": current_visitor().id}, on_request_change=hear)
