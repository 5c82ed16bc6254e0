"""Finds out which language the reader wants."""

import streamlit as st

from nanameyomi.messages import Translator

LANGUAGE_KEY = "lang"  # in the session, and in the URL when it is not the browser's


def language_of(locale: str | None) -> str:
    """Choose Japanese for a locale such as "ja-JP", and English for any other."""
    return "ja" if (locale or "").lower().startswith("ja") else "en"


def browser_language() -> str:
    return language_of(st.context.locale)


def current_translator() -> Translator:
    """Give the translator for the language that was chosen, or else for the browser's."""
    return Translator(st.session_state.get(LANGUAGE_KEY) or browser_language())
