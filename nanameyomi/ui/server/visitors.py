"""A Streamlit session's name outside Streamlit, and its private marks on a read-only server."""

import secrets
from weakref import WeakValueDictionary

import streamlit as st

from nanameyomi import Library, PrivateMarks


class Visitor:
    def __init__(self) -> None:
        self.id = secrets.token_hex(16)
        # A page repairs a corpus in the background, and shows progress in its own way.
        self.library = Library(progress=False, repair=False, private_marks=PrivateMarks())
        _visitors[self.id] = self


# For work that belongs to no session. It cannot mark anything on a read-only server.
SERVER_LIBRARY = Library(progress=False, repair=False)

_visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


def current_visitor() -> Visitor:
    visitor: Visitor = st.session_state.get("visitor") or Visitor()
    st.session_state["visitor"] = visitor
    return visitor


def find_visitor(visitor_id: str) -> Visitor | None:
    """None once the session has ended."""
    return _visitors.get(visitor_id)
