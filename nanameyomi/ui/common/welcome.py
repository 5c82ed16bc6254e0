"""The first visit, and the sample corpus."""

import streamlit as st

from nanameyomi.build.jobs import builds
from nanameyomi.ingest import ReadOptions
from nanameyomi.messages import LANGUAGES, Translator
from nanameyomi.paths import SAMPLE_NEWS
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.progress import follow, show_jobs
from nanameyomi.ui.common.shell import CORPORA_PAGE
from nanameyomi.ui.common.switching import switch_page

SAMPLE_NAMES = {Translator(language)("sample_name") for language in LANGUAGES}
# Leaves of twenty would give so small a corpus no sub keywords.
_SAMPLE_SETTINGS = {"leaf_size": 5}


def show_welcome(text: Translator, page_purpose: str = "") -> None:
    """Draw what a page shows while there is no corpus, with the ways to get one."""
    with st.container(key="welcome"):
        st.title(text("product"), anchor=False)
        st.markdown(text("welcome"))
        if page_purpose:
            st.info(page_purpose)
        if is_read_only():
            st.info(text("read_only_note"))
            return
        with st.container(horizontal=True):
            offer_sample(text, is_primary=True)
            if st.button(text("welcome_upload"), icon=":material/upload:"):
                switch_page(CORPORA_PAGE)
        st.caption(text("sample_note"))
        show_jobs(text)


def offer_sample(text: Translator, *, is_primary: bool) -> None:
    """Draw the button that imports the sample."""

    def start() -> None:
        files = [("samples", SAMPLE_NEWS)]
        follow(builds.start_import(text("sample_name"), files, ReadOptions(), _SAMPLE_SETTINGS))

    st.button(
        text("open_sample"),
        type="primary" if is_primary else "secondary",
        icon=":material/newspaper:",
        on_click=start,
        disabled=bool(SAMPLE_NAMES & builds.names_being_built()),
    )
