"""What dialogs have in common."""

import streamlit as st

from nanameyomi.messages import Translator


def confirm(label: str, text: Translator) -> bool:
    """Draw a confirm button and a Cancel that closes the dialog. Return whether it is confirmed."""
    with st.container(horizontal=True):
        is_confirmed = st.button(label, type="primary")
        if st.button(text("cancel")):
            st.rerun()
    return is_confirmed
