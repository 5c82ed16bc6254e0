"""Cues from who speaks in a transcript. In any other text, all of them are 0."""

import re
from itertools import pairwise, starmap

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
N_ASKING_SENTENCES = 2  # at the end of a turn, in which its question is sought


def values(sentences: list[Sentence]) -> Values:
    """Compute the cues in `NAMES`."""
    found = np.zeros((len(NAMES), len(sentences)))
    for question, answer in find_exchanges(sentences):
        found[0, question.start] = 1
        found[1, answer.start : answer.start + 1] = 1
    return found[:, 1:]


def find_exchanges(sentences: list[Sentence]) -> list[tuple[range, range]]:
    """List each turn that asks, with the turn that answers it. The last answer may be empty."""
    if not (sentences and sentences[-1].speaker):
        return []
    end, speakers = len(sentences), [sentence.speaker for sentence in sentences]
    changes = (number for number in range(1, end) if speakers[number - 1] != speakers[number])
    turns = starmap(range, pairwise([0, *changes, end]))
    # An answer is taken out of the turns, so it is never read as a question too.
    return [
        (turn, next(turns, range(end, end)))
        for turn in turns
        if _asks(sentences[turn.start : turn.stop])
    ]


def _asks(turn: list[Sentence]) -> bool:
    return bool(_QUESTIONER.fullmatch(turn[0].speaker)) or any(
        _QUESTION.search("".join(word.surface for word in sentence.words[-_ENDING_WORDS:]))
        for sentence in turn[-N_ASKING_SENTENCES:]
    )
