"""A progress bar for work that runs within the page."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from nanameyomi.messages import Message
from nanameyomi.segments.study import Progress
from nanameyomi.ui.text import Text

_SECONDS_PER_UPDATE = 0.1


@contextmanager
def progress_bar(text: Text) -> Iterator[Progress]:
    bar, shown_stage, shown_at = st.empty(), "", 0.0

    def progress(stage: str, share_done: float) -> None:
        nonlocal shown_stage, shown_at
        if stage != shown_stage or time.monotonic() > shown_at + _SECONDS_PER_UPDATE:
            bar.progress(share_done, Message(f"stage_{stage}").text(text.language))
            shown_stage, shown_at = stage, time.monotonic()

    try:
        yield progress
    finally:
        bar.empty()
