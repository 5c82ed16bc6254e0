"""What a briefing holds. The page and each kind of file show the same `Briefing`."""

from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlencode

from nanameyomi.errors import UserError

USUAL_APP_ADDRESS = "http://localhost:8501"  # where `serve` is, unless it is told otherwise


@dataclass(frozen=True)
class BriefingLine:
    """A sentence that is quoted from an article, or the editor's wording in its place."""

    row: int
    part: str  # under which a change to it is stored
    text: str  # empty if the editor has struck it out
    is_edited: bool
    citation: str  # names the article, and says if the line is edited
    url: str  # http or https, or empty


@dataclass(frozen=True)
class BriefingItem:
    """A story, or an article that the editor has picked."""

    row: int  # of the article whose headline it has
    heading: str  # that the editor has put above it, or empty
    headline: str
    is_headline_edited: bool
    url: str
    is_pick: bool
    is_starred: bool
    facts: str  # such as the number of reports, and the tags
    lines: list[BriefingLine]
    note: str
    # What the editor wrote for an earlier version of an article. Only the page shows it.
    outdated: list[BriefingLine]

    @property
    def shown_lines(self) -> list[BriefingLine]:
        return [line for line in self.lines if line.text.strip()]


@dataclass(frozen=True)
class UnreadBranch:
    """Says how much of a branch has not been read."""

    node: int
    keyword: str
    n_articles: int
    n_unread: int
    unopened: str  # its largest branches of which nothing was read, with their sizes


@dataclass(frozen=True)
class UnreadAccount:
    """Says what has not been read, in all and by branch, the most unread first."""

    summary: str
    branches: list[UnreadBranch]


@dataclass(frozen=True)
class Briefing:
    """A draft with the editor's changes made, worded in one language."""

    key: str  # under which changes to it are stored
    corpus_id: str
    language: str
    title: str
    covers: str
    items: list[BriefingItem]
    unread: UnreadAccount | None
    scale: float  # of the type, which shrinks a little if that keeps the picks on one page
    n_pages: int  # an estimate
    length: int | None  # the number of stories that was asked for, or None to fill one page
    has_paths: bool
    dropped: list[tuple[int, str]]  # the row and the headline of each item that was left out
    is_changed: bool

    def linked_to(self, app_address: str) -> Self:
        """Make each article that has no address of its own link to its page in the app."""
        if not app_address.lower().startswith(("http://", "https://")):
            raise UserError("bad_app_address", address=app_address)

        def in_app(row: int) -> str:
            query = urlencode({"corpus": self.corpus_id, "article": row})
            return f"{app_address.rstrip('/')}/?{query}"

        def linked(item: BriefingItem) -> BriefingItem:
            lines = [replace(line, url=line.url or in_app(line.row)) for line in item.lines]
            return replace(item, url=item.url or in_app(item.row), lines=lines)

        return replace(self, items=[*map(linked, self.items)])
