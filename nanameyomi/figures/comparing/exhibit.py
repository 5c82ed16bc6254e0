"""What every view of a comparison is made of: a figure, its words, its numbers and its links."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from language.width import display_width
from nanameyomi.analysis.comparing.groups import COLUMN, Grouping
from nanameyomi.analysis.conditions import Condition
from nanameyomi.analysis.documents import column_label
from nanameyomi.errors import UserError
from nanameyomi.figures.escaping import for_plotly
from nanameyomi.messages import Translator

LEAST_WIDTH = 900  # pixels, which a window of 1024 has room for
HIDDEN_AXIS = {"visible": False, "fixedrange": True}


class LinkTarget(NamedTuple):
    """The articles that a mark counts: those of the population that meet the conditions."""

    conditions: tuple[Condition, ...]
    n_articles: int
    row: int | None = None  # the one to open


class ListedText(NamedTuple):
    """A piece of a table's cell, which may be a link."""

    text: str
    target: int | None = None
    is_marked: bool = False


class ExhibitTable(NamedTuple):
    """A table under a figure."""

    title: str
    headings: list[str]
    rows: list[list[list[ListedText]]]


class Pager(NamedTuple):
    """Says which of too many groups a figure shows. `choice` names the setting of the page."""

    choice: str
    shown: range
    n_groups: int
    page_size: int


@dataclass
class Exhibit:
    """One view. A mark's `customdata`, or an annotation's name, is its place in `targets`."""

    title: str
    figure: dict[str, Any] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)  # what the marks mean, and the test
    warnings: list[str] = field(default_factory=list)
    numbers: list[dict[str, Any]] = field(default_factory=list)
    targets: list[LinkTarget] = field(default_factory=list)
    listings: list[ExhibitTable] = field(default_factory=list)
    pagers: list[Pager] = field(default_factory=list)

    def link(self, conditions: Iterable[Condition], n: int, row: int | None = None) -> int:
        """Note what a mark opens, and return the number that the mark is to carry."""
        self.targets.append(LinkTarget(tuple(conditions), int(n), row))
        return len(self.targets) - 1

    def page(
        self, choice: str, grouping: Grouping, page: int, size: int, text: Translator
    ) -> range:
        """Give the groups on a page, which counts from 1, and say so if there are others."""
        n = len(grouping.labels)
        start = min(max(page - 1, 0), max(n - 1, 0) // size) * size
        shown = range(start, min(start + size, n))
        if len(shown) < n:
            self.pagers.append(Pager(choice, shown, n, size))
            name = dimension_name(grouping.dimension, text)
            self.lines.append(
                text("groups_shown", name=name, first=start + 1, last=shown.stop, n=n)
            )
        return shown


def dimension_name(dimension: str, text: Translator) -> str:
    if dimension.startswith(COLUMN):
        return column_label(dimension.removeprefix(COLUMN), text.language)
    return text(f"dimension_{dimension}")


def require_several(grouping: Grouping, text: Translator) -> None:
    """Raise an error that says what is needed, unless there are groups to tell apart."""
    name = dimension_name(grouping.dimension, text)
    if not grouping.sizes.any():
        raise UserError("no_groups", name=name)
    if len(grouping.labels) == 1 and not grouping.overlaps:
        raise UserError("single_group", name=name, value=grouping.labels[0])


def clipped(label: str, width: int) -> str:
    """Shorten a label to a width in Latin letters, of which a Japanese character takes two."""
    label = " ".join(label.split())
    if display_width(label) <= width:
        return label
    label = label[:width]
    while display_width(label) > width - 2:
        label = label[:-1]
    return label + "…"


def plotly_label(label: str, width: int) -> str:
    return for_plotly(clipped(label, width))


def percent(share: float) -> str:
    """Write a share with a decimal only where it would otherwise read as nothing, or nearly."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"
