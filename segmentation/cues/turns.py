"""Cues from who speaks in a transcript. In any other text, all of them are 0."""

import re
from itertools import pairwise

import numpy as np

from language.words import Sentence
from segmentation.cues import Values

# Set by reasoning, as no labelled dialogues were at hand: a new question often brings a new
# subject, and an answer belongs with its question.
FIXED = {"next/question_turn": 1.5, "next/answer_turn": -5.0}
NAMES = [*FIXED]

_QUESTIONER = re.compile(r"[QＱ][\d０-９]*|問|質問")
_QUESTION = re.compile(
    r"(?:\?\W*|(?:す|しょう|せん|た)か\W*|(?:伺い|お尋ね|お聞かせ|お答えく|教えて|答弁を|見解を).{0,8})$"
)
_ENDING_WORDS = 10
_CLOSING_SENTENCES = 2  # of a turn, in which its question is sought


def values(sentences: list[Sentence]) -> Values:
    """Compute the cues in `NAMES`."""
    found = np.zeros((len(NAMES), len(sentences)))
    if sentences[-1].speaker:
        changes = (
            n for n in range(1, len(sentences)) if sentences[n - 1].speaker != sentences[n].speaker
        )
        is_asked = False
        for start, stop in pairwise([0, *changes, len(sentences)]):
            asks = _asks(sentences[start:stop])
            found[:, start] = asks and not is_asked, is_asked
            is_asked = asks and not is_asked
    return found[:, 1:]


def _asks(turn: list[Sentence]) -> bool:
    return bool(_QUESTIONER.fullmatch(turn[0].speaker)) or any(
        _QUESTION.search("".join(word.surface for word in sentence.words[-_ENDING_WORDS:]))
        for sentence in turn[-_CLOSING_SENTENCES:]
    )
