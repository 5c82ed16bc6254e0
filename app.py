"""The Streamlit entry: navigation only."""

import streamlit as st

from nanameyomi.ui import shell, web
from nanameyomi.ui.text import current_text


def main() -> None:
    text = current_text()
    # The pages have no icons: the browser would fetch them from Google for its tab.
    page = st.navigation(
        [
            st.Page(shell.SKIM_PAGE, title=text("page_skim"), default=True),
            st.Page(
                shell.CORPORA_PAGE,
                title=text("page_corpora"),
            ),
        ],
        position="top",
    )
    shell.frame(text, page.title)
    page.run()


# A plain script would let a deep link run a file in pages/ without this one.
app = st.App(
    main,
    routes=web.routes(),
    middleware=web.middleware(),
    lifespan=web.lifespan,
    on_script_error=shell.show_error,
)
