"""Finds what short texts say about things: verbs, adjectives and their negation.

An *opinion* is a predicate in its dictionary form (狭い, 良くない, not clean), or a thing with
what is said of it (部屋が狭い). `japanese_opinions` and `english_opinions` hold the grammar.
"""

from enum import IntEnum
from typing import NamedTuple


class Stance(IntEnum):
    """How much of a view an opinion takes, from least to most."""

    PLAIN_VERB = 0  # 泊まる, which makes a poor name for a branch
    EVENT = 1  # 疲れが取れる, which news is full of too
    JUDGEMENT = 2  # an adjective, a negation or a wish


class Opinion(NamedTuple):
    """One occurrence of an opinion. 部屋も狭くて gives two: 狭い and 部屋が狭い."""

    start: int  # offsets into the text
    stop: int
    spelling: str  # as it is shown, which need not be as it was written
    key: str  # shared by its inflections and spellings
    stance: Stance = Stance.JUDGEMENT
    # A noun phrase that ends at this offset is not counted, since the opinion takes its place.
    # Otherwise 満足できない would count as 満足. It is 0 if there is no such noun.
    replaces_noun_at: int = 0


def pair_key(thing: str, predicate: str) -> str:
    """Return the key of a thing with what is said of it, whatever grammar links the two."""
    return f"{thing}\t{predicate}"


def is_pair_key(key: str) -> bool:
    """Return whether `pair_key` made this key."""
    return "\t" in key
