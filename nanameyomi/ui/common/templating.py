"""The templates of the pages that are plain HTML. They escape all that they are given."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nanameyomi.paths import UI

TEMPLATES = Environment(
    loader=FileSystemLoader(UI),
    autoescape=True,
    undefined=StrictUndefined,
)
