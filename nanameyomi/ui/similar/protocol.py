"""The JSON that the Similar page's box for a pasted text exchanges with Python."""

from typing_extensions import TypedDict

from nanameyomi.ui.common.protocol import Wording


class PastedText(TypedDict):
    """The text for which the reader wants similar articles."""

    text: str


class PasteView(PastedText):
    """The box's wording, with the text that the page's findings are for."""

    words: Wording
