"""Tidies a short list of keywords, so that none is a fragment or repeats another."""

from collections.abc import Iterable, Mapping

# A compound stands in for a word inside it if it is in this share of the word's articles.
_COMPOUND_SHARE = 0.6


def widest(word: str, frequency: Mapping[str, float]) -> str:
    """Return the longest compound in `frequency` that the word is usually part of, or the word.

    For example, 首脳 becomes 首脳会談 if most of the articles with 首脳 have 首脳会談.
    """
    least = _COMPOUND_SHARE * frequency[word]
    return max((other for other, n in frequency.items() if word in other and n >= least), key=len)


def without_overlaps(words: Iterable[str], n: int) -> list[str]:
    """Return the first `n` words, skipping any that contains an earlier one or is contained in it.

    For example, 地震, 地震速報, 津波 becomes 地震, 津波.
    """
    chosen: list[str] = []
    for word in words:
        if len(chosen) == n:
            break
        if not any(word in other or other in word for other in chosen):
            chosen.append(word)
    return chosen
