"""The JSON that Skim's scripts exchange with Python: actions, requests and the view.

ui/common/protocol.py says how both sides are held to it. A field that is called `article`, `rows`
or `kept` holds row numbers, unless its type says otherwise.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypeAliasType, TypedDict

from nanameyomi.ui.common.protocol import (
    AnsweringView,
    Figure,
    KeywordChip,
    NeighbourRow,
    NumberedRequest,
    PlaceQuery,
    ReasonRow,
    RuleView,
    ScopeQuery,
    Stretches,
    Wording,
)

# Actions: what the browser asks Python to store.


class ActionOnRows(TypedDict):
    """An action names its articles by their corpus's id and their rows."""

    corpus: str
    rows: list[int]


class ReadAction(ActionOnRows):
    """Marks articles and their rewrites as read or unread. The corpus had `n_rows` at the time."""

    kind: Literal["read"]
    value: bool
    n_rows: int


class StarAction(ActionOnRows):
    """Stars an article, or takes its star away."""

    kind: Literal["star"]
    value: bool


class TypingAction(ActionOnRows):
    """Replaces the tags or the note that were `seen`. The title labels the text if it's refused."""

    kind: Literal["tags", "note"]
    value: str
    seen: str
    title: str


class RemovalAction(ActionOnRows):
    """Removes articles from the corpus, or restores them."""

    kind: Literal["remove", "restore"]


class UndoReadAction(ActionOnRows):
    """Puts back the read marks that an action on a branch has changed."""

    kind: Literal["undo_read"]
    value: bool


class FollowAction(ActionOnRows):
    """Follows the story of an article, or stops."""

    kind: Literal["follow"]
    value: bool


class StoryAction(ActionOnRows):
    """Joins the stories of two articles, or takes one article out of its story."""

    kind: Literal["join", "take_out"]


class UndoStoryAction(TypedDict):
    """Takes back the `StoryAction` that was stored under this number."""

    kind: Literal["undo_story_edit"]
    corpus: str
    edit: int


class UndoEditAction(TypedDict):
    """Takes back an edit of the vocabulary, which is given as `Edit.to_json` writes it."""

    kind: Literal["undo_edit"]
    corpus: str
    edit: dict[str, Any]


class ShownSelection(TypedDict):
    """The selection on the screen. The `kept` rows stay in it whatever their marks become."""

    corpus: str
    scope: ScopeQuery
    kept: list[int]


class BranchAction(ShownSelection):
    """Acts on a branch's selected articles, if they are still those that `digest` stands for."""

    kind: Literal["read_branch", "unread_branch", "remove_branch"]
    node: int
    digest: int


SkimAction = TypeAliasType(
    "SkimAction",
    ReadAction
    | StarAction
    | TypingAction
    | RemovalAction
    | UndoReadAction
    | UndoEditAction
    | FollowAction
    | StoryAction
    | UndoStoryAction
    | BranchAction,
)


class ShownNotice(TypedDict):
    """A sentence about what has just happened, and the action that would take it back."""

    text: str
    undo: SkimAction | None


# Requests: what the browser asks Python to show.

# A dialog or another page.
Destination = TypeAliasType(
    "Destination",
    Literal["segment", "similar", "rebuild", "vocabulary", "branches", "move", "export"],
)


class WantedParts(TypedDict, total=False):
    """The costly parts of the view that are in sight. Python leaves out the others."""

    find: str  # what is typed in the box, for which the tree pane lists branches
    view: Literal["trend", "context", "full"]
    column: str  # by which the trend is broken down
    filters: Literal["1"]
    versions: Literal["1"]
    document: Literal["1"]
    neighbours: Literal["1"]
    story_choices: Literal["1"]


class SkimWish(TypedDict, total=False):
    """The part of a request that says where the reader wants to go."""

    place: PlaceQuery
    open: Destination


class SkimScreen(TypedDict):
    """Every request says what is on the screen. `reading` has the read marks not yet stored."""

    wanted: WantedParts
    shown: ShownSelection
    reading: list[ReadAction]


class SkimRequest(NumberedRequest, SkimWish, SkimScreen):
    """A whole request. It hands on the notice of any action that has just been stored."""

    notice: NotRequired[ShownNotice]


# The view: what Python sends back.


class ShownPlace(TypedDict):
    """The open branch and article. There is no article if nothing is selected."""

    corpus: str
    node: int
    article: int | None


class CorpusOption(TypedDict):
    """A corpus that the reader can switch to."""

    id: str
    name: str


class PathStep(TypedDict):
    """A node on the way from the root to the open branch."""

    node: int
    name: str


class BarLink(TypedDict):
    """An item of the scope bar that drops a condition, or offers another place."""

    kind: str
    label: str
    place: PlaceQuery


class BarButton(TypedDict):
    """An item of the scope bar that opens a dialog or another page."""

    kind: str
    label: str
    open: Destination


BarItem = TypeAliasType("BarItem", BarLink | BarButton)


class FilterChoices(TypedDict):
    """What the filter form offers. A column with few values comes with them and their counts."""

    only: list[tuple[str, str]]
    tags: list[str]
    days: str
    has_days: bool
    columns: list[tuple[str, list[tuple[str, int]], str]]  # each ends with its label


class BranchRow(TypedDict):
    """A branch in the tree pane. One that was found by its keywords says what it is `under`."""

    node: int
    depth: int
    name: str
    more: str  # further keywords
    loose: str  # the word for a loose branch, if it is one
    count: str
    read: str
    new: str
    help: str
    colour: str
    opens: bool  # whether it has branches
    under: NotRequired[str]


class TreeGapRow(TypedDict):
    """A row that stands for the branches on other pages, and leads to the nearest of them."""

    node: int
    depth: int
    name: str
    gap: Literal[True]


TreeRow = TypeAliasType("TreeRow", BranchRow | TreeGapRow)


class StoryFacts(TypedDict):
    """What the list says of a story beside its headline. A lone report has no `size`."""

    size: str
    words: list[str]
    followed: str  # the wording of its badge, if it is followed
    has_news: bool  # whether unread articles have come since it was followed


class Headline(TypedDict):
    """An article in the list, with its marks. For a story, it is the article that a click opens."""

    article: int
    title: Stretches
    lead: Stretches
    date: str
    is_read: bool
    is_new: bool
    is_starred: bool
    tags: list[str]
    note: str
    versions: str  # the wording of its badge, if it has other versions
    story: NotRequired[StoryFacts]


class HeadlineGap(TypedDict):
    """A row that stands for the headlines on other pages, and leads to the nearest of them."""

    article: int
    gap: str


HeadlineRow = TypeAliasType("HeadlineRow", Headline | HeadlineGap)


class TimelineRow(TypedDict):
    """A report in a timeline. It opens in `node`, or without the scope if that is None."""

    article: int
    node: int | None
    date: str
    title: str
    sentence: str
    is_new: bool
    is_read: bool
    is_starred: bool


class TimelineGap(TypedDict):
    """A row that stands for the reports on other pages, and leads to the nearest of them."""

    article: int
    node: int | None
    gap: str


class StoryView(TypedDict):
    """The story of the open article. A lone report has an empty timeline."""

    heading: str
    is_followed: bool
    timeline: list[TimelineRow | TimelineGap]


class StoryChoices(TypedDict):
    """Similar stories, each as a row and its headline, and the numbered edits of the open one."""

    joins: list[tuple[int, str]]
    edits: list[tuple[int, str]]


class ContextsView(TypedDict):
    """A query's words in context. A line is a row, the text before, the word and the text after."""

    summary: str
    lines: list[tuple[int, str, str, str]]


class RisingView(TypedDict):
    """The keywords that have become more frequent since some day."""

    heading: str
    words: list[KeywordChip]
    since: NotRequired[str | None]


class ShareBar(TypedDict):
    """One value's share of a branch, with the filter that a click on it adds."""

    value: str
    count: str
    share: float
    filter: ScopeQuery


class MakeUpView(TypedDict):
    """A branch broken down by the values of one column, and the columns to choose from."""

    column: str
    columns: list[tuple[str, str]]  # names and labels
    bars: list[ShareBar]


class TrendPeriod(TypedDict):
    """The first and the last day of a bar of the trend, to which a click on it narrows Skim."""

    since: str
    until: str


class TrendView(TypedDict):
    """A branch over time. The figure's bars have a `TrendPeriod` as their `customdata`."""

    figure: Figure | None
    rising: RisingView
    make_up: MakeUpView | None


class ArticleParagraph(TypedDict):
    """A semantic paragraph. Each sentence has a bit for each step of the slider that keeps it, and
    the speaker whom a summary must name before it, if any.

    A text that is shown in one piece is one paragraph with no heading.
    """

    heading: str
    sentences: list[tuple[Stretches, int, str]]


class ParallelLine(TypedDict):
    """A line in parts, each with the heading of the paragraph that it opens, if it opens one."""

    parts: list[tuple[str, Stretches]]
    translation: str


class DocumentParagraph(TypedDict):
    """A paragraph of the document that the open article was cut from."""

    article: int
    number: int
    heading: str
    text: str


class ArticleView(TypedDict):
    """The open article. Its short fields are `facts`, and its long ones are `appendices`."""

    title: Stretches
    paragraphs: list[ArticleParagraph]
    parallel: list[ParallelLine]
    has_document: bool  # whether it is a paragraph that was cut from a longer text
    versions: str  # the wording of the tab that compares versions, if there are others
    date: str
    url: str | None
    facts: list[tuple[str, str]]
    appendices: list[tuple[str, str]]
    reasons: list[ReasonRow]


class VersionView(TypedDict):
    """How another version differs from the open article. `text` is empty if that is the same."""

    article: int
    facts: str
    title: Stretches
    text: Stretches


class FullDiagramView(TypedDict):
    """The diagram for the whole window. `effort` is the paper's Table 2, under `variance` only."""

    figure: Figure
    effort: list[tuple[str, str]]


class PlaceView(TypedDict):
    """All that Skim shows of one place. See `WantedParts` for those that may be missing."""

    place: ShownPlace
    scope: ScopeQuery
    n_rows: int
    digest: int  # stands for the branch's articles in a `BranchAction`
    words: Wording
    colour: str
    path: list[PathStep]
    bar: list[BarItem]
    own_tree: ScopeQuery | None  # the scope in which the branch has a tree to itself
    filters: FilterChoices | None
    rows: list[TreeRow]
    rule: RuleView
    size: str
    orders: list[tuple[str, str]]  # each order of the list, and its wording
    map: Figure
    diagram: Figure
    headlines: list[HeadlineRow]
    article: ArticleView | None
    story: NotRequired[StoryView | None]
    story_choices: NotRequired[StoryChoices | None]
    trend: NotRequired[TrendView | None]
    full_diagram: NotRequired[FullDiagramView | None]
    context: NotRequired[ContextsView | None]
    versions: NotRequired[list[VersionView] | None]
    document: NotRequired[list[DocumentParagraph] | None]
    neighbours: NotRequired[list[NeighbourRow] | None]


class SkimView(PlaceView, AnsweringView):
    """The whole view: a place, and what the session knows."""

    wanted: WantedParts
    is_read_only: bool
    corpora: list[CorpusOption]
    notice: ShownNotice
    kept: list[int]
