"""Finds what one version of a text changes in another."""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, NamedTuple

from language.sentences import split_sentences

# Runs of one script stand in for words.
_WORD = re.compile(r"[A-Za-z\d]+(?:[-.,'][A-Za-z\d]+)*|[ァ-ヺー]+|[一-鿿々]{1,4}|.", re.DOTALL)
# Changed sentences are compared word by word if they are this short and have this much in common.
_MAX_LENGTH, _MIN_LIKENESS = 2000, 0.4
_MAX_ISLAND = 2  # characters that two changes may have between them and still be shown as one


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def differences(old: str, new: str) -> list[Change]:
    """List the stretches that are the same, removed or added, in reading order.

    The same and removed ones together spell `old`, and the same and added ones spell `new`.
    """
    changes = []
    for before, after in _pair_up(_sentences(old), _sentences(new)):
        pairs = [(before, after)]
        if before != after and len(before) + len(after) <= 2 * _MAX_LENGTH:
            in_words = _pair_up(_WORD.findall(before), _WORD.findall(after))
            n_same = sum(len(one) for one, other in in_words if one == other)
            if 2 * n_same >= _MIN_LIKENESS * (len(before) + len(after)):
                pairs = _without_islands(in_words)
        for one, other in pairs:
            same = [Change("same", one)]
            changes += same if one == other else [Change("removed", one), Change("added", other)]
    return [change for change in changes if change.text]


def _without_islands(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Join two changes across a tiny shared stretch, such as a particle that both happen to use."""
    joined: list[tuple[str, str]] = []
    for place, (one, other) in enumerate(pairs):
        is_changed = one != other or (len(one) <= _MAX_ISLAND and 0 < place < len(pairs) - 1)
        if is_changed and joined and joined[-1][0] != joined[-1][1]:
            joined[-1] = (joined[-1][0] + one, joined[-1][1] + other)
        else:
            joined.append((one, other))
    return joined


def _sentences(text: str) -> list[str]:
    """Cut a text into its sentences and the gaps between them, which together are the text."""
    edges = sorted({0, len(text), *(edge for span in split_sentences(text) for edge in span[:2])})
    return [text[start:stop] for start, stop in pairwise(edges)]


def _pair_up(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    # Junk detection keeps long texts from taking quadratic time on their line breaks.
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [("".join(old[a:b]), "".join(new[c:d])) for _, a, b, c, d in steps]
