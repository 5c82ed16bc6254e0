"""Streamlit's OpenID Connect log-in, which every run of every page passes first."""

from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from nanameyomi.ui import access
from nanameyomi.ui.escaping import show
from nanameyomi.ui.text import Text


def check_configuration() -> list[str]:
    """Returns the addresses that may log in, if that is how people come in."""
    secrets: dict[str, Any] = {}
    with suppress(StreamlitSecretNotFoundError):
        secrets = st.secrets.to_dict()
    address, names = st.get_option("server.address"), st.get_option("server.allowedHosts")
    access.check_exposure(address, [*names], secrets)
    return access.allowed_emails(secrets)


def may_enter() -> bool:
    allowed = check_configuration()
    return not allowed or access.is_allowed(st.user.to_dict(), allowed)


def show_log_in(text: Text) -> None:
    with st.container(key="welcome"):
        st.title(text("product"), anchor=False)
        if st.user.get("is_logged_in"):
            show(text("not_invited", email=st.user.get("email") or ""), "problem")
            st.button(text("log_out"), on_click=st.logout)
        else:
            st.button(text("log_in"), type="primary", on_click=st.login)
