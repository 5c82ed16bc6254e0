"""The JSON that the draft on the Briefing page exchanges with Python.

ui/common/protocol.py says how both sides are held to it.
"""

from typing import Literal, NotRequired

from typing_extensions import TypeAliasType, TypedDict

from nanameyomi.ui.common.protocol import AnsweringView, NumberedRequest, Wording


class DraftAddress(TypedDict):
    """An action names its corpus, and the key of its draft there."""

    corpus: str
    draft: str


class DraftTextAction(DraftAddress):
    """The editor has typed in a part. `CorpusBriefings.change` explains the fields."""

    kind: Literal["draft_text"]
    part: str
    rows: list[int]
    value: str
    seen: str


class DraftSettingAction(DraftAddress):
    """The editor has set a part that is not text, or with None has taken a change back."""

    kind: Literal["draft_setting"]
    part: str
    rows: list[int]
    value: bool | int | list[int] | None


class DraftResetAction(DraftAddress):
    """The editor has taken back every change."""

    kind: Literal["draft_reset"]


DraftAction = TypeAliasType("DraftAction", DraftTextAction | DraftSettingAction | DraftResetAction)


class DraftRequest(NumberedRequest):
    """Asks for the draft as it is now, or follows a link to Skim that has this query string."""

    query: NotRequired[str]


class DraftText(TypedDict):
    """A text that the editor can reword, with the `part` and `rows` of an action that does so."""

    part: str
    rows: list[int]
    text: str
    is_edited: bool


class DraftLine(DraftText):
    """A sentence, with a link to its article in Skim."""

    citation: str
    link: str


class DraftItem(TypedDict):
    """A story or a pick. `BriefingItem` explains the fields."""

    row: int
    link: str
    heading: DraftText
    headline: DraftText
    is_starred: bool
    facts: str
    lines: list[DraftLine]
    note: list[str]  # its label and its text, or nothing
    outdated: list[DraftText]


class DraftUnread(TypedDict):
    """The table of what went unread. Each row comes with a link to its branch."""

    heading: str
    summary: str
    columns: list[str]
    rows: list[tuple[str, list[str]]]


class DraftView(AnsweringView, DraftAddress):
    """The briefing as it will be exported, and the settings above it."""

    words: Wording
    title: DraftText
    covers: str
    items: list[DraftItem]
    unread: DraftUnread | None
    dropped: list[tuple[int, str]]
    length: str  # a number of stories, or empty for one page
    lengths: list[tuple[str, str]]
    pages: str
    has_paths: bool
    is_changed: bool
    is_read_only: bool
