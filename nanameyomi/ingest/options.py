"""Holds the user's choices of encoding, columns, sheet and date order, which overrule guesses."""

import io
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from nanameyomi.ingest import limits
from nanameyomi.ingest.columns import Columns
from nanameyomi.ingest.dates import parse_date
from nanameyomi.ingest.source import Source

EVERY_LAYOUT = ""


@dataclass(frozen=True)
class ReadOptions:
    """How files are to be read. Whatever is left unset is guessed from each file."""

    encoding: str | None = None
    # The keys are a `InputTable.layout` or `EVERY_LAYOUT`. A role that is None has no column, and a
    # layout with neither text nor title is left out.
    columns: dict[str, Columns] = field(default_factory=dict)
    sheet: str | None = None  # by default all that hold articles
    date_order: str | None = None  # one of `dates.ORDERS` for dates that do not show it, or ""
    as_given: bool = False  # keep line ends and Markdown's headings, since offsets count them
    # How the corpus's earlier files were read. It holds where nothing else is said and it fits.
    usual: "ReadOptions | None" = None
    by_paragraph: bool | None = None  # whether each semantic paragraph becomes an article
    # These two are about the files at hand, and are not remembered.
    split_at: str | None = None  # what each article in a document has once, or "" for one article
    has_header: bool | None = None  # whether a table's first row names its columns

    def to_remember(self) -> "ReadOptions":
        """Give the options that will be usual after this import, with the latest choices last."""
        usual = self.usual or ReadOptions()
        columns = dict(usual.columns)
        for layout, chosen in self.columns.items():
            if chosen:
                columns[layout] = _overruled(columns.pop(layout, {}), chosen)
        return ReadOptions(
            self.encoding or usual.encoding,
            columns,
            self.sheet or usual.sheet,
            self.date_order or usual.date_order,
            by_paragraph=usual.by_paragraph if self.by_paragraph is None else self.by_paragraph,
        )

    def columns_for(self, layout: str, names: Collection[str]) -> Columns:
        """Give the roles that are settled for a table with these columns. Others are guessed."""
        if layout in self.columns:
            return self.columns[layout]
        usual: Columns = {}
        for earlier_layout, chosen in self.usual.columns.items() if self.usual else ():
            named: Columns = {role: column for role, column in chosen.items() if column}
            if earlier_layout == layout:
                usual = chosen
            elif all(column in names for column in named.values()):
                # That one layout had no date, say, does not mean that another has none.
                usual = _overruled(usual, chosen if earlier_layout == EVERY_LAYOUT else named)
        return _overruled(usual, self.columns.get(EVERY_LAYOUT, {}))

    def takes_aside(self, layout: str) -> bool:
        """Tell whether the user has asked for a sheet that would otherwise be left out."""
        return layout in self.columns or bool(self.usual and self.usual.takes_aside(layout))

    def sheet_among(self, names: Collection[str]) -> str | None:
        """Choose the one sheet to read, or None to read all that hold articles."""
        usual = self.usual.sheet if self.usual else None
        return self.sheet if self.sheet is not None or usual not in names else usual

    def date(self, written: str) -> str | None:
        """Read a date cell. The usual order settles only what would otherwise be unclear."""
        usual = self.usual.date_order if self.usual and self.date_order is None else None
        return parse_date(written, self.date_order or None) or (
            usual and parse_date(written, usual)
        )

    def text(self, source: Source) -> str:
        text = source.text(self._encoding_of(source))
        if self.as_given or "\r" not in text:
            return text
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def lines(self, source: Source) -> Iterator[str]:
        """Yield a file's lines with their ends. Only CR and LF end one, unlike in `splitlines`."""
        begun = ""
        for piece in source.pieces(self._encoding_of(source)):
            # A carriage return at the end may be half of a pair, so it waits for the next piece.
            text = begun + piece
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            yield from self._split(text[:end])
            if len(begun := text[end:]) > limits.MAX_LINE_LENGTH:
                raise limits.OverLimit(
                    "line_too_long", file=source.name, limit=limits.MAX_LINE_LENGTH
                )
        yield from self._split(begun)

    def _encoding_of(self, source: Source) -> str | None:
        """Choose the encoding, or None to detect it. The usual one never overrules Unicode."""
        usual = self.usual.encoding if self.usual else None
        return self.encoding or (usual if usual and not source.is_unicode() else None)

    def _split(self, text: str) -> Iterable[str]:
        return io.StringIO(text, newline="" if self.as_given else None)


def _overruled(earlier: Columns, later: Columns) -> Columns:
    """Combine two choices of columns. A column that gets a new role loses its earlier one."""
    taken = {*filter(None, later.values())}
    return {role: column for role, column in earlier.items() if column not in taken} | later
