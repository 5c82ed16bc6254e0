"""Writes a briefing as Markdown, and as HTML for a file or for the Briefing page."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nanameyomi.exports.briefing import Briefing
from nanameyomi.messages import Message

_TEMPLATES = Path(__file__).with_name("templates")
# What Markdown or its common extensions would act on: anywhere, in an address, and at the start.
_MARKUP = re.compile(r"[][\\`*_{}<>#+!|~&$^=@]|:(?=[/\w+-])|(?<=www)\.|^-|(?<=\d)[.)](?= |$)", re.A)


def to_markdown(briefing: Briefing, language: str) -> str:
    """Write the briefing as Markdown, escaping every value that is not marked safe."""

    def escape(value: Any) -> Any:
        is_safe = hasattr(value, "__html__")
        return value if is_safe else _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))

    return _render("briefing.md", briefing, language, {"finalize": escape})


def to_html(briefing: Briefing, language: str) -> str:
    """Write the briefing as one page to print or to send, which loads nothing."""
    return _render("page.html", briefing, language, {"autoescape": True}, link=None)


def to_html_fragment(briefing: Briefing, language: str, link: Callable[..., str]) -> str:
    """Write the briefing with links to Skim, which `link` makes from an `article` or a `node`."""
    return _render("briefing.html", briefing, language, {"autoescape": True}, link=link)


def _render(
    template: str, briefing: Briefing, language: str, options: dict[str, Any], **values: Any
) -> str:
    def say(key: str, **details: Any) -> str:
        return Message(f"briefing_{key}", details).text(language)

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["address"] = lambda url: quote(url, safe="/:?=&%#@+,;")
    found = environment.get_template(template)
    return found.render(briefing=briefing, language=language, say=say, **values)
