"""Writes a briefing as Markdown, and as a page of HTML."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nanameyomi.exports import page_fit
from nanameyomi.exports.briefing import Briefing
from nanameyomi.messages import Message

_TEMPLATES = Path(__file__).with_name("templates")
# What Markdown or its common extensions would act on: anywhere, in an address, and at the start.
_MARKUP = re.compile(r"[][\\`*_{}<>#+!|~&$^=@]|:(?=[/\w+-])|(?<=www)\.|^-|(?<=\d)[.)](?= |$)", re.A)
_SPACES = re.compile(r"[^\S\u3000]+")  # a full-width space is part of a headline, and stays


def to_markdown(briefing: Briefing) -> str:
    """Write the briefing as Markdown, escaping every value that is not marked safe."""

    def escape(value: Any) -> Any:
        is_safe = hasattr(value, "__html__")
        return value if is_safe else _MARKUP.sub(r"\\\g<0>", _SPACES.sub(" ", str(value)).strip())

    return _render("briefing.md", briefing, finalize=escape)


def to_html(briefing: Briefing) -> str:
    """Write the briefing as one page to print or to send, which loads nothing."""
    return _render("briefing.html", briefing, autoescape=True)


def quote_address(url: str) -> str:
    """Encode the characters of a web address that could end it early in a document."""
    return quote(url, safe="/:?=&%#@+,;")


def _render(template: str, briefing: Briefing, **options: Any) -> str:
    def say(key: str) -> str:
        return Message(f"briefing_{key}").text(briefing.language)

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["address"] = quote_address
    return environment.get_template(template).render(briefing=briefing, say=say, page=page_fit)
