"""The user's corrections to what would be guessed."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nanameyomi.ingest import limits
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

    def lines(self, source: Source) -> Iterator[str]:
        """Each with its end. Unlike `splitlines`, it knows only the ends that files have."""
        begun = ""
        for piece in source.pieces(self.encoding):
            # A carriage return at the end may be half of a pair, so it waits for the next piece.
            text = begun + piece
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            yield from self._split(text[:end])
            if len(begun := text[end:]) > limits.MAX_LINE_LENGTH:
                raise limits.OverLimit(
                    "line_too_long", file=source.name, limit=limits.MAX_LINE_LENGTH
                )
        yield from self._split(begun)

    def _split(self, text: str) -> Iterable[str]:
        return io.StringIO(text, newline="" if self.as_given else None)
