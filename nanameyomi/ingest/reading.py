"""The user's corrections to what would be guessed."""

from dataclasses import dataclass, field

from nanameyomi.ingest.columns import Columns
from nanameyomi.ingest.source import Source

EVERY_LAYOUT = ""


@dataclass(frozen=True)
class Reading:
    encoding: str | None = None
    # By `Table.layout`, or `EVERY_LAYOUT`. A role that is None has no column, and a layout with
    # neither text nor title is left out.
    columns: dict[str, Columns] = field(default_factory=dict)
    sheet: str | None = None  # by default all that hold articles
    date_order: str | None = None  # one of `dates.ORDERS`, for dates that do not show it
    as_given: bool = False  # keep line ends and Markdown's headings, since offsets count them

    def text(self, source: Source) -> str:
        text = source.text(self.encoding)
        if self.as_given or "\r" not in text:
            return text
        return text.replace("\r\n", "\n").replace("\r", "\n")
