"""A progress bar for work that runs within the page."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from nanameyomi.messages import Message
from nanameyomi.progress import OnProgress, throttled
from nanameyomi.ui.text import Text


@contextmanager
def progress_bar(text: Text) -> Iterator[OnProgress]:
    bar = st.empty()

    @throttled
    def progress(stage: str, share_done: float) -> None:
        bar.progress(share_done, text.of(Message(f"stage_{stage}")))

    try:
        yield progress
    finally:
        bar.empty()
