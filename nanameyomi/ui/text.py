"""Interface text in the reader's language. The wording is in words/."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from nanameyomi.messages import Message, Problem, read_catalogue

CATALOGUE = Path(__file__).with_name("words")
LANGUAGES = {"ja": "日本語", "en": "English"}
LANGUAGE_KEY = "lang"  # in the session, and in the URL when it is not the browser's


@dataclass(frozen=True)
class Text:
    language: str

    def __call__(self, key: str, **details: Any) -> str:
        """The wording for a key. A detail `n` of 1 picks the singular, where there is one."""
        forms = read_catalogue(CATALOGUE)[key]
        singular = forms.get(f"{self.language}_one") if details.get("n") == 1 else None
        return (singular or forms[self.language]).format(**details)

    def of(self, told: Message | Problem) -> str:
        return (told.message if isinstance(told, Problem) else told).text(self.language)

    def starting_with(self, prefix: str) -> dict[str, str]:
        """The wording of a component's keys, by the rest of their names."""
        keys = (key for key in read_catalogue(CATALOGUE) if key.startswith(prefix))
        return {key.removeprefix(prefix): self(key) for key in keys}


def language_of(locale: str | None) -> str:
    return "ja" if (locale or "").lower().startswith("ja") else "en"


def browser_language() -> str:
    return language_of(st.context.locale)


def current_text() -> Text:
    return Text(st.session_state.get(LANGUAGE_KEY) or browser_language())
