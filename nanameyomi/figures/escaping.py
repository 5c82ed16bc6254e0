"""Keeps users' text from being read as markup in a figure."""

import html


def for_plotly(text: str) -> str:
    """Escape the HTML that Plotly reads in every text. Quotes stay, as it would show `&quot;`."""
    return html.escape(text, quote=False)
