"""The JSON that the workbench's scripts exchange with Python: actions, requests and the view.

ui/common/protocol.py says how both sides are held to it. A point is the place between two
sentences, and point 0 follows the first sentence.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypeAliasType, TypedDict

from nanameyomi.ui.common.protocol import AnsweringView, Figure, NumberedRequest, Wording

# The largest weight that can be typed, whether it is positive or negative.
MAX_TYPED_WEIGHT = 1000

# Actions: what the browser asks Python to store.


class SourceText(TypedDict):
    """A text travels whole, because it may have been pasted and exist nowhere else."""

    id: str
    title: str
    text: str


class ActionOnText(TypedDict):
    """A correction names its text, and the offsets of the boundaries that the user has seen."""

    source: SourceText
    seen: list[int]


class BoundaryAction(ActionOnText):
    """Sets or clears the boundary at an offset into the text."""

    kind: Literal["boundary"]
    offset: int
    value: bool


class WholeTextAction(ActionOnText):
    """Accepts all the boundaries that were seen, or discards the text's correction."""

    kind: Literal["accept", "discard"]


CorrectionAction = TypeAliasType("CorrectionAction", BoundaryAction | WholeTextAction)

# Requests: what the browser asks Python to show. A wish is ignored once its text has gone.


class PickWish(TypedDict):
    """Asks for the contributions at a point."""

    do: Literal["pick"]
    text_id: str
    point: int


class FollowWish(TypedDict):
    """Asks that the paragraphs follow the answer (true), the model (false) or the default."""

    do: Literal["follow"]
    text_id: str
    answer: bool | None


class WeighWish(TypedDict):
    """Asks to try another weight for a cue."""

    do: Literal["weigh"]
    text_id: str
    cue: str
    weight: float


class CorpusWish(TypedDict):
    """Asks for the dialog that makes a corpus of the paragraphs."""

    do: Literal["corpus"]
    text_id: str


WorkbenchWish = TypeAliasType("WorkbenchWish", PickWish | FollowWish | WeighWish | CorpusWish)


class OpenedText(SourceText):
    """A pasted or uploaded text, with the boundaries of each answer set that it came with."""

    answers: dict[str, list[int]]
    author: str


class PageMemory(TypedDict):
    """What the browser keeps of the page, for the session that follows a reload or a restart."""

    chosen: dict[str, Any]
    offered_sets: list[str]
    opened: list[OpenedText]
    weights: dict[str, dict[str, list[float]]]  # the unsaved ones, by model and cue


class MemoryView(TypedDict):
    """What memory.js is sent. Until a session `is_restored`, it knows nothing of earlier ones."""

    memory: PageMemory
    is_restored: bool


class MemoryRequest(NumberedRequest):
    """Hands the memory back."""

    memory: PageMemory


class LostSession(TypedDict):
    """What the workbench tells a session that has replaced a lost one, so that it can carry on."""

    memory: PageMemory | None
    text_id: str
    point: int | None


class WorkbenchWishes(TypedDict, total=False):
    """The part of a request that says what the user wants, oldest wish first."""

    wishes: list[WorkbenchWish]
    restore: LostSession


class WorkbenchRequest(NumberedRequest, WorkbenchWishes):
    """A whole request."""


# The view: what Python sends back.


class SentenceGroup(TypedDict):
    """A semantic paragraph, as the numbers of its sentences from `first` to before `stop`."""

    first: int
    stop: int
    heading: str
    keywords: list[str]
    key_sentence: int
    speakers: list[str]  # in a transcript
    time: str  # or empty


class ToolButton(TypedDict):
    """A button above the text. One that has `is_on` is a switch."""

    action: Literal["accept", "discard", "follow_model", "follow_answer"]
    label: str
    is_on: NotRequired[bool]


class AccuracyTable(TypedDict):
    """How well the model's cuts match the answer. Each row begins with its name."""

    caption: str
    columns: list[str]
    rows: list[list[str]]


class CueRow(TypedDict):
    """One cue's contribution to a score, with the words that set it off."""

    cue: str
    label: str
    words: list[str]
    value: str
    weight: float
    amount: float


class OtherCuesRow(TypedDict):
    """The sum of the contributions that are too small to list."""

    label: str
    words: list[str]
    amount: float


class CueFamilyView(TypedDict):
    """The contributions of one family of cues. The base is the model's constant."""

    name: str
    label: str
    amount: float
    is_base: bool
    is_open: bool
    cues: list[CueRow | OtherCuesRow]


class PointView(TypedDict):
    """The selected point's score, and what it is made of. `change` is what a click would do."""

    number: int
    heading: str
    before: str
    after: str
    score: float
    standing: str
    change: Literal["add", "accept", "remove"]
    families: list[CueFamilyView]


class ChartLegends(TypedDict):
    """Each chart's legend, as pairs of a CSS class and a label."""

    scores: list[tuple[str, str]]
    chains: list[tuple[str, str]]


class ChartFigures(TypedDict):
    """The two charts of a text. Their marks have a point's number as their `customdata`."""

    scores: Figure
    chains: Figure


# How the model's cut at a point compares with the answer. It is "cut" if the text has no answer.
GapKind = TypeAliasType("GapKind", Literal["", "cut", "missed", "wrong", "right"])


class SegmentedTextView(TypedDict):
    """One text under one model. `gaps` and `boundaries` have an item for each point."""

    text_id: str
    words: Wording
    sentences: list[tuple[str, bool]]  # each with whether it starts a line
    steps: list[int]  # for each sentence, a bit for each step of the slider that keeps it
    attributions: list[str]  # for each sentence, whom a summary must name before it, or ""
    paragraphs: list[SentenceGroup]
    gaps: list[GapKind]
    boundaries: list[bool]
    tools: list[ToolButton]
    status: str
    figures: AccuracyTable
    legends: ChartLegends
    charts: ChartFigures
    point: PointView | None


class CorrectionBasis(ActionOnText):
    """What the browser needs to make a correction, with each point's offset into the text."""

    offsets: list[int]


class WorkbenchView(SegmentedTextView, CorrectionBasis, AnsweringView):
    """The whole view."""

    is_read_only: bool
