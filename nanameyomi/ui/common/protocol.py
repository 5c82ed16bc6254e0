"""The shapes of the JSON that any component exchanges with Python.

Each `protocol.py` under ui/ is the one description of its messages. mypy holds the Python to it,
and `python -m tools.generate_protocol` turns it into the types to which tsc holds the scripts.
"""

from collections.abc import Mapping
from typing import Any, NotRequired

# pydantic, which the generator uses, cannot read the standard library's TypedDict on Python 3.11.
from typing_extensions import TypeAliasType, TypedDict

# A Plotly figure with its `data` and `layout`, whose shape is Plotly's business.
Figure = TypeAliasType("Figure", dict[str, Any])
# A component's wording in the reader's language. tests/test_wording.py checks the keys.
Wording = TypeAliasType("Wording", dict[str, str])
# A text in pieces, each with its highlight as an index into `stretches.HIGHLIGHT_NAMES`.
Stretches = TypeAliasType("Stretches", list[tuple[str, int]])


class ScopeParameters(TypedDict, total=False):
    """The parameters of Skim's URL that say which articles are selected, and in what order."""

    q: str
    partial: str
    since: str
    until: str
    only: str
    tag: str
    own: str
    order: str
    exact: str


class PlaceParameters(TypedDict, total=False):
    """The parameters of Skim's URL that say where the reader is. Links give numbers as text."""

    corpus: str
    node: int | str
    article: int | str | None


# `ScopeParameters`, and one more parameter for each filtered column, as in {"in.source": "AP"}.
ScopeQuery = TypeAliasType("ScopeQuery", dict[str, str])
# A `ScopeQuery` together with `PlaceParameters`.
PlaceQuery = TypeAliasType("PlaceQuery", Mapping[str, str | int | None])


class NumberedRequest(TypedDict):
    """A request has a random number, by which its answer and any repeat of it are recognised."""

    number: float


class AnsweringView(TypedDict):
    """A view gives back the number of the latest request, if there has been one."""

    request: float | None


class VisitorStamp(TypedDict):
    """`mount` adds the session's id to every view, so that a script notices a new session."""

    visitor: str


class KeywordChip(TypedDict):
    """A keyword with a figure beside it, and perhaps a tooltip."""

    term: str
    value: str
    help: NotRequired[str]


class RuleView(TypedDict):
    """A branch's membership test in a sentence, with any weighted keywords."""

    summary: str
    keywords: list[KeywordChip]


class ReasonRow(TypedDict):
    """Why an article took one step down the tree. `mark` is the highlight of the step's words."""

    node: int
    name: str
    mark: int
    words: list[str]  # if there are any, they stand for the verdict until the points are asked for
    verdict: str
    keywords: list[KeywordChip]


class NeighbourRow(TypedDict):
    """A similar article, with the keywords that it shares."""

    article: int
    title: str
    date: str
    score: str
    shared: list[str]


class ChartCaption(TypedDict):
    """A figure's `caption`, with which it fills the screen and is saved."""

    title: str
    lines: list[str]  # the scope, and what the marks mean
    csv: str
    words: Wording


class LoneChartView(TypedDict):
    """A chart that stands among Streamlit's widgets."""

    figure: Figure


class ReportView(TypedDict):
    """A page of HTML that an escaping template has made."""

    html: str


class ReportRequest(TypedDict):
    """The reader has followed a link to Skim that has this query string."""

    query: str
