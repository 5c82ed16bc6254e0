"""The dialog that makes a corpus of the paragraphs that are on the screen."""

import json
from collections.abc import Sequence

import streamlit as st

from language.lead import headline
from nanameyomi.api.types import MAX_NAME_LENGTH
from nanameyomi.build.jobs import builds
from nanameyomi.errors import UserError
from nanameyomi.ingest import ReadOptions
from nanameyomi.messages import Translator
from nanameyomi.ui.common.escaping import problems_shown
from nanameyomi.ui.common.progress import follow
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.shell import CORPORA_PAGE
from nanameyomi.ui.common.switching import switch_page
from segmentation.labelled import LabelledText

_SUGGESTED_LENGTH = 30


def show_corpus_form(source: LabelledText, boundaries: Sequence[int], text: Translator) -> None:
    """Ask for a name, start the import, and go to the page that shows its progress."""
    library, being_built = current_session().library, builds.names_being_built()
    title = " ".join(headline(source.title, source.text).split())[:_SUGGESTED_LENGTH]
    st.caption(text("paragraph_corpus_help"))
    with st.form("paragraph-corpus", border=False):
        name = st.text_input(
            text("paragraph_corpus_name"), library.unused_name(title, being_built), MAX_NAME_LENGTH
        )
        if not st.form_submit_button(text("make_paragraph_corpus"), type="primary"):
            return
    with problems_shown(text):
        if library.clean_name(name) in {*library.names(), *being_built}:
            raise UserError("name_taken", name=name)
        row = {"id": source.id, "title": source.title, "text": source.text}
        files = [("text.jsonl", json.dumps(row | {"boundaries": [*boundaries]}).encode())]
        follow(builds.start_import(name, files, ReadOptions(by_paragraph=True), {}))
        switch_page(CORPORA_PAGE)
