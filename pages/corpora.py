"""Upload files, watch builds and manage the stored corpora."""

import streamlit as st

from nanameyomi.read_only import is_read_only
from nanameyomi.ui.common.progress import show_jobs
from nanameyomi.ui.common.session import current_session
from nanameyomi.ui.common.translation import current_translator
from nanameyomi.ui.corpora.bin import show_bin
from nanameyomi.ui.corpora.corpus_list import show_corpus_list
from nanameyomi.ui.corpora.upload import show_upload

text = current_translator()
current_session().leave()
library = current_session().library
if is_read_only():
    st.info(text("read_only_note"))
    show_corpus_list(library, text)
else:
    new, stored = st.columns([6, 5], gap="large")
    with new:
        show_upload(library, text)
    with stored:
        st.subheader(text("stored_heading"), anchor=False)
        with st.container():
            show_jobs(text)
        show_corpus_list(library, text)
        show_bin(library, text)
