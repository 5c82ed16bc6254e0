"""Makes a short list of keywords say as much as it can."""

from collections.abc import Iterable, Mapping

# A compound stands in for a word inside it if it is in this share of the word's articles.
_COMPOUND_SHARE = 0.6


def widest(word: str, frequency: Mapping[str, float]) -> str:
    """The longest of these words that it mostly stands in, which may be itself."""
    least = _COMPOUND_SHARE * frequency[word]
    return max((other for other, n in frequency.items() if word in other and n >= least), key=len)


def without_overlaps(words: Iterable[str], n: int) -> list[str]:
    """The first `n`, passing over any that holds an earlier one or is a part of it."""
    chosen: list[str] = []
    for word in words:
        if len(chosen) == n:
            break
        if not any(word in other or other in word for other in chosen):
            chosen.append(word)
    return chosen
