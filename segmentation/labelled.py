"""Texts with known boundaries, in one answer set or several."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from language.sentences import LINE_BREAK
from language.strings import to_code_points
from language.words import unwrap
from segmentation.analysis import AnalysedText, fingerprint
from segmentation.cues import Indices
from segmentation.errors import SegmentationError
from segmentation.model import FINGERPRINT_LENGTH, Cuts
from segmentation.thesaurus import Thesaurus

UNNAMED, MAJORITY = "", "majority"

_MARKER = re.compile(
    r"([-=*_~#+－＝＊＿＃─━―〜～]\s*){3,}|([*＊※◇◆□■○●◎△▲▽▼☆★×§⁂]\s*)+"  # a rule or an ornament
    r"|[#＃]{1,6}\s.*|[#＃]{1,6}[^\x00-\x7f][^。]{0,60}|==+[^=].*==+"  # Markdown and wiki headings
    r"|[■□◆◇§][^。]{1,60}|【[^】。]{1,60}】"  # headings as newspapers set them
    r"|[(（]?[\d一二三四五六七八九十]{1,3}[)）.．]?|第[\d一二三四五六七八九十]{1,3}[章節部](\s[^。]{0,60})?"
)
_MAX_MARKER_LENGTH = 200  # characters; a longer line is prose, however it begins
# What two copies of a text may differ in: white space, and marks that combine with a letter.
_NOT_LETTERS = np.r_[
    [code for code in range(0x3001) if chr(code).isspace()],
    0x300:0x370, 0x1160:0x1200, 0x200B, 0x3099, 0x309A, 0xFEFF,
]  # fmt: skip


@dataclass(frozen=True)
class LabelledText:
    """A text with the boundaries that each answer set gives it. It may have none."""

    id: str
    title: str
    text: str
    # By answer set, the offsets at which a new semantic paragraph begins. Empty if unlabelled.
    answers: dict[str, tuple[int, ...]] = field(default_factory=dict)
    author: str = ""

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.text)


@dataclass(frozen=True, eq=False)
class Example:
    """A text as it is trained on or tested, with one answer."""

    source: LabelledText
    text: AnalysedText
    truth: Cuts
    n_boundaries: int  # with any that lie inside a sentence, where no point can find them
    n_line_breaks: Indices  # at each point, before they were removed


def short_id(text: str) -> str:
    """Make an id for a text that came without one, such as a pasted text."""
    return fingerprint(text)[:FINGERPRINT_LENGTH]


def join_sections(sections: Iterable[Iterable[str]]) -> tuple[str, tuple[int, ...]]:
    """Join paragraphs into a text, and give where each section after the first begins.

    Each paragraph is a line. Blank lines are dropped, so that nothing in the text gives its
    boundaries away.
    """
    filled = ["\n".join(line for line in lines if line.strip()) for lines in sections]
    filled = [section for section in filled if section]
    starts = np.cumsum([len(section) + 1 for section in filled[:-1]], dtype=np.intp)
    return "\n".join(filled), tuple(starts.tolist())


def split_at_markers(text: str) -> list[list[str]] | None:
    """Group the lines between marker lines and headings. Give None if there are no two groups."""
    sections: list[list[str]] = [[]]
    lines = LINE_BREAK.split(text)
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        bullet = line.strip()[:1]
        is_list = bullet in "■□◆◇【" and bullet in (above.strip()[:1], below.strip()[:1])
        if len(line) < _MAX_MARKER_LENGTH and _MARKER.fullmatch(line.strip()) and not is_list:
            sections.append([])
        else:
            sections[-1].append(line)
    return sections if sum(any(map(str.strip, lines)) for lines in sections) > 1 else None


def merge_answers(texts: Iterable[LabelledText]) -> list[LabelledText]:
    """Merge the copies of each text. Their unnamed answers become sets 1, 2 and so on."""
    merged: dict[str, LabelledText] = {}
    for text in texts:
        first = merged.setdefault(text.fingerprint, replace(text, answers={}))
        for name, offsets in text.answers.items():
            free, number = name or "1", 1
            while free in first.answers:
                free = f"{name} {(number := number + 1)}".lstrip()
            first.answers[free] = tuple(move_offsets(offsets, text.text, first.text).tolist())
    return list(merged.values())


def answer_sets(texts: Sequence[LabelledText]) -> list[str]:
    """List the names of the answer sets, and last the majority if there are several."""
    names = list(dict.fromkeys(name for text in texts for name in text.answers))
    return [*names, MAJORITY] if len(names) > 1 and MAJORITY not in names else names


def boundaries(
    text: LabelledText, answers: str = MAJORITY, voters: Sequence[str] = ()
) -> tuple[int, ...] | None:
    """Give one set's offsets, or those that most voters chose. None means no answer."""
    if answers in text.answers or answers != MAJORITY:
        return text.answers.get(answers)
    ballots = [offsets for name, offsets in text.answers.items() if name in voters or not voters]
    votes = Counter(
        at for ballot in ballots for at in set(move_offsets(ballot, text.text, text.text).tolist())
    )
    return tuple(sorted(at for at, n in votes.items() if 2 * n > len(ballots))) if ballots else None


def analyse(text: LabelledText, thesaurus: Thesaurus, *, keep_line_breaks: bool) -> AnalysedText:
    return AnalysedText(text.text if keep_line_breaks else unwrap(text.text), thesaurus)


def make_example(source: LabelledText, text: AnalysedText, offsets: Sequence[int]) -> Example:
    """Carry offsets into the source over to the points of its analysed text.

    The two texts may differ in white space, as when the line breaks have been removed.
    """
    starts = np.unique(move_offsets(offsets, source.text, text.text))
    first = text.sentences[0].start if text.sentences else 0
    n_boundaries = np.count_nonzero((starts > first) & (starts < len(text.text)))
    n_line_breaks = text.n_line_breaks
    if text.text != source.text:
        line_starts = [match.end() for match in LINE_BREAK.finditer(source.text)]
        n_line_breaks = np.isin(text.offsets, move_offsets(line_starts, source.text, text.text)) * 1
    return Example(source, text, np.isin(text.offsets, starts), int(n_boundaries), n_line_breaks)


def examples_of(
    texts: Sequence[tuple[LabelledText, AnalysedText]], answers: str, voters: Sequence[str] = ()
) -> list[Example]:
    """Make examples of the texts that have this answer and at least one point."""
    known = answer_sets([source for source, _ in texts])
    for name in (answers, *voters):
        if name not in (*known, MAJORITY):
            raise SegmentationError("no_such_answers", name=name, known=", ".join(known))
    return [
        make_example(source, text, offsets)
        for source, text in texts
        if text.n_points and (offsets := boundaries(source, answers, voters)) is not None
    ]


def move_offsets(offsets: Sequence[int], source: str, target: str) -> Indices:
    """Carry offsets over to a copy of the text that has other white space.

    Each goes to the first letter at or after it. For example, offset 2 in "a\\n\\nb" becomes 1 in
    "ab".
    """
    old, new = (
        np.flatnonzero(~np.isin(to_code_points(text), _NOT_LETTERS)) for text in (source, target)
    )
    moved: Indices = np.append(new, len(target))[np.searchsorted(old, offsets).clip(max=len(new))]
    return moved
