"""Mounts a component: a part of a page that the browser draws from its own HTML, CSS and script."""

import json
from collections.abc import Callable, Mapping
from typing import TypeVar

import streamlit as st

from nanameyomi.messages import Translator
from nanameyomi.paths import UI
from nanameyomi.ui.common.protocol import VisitorStamp
from nanameyomi.ui.server.protocol import SCRIPTS_PATH
from nanameyomi.ui.server.visitors import current_visitor

_Request = TypeVar("_Request")

# Streamlit takes a script as text, which could import nothing. This one loads the real module.
# Views that come meanwhile wait on one promise, since separate imports finish in any order and an
# old view could be drawn last.
_LOADER = """
let loading;
export default async function (component) {
  loading ??= import(new URL("%s", location.href)).catch((error) => {
    loading = undefined;
    throw error;
  });
  const { show } = await loading;
  show(component);
}
"""


def outbox_script(text: Translator) -> str:
    """Make the script that starts the outbox, so that every page shows and sends unsaved work."""
    words = json.dumps(text.starting_with("outbox_"))
    start = f"({{ outbox }}) => outbox.start({words})"
    return f'import("{SCRIPTS_PATH}/common/outbox.js").then({start}, console.warn);'


def upload_limit_script() -> str:
    """Make the script that gives shell.css the upload limit, for its Japanese hint."""
    css_string = json.dumps(f'"{st.get_option("server.maxUploadSize")}"')
    return f'document.documentElement.style.setProperty("--upload-megabytes", {css_string});'


def mount(
    path: str, view: Mapping[str, object], on_request: Callable[[_Request], None], key: str = ""
) -> None:
    """Show the component whose files are at this path in ui/, such as "skim/skim".

    The types of the view and of the requests are in the protocol.py of the component's folder.
    A component that is shown twice on a page needs a `key`.
    """
    name = path.rpartition("/")[2]
    key = key or name
    html, shared_css, css = (
        (UI / file).read_text(encoding="utf-8")
        for file in (f"{path}.html", "common/component.css", f"{path}.css")
    )
    script = _LOADER % f"{SCRIPTS_PATH}/{path}.js"
    # Plotly's styles live in the document, so a component cannot be in a shadow root.
    component = st.components.v2.component(
        name, html=html, css=shared_css + css, js=script, isolate_styles=False
    )

    def pass_on_request() -> None:
        if key in st.session_state:  # gone if the request came with a change of page
            on_request(st.session_state[key].request)

    stamp = VisitorStamp(visitor=current_visitor().id)
    component(key=key, data={**view, **stamp}, on_request_change=pass_on_request)
