"""Splits an opinion about a thing into its two parts, as 部屋が狭い into 部屋 and 狭い."""

import re

from language.english_opinions import find_english_opinions
from language.japanese_opinions import find_japanese_opinions
from language.opinions import Stance, is_pair_key

# が is tried first, since the others are often part of a noun, as に is of おにぎり.
_SUBJECT = re.compile("(.+?)が(.+)")
_OTHER_PARTICLE = re.compile("(.+?)((?:から|[をにでとへもは]).+)")


def split_opinion(term: str) -> tuple[str, str] | None:
    """Give the thing and what is said of it, or None if the term is not such a pair.

    A particle other than が stays with what is said: 駅から近い gives 駅 and から近い.
    """
    if term.isascii():
        if not any(is_pair_key(opinion.key) for opinion in find_english_opinions(term)):
            return None
        first, second, *rest = term.split()
        return (first, " ".join(rest)) if rest else (second, first)
    opinions = [*find_japanese_opinions([term])]
    if not any(is_pair_key(opinion.key) for opinion in opinions):
        return None
    for opinion in opinions:
        if not is_pair_key(opinion.key) and term[: opinion.start].endswith("が"):
            return term[: opinion.start - 1], term[opinion.start :]
    # With another particle, a mere event is mostly a set phrase, such as 気になる.
    is_judgement = any(opinion.stance == Stance.JUDGEMENT for opinion in opinions)
    found = _SUBJECT.fullmatch(term) or (is_judgement and _OTHER_PARTICLE.fullmatch(term))
    return (found[1], found[2]) if found else None
