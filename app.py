"""The Streamlit entry: navigation only."""

import streamlit as st

from nanameyomi.api.types import DamagedIndexError
from nanameyomi.ui.common import shell
from nanameyomi.ui.common.progress import show_repair
from nanameyomi.ui.server import gate, replies, routes, warming


def main() -> None:
    text = shell.show_corner()
    # The pages have no icons: the browser would fetch them from Google for its tab.
    page = st.navigation(
        [
            st.Page(shell.SKIM_PAGE, title=text("page_skim"), default=True),
            st.Page(shell.BRIEFING_PAGE, title=text("page_briefing")),
            st.Page(shell.COMPARE_PAGE, title=text("page_compare")),
            st.Page(shell.SIMILAR_PAGE, title=text("page_similar")),
            st.Page(shell.SEGMENT_PAGE, title=text("page_segment")),
            st.Page(shell.CORPORA_PAGE, title=text("page_corpora")),
        ],
        position="top",
    )
    shell.set_title(text, page.title)
    try:
        page.run()
    except DamagedIndexError as damaged:
        show_repair(damaged, text)


replies.keep_awaited_replies()
# A plain script would let a deep link run a file in pages/ without this one.
app = st.App(
    main,
    routes=routes.routes(),
    middleware=gate.middleware(),
    lifespan=warming.lifespan,
    on_script_error=shell.show_error,
)
