"""Mounts a component: a part of a page that the browser draws from its own HTML, CSS and script."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from nanameyomi.messages import Translator
from nanameyomi.paths import UI
from nanameyomi.ui.server.visitors import current_visitor

_LOADER = """
export default async function (component) {
  const { show } = await import(new URL("/scripts/%s.js", location.href));
  show(component);
}
"""


def outbox_script(text: Translator) -> str:
    """For every page, so that what is unsaved is shown and sent wherever the reader has gone."""
    words = json.dumps(text.starting_with("outbox_"))
    start = f"({{ outbox }}) => outbox.start({words})"
    return f'import("/scripts/common/outbox.js").then({start}, console.warn);'


def mount(path: str, data: dict[str, Any], on_request: Callable[[dict[str, Any]], None]) -> None:
    """Show the component whose files are at this path in ui/, such as "skim/skim".

    `data["request"]` must give back the number of the latest request: see ui/common/channel.js.
    """
    name = path.rpartition("/")[2]
    html, shared_css, css = (
        (UI / file).read_text(encoding="utf-8")
        for file in (f"{path}.html", "common/component.css", f"{path}.css")
    )
    # Plotly's styles live in the document, so a component cannot be in a shadow root.
    component = st.components.v2.component(
        name, html=html, css=shared_css + css, js=_LOADER % path, isolate_styles=False
    )

    def hear() -> None:
        if name in st.session_state:  # gone if the request came with a change of page
            on_request(st.session_state[name].request)

    component(key=name, data=data | {"visitor": current_visitor().id}, on_request_change=hear)
