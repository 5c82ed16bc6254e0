"""A Streamlit session's name outside Streamlit, and its private marks on a read-only server."""

import secrets
from weakref import WeakValueDictionary

import streamlit as st

from nanameyomi import Library, PrivateMarks


class Visitor:
    """One session's view of the library, with an id by which the browser's posts name it."""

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
    """Find a visitor by id, or give None once their session has ended."""
    return _visitors.get(visitor_id)
