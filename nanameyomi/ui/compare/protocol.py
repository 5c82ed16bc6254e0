"""The JSON that the Compare page's script exchanges with Python.

ui/common/protocol.py says how both sides are held to it. An *address* is the query string of a
URL, without the question mark.
"""

from typing_extensions import TypedDict

from nanameyomi.ui.common.protocol import AnsweringView, Figure, NumberedRequest, Wording


class CompareWish(TypedDict, total=False):
    """The address of the comparison that the reader wants."""

    address: str


class CompareRequest(NumberedRequest, CompareWish):
    """A whole request."""


class CompareLink(TypedDict):
    """A link to another comparison."""

    label: str
    address: str
    is_current: bool


class CompareControl(TypedDict):
    """Sets one parameter of the address. Without options, its value is typed."""

    name: str
    label: str
    value: str
    options: list[tuple[str, str]]
    resets: list[str]  # the parameters that lose their meaning when it changes


class ComparePiece(TypedDict):
    """A piece of a table's cell. `target` is a place in the view's `targets`."""

    text: str
    target: int | None
    is_marked: bool


class CompareListing(TypedDict):
    """A table under the figure."""

    title: str
    headings: list[str]
    rows: list[list[list[ComparePiece]]]


class CompareView(AnsweringView):
    """All that the page shows. The figure's marks have a place in `targets` as `customdata`."""

    address: str
    words: Wording
    corpus: CompareControl
    conditions: list[CompareLink]  # each leads to the comparison without it
    size: str
    tabs: list[CompareLink]
    controls: list[CompareControl]
    title: str
    lines: list[str]
    warnings: list[str]
    need: str  # what is missing, if there is nothing to show
    figure: Figure | None
    listings: list[CompareListing]
    targets: list[str]  # addresses in Skim; empty for a mark that counts no articles
