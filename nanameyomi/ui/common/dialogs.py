"""What dialogs have in common."""

import streamlit as st

from nanameyomi.messages import Translator


def confirm(label: str, text: Translator) -> bool:
    """A dialog's two buttons. Cancelling closes it."""
    with st.container(horizontal=True):
        is_confirmed = st.button(label, type="primary")
        if st.button(text("cancel")):
            st.rerun()
    return is_confirmed
