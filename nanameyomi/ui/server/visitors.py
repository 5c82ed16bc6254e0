"""A Streamlit session's name outside Streamlit, and its private marks on a read-only server."""

import secrets
from pathlib import Path
from weakref import WeakValueDictionary

import streamlit as st

from nanameyomi.read_only import is_read_only
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.storage.marks import PrivateCopy


class Visitor:
    def __init__(self) -> None:
        self.id = secrets.token_hex(16)
        self._copies: dict[str, PrivateCopy] = {}  # by corpus id
        _visitors[self.id] = self

    def marks_folder(self, entry: CatalogEntry) -> Path:
        """On a read-only server, a visitor marks a copy that goes with the session."""
        if not is_read_only():
            return entry.folder
        if entry.id not in self._copies:
            self._copies.setdefault(entry.id, PrivateCopy(entry.folder))  # two threads may be here
        return self._copies[entry.id].folder


_visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


def current_visitor() -> Visitor:
    visitor: Visitor = st.session_state.get("visitor") or Visitor()
    st.session_state["visitor"] = visitor
    return visitor


def find_visitor(visitor_id: str) -> Visitor | None:
    """None once the session has ended."""
    return _visitors.get(visitor_id)
