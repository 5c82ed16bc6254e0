"""Upload files, watch builds and manage the stored corpora."""

import streamlit as st

from nanameyomi.corpus.library import list_corpora
from nanameyomi.read_only import is_read_only
from nanameyomi.ui.bin import show_bin
from nanameyomi.ui.progress import show_jobs
from nanameyomi.ui.shelf import show_shelf
from nanameyomi.ui.text import current_text
from nanameyomi.ui.upload import show_upload
from nanameyomi.ui.visit import current_visit

text = current_text()
current_visit().leave()
listing = list_corpora()
if is_read_only():
    st.info(text("read_only_note"))
    show_shelf(listing, text)
else:
    new, stored = st.columns([6, 5], gap="large")
    with new:
        show_upload(listing, text)
    with stored:
        st.subheader(text("stored_heading"), anchor=False)
        with st.container():
            show_jobs(text)
        show_shelf(listing, text)
        show_bin(text)
