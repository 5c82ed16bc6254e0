"""Choices that stay as the user left them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from nanameyomi.messages import Translator

Option = TypeVar("Option")

_KEPT = "kept_choices"


def choose(
    widget: Callable[..., Any],
    label: str,
    options: Sequence[Option],
    default: Option,
    key: str,
    text: Translator,
    **details: Any,
) -> Option:
    """Draw a select box or radio buttons, and return the choice.

    Streamlit knows a choice by its label, so it would fall back on the default whenever the
    language or the other options change. Here the choice itself is kept, under `key`.
    """
    widget_key = f"{key}-{text.language}"
    kept = chosen(key, default)
    st.session_state[widget_key] = kept if kept in options else default
    choice: Option = widget(
        label,
        options,
        key=widget_key,
        on_change=lambda: set_choice(key, st.session_state[widget_key]),
        **details,
    )
    return choice


def chosen(key: str, default: Option) -> Option:
    """Give the choice that is kept under a key, even before its widget is drawn."""
    choice: Option = st.session_state.get(_KEPT, {}).get(key, default)
    return choice


def set_choice(key: str, choice: object) -> None:
    """Change the choice that a widget will show when it is next drawn."""
    st.session_state.setdefault(_KEPT, {})[key] = choice
