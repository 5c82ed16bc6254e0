"""The Streamlit entry: navigation only."""

import streamlit as st

from nanameyomi.ui import shell, web


def main() -> None:
    text = shell.choose_language()
    # The pages have no icons: the browser would fetch them from Google for its tab.
    page = st.navigation(
        [
            st.Page(shell.SKIM_PAGE, title=text("page_skim"), default=True),
            st.Page(shell.BRIEFING_PAGE, title=text("page_briefing")),
            st.Page(shell.SIMILAR_PAGE, title=text("page_similar")),
            st.Page(shell.SEGMENT_PAGE, title=text("page_segment")),
            st.Page(shell.CORPORA_PAGE, title=text("page_corpora")),
        ],
        position="top",
    )
    shell.set_title(text, page.title)
    page.run()


# A plain script would let a deep link run a file in pages/ without this one.
app = st.App(
    main,
    routes=web.routes(),
    middleware=web.middleware(),
    lifespan=web.lifespan,
    on_script_error=shell.show_error,
)
