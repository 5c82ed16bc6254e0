"""The form in which a query's strings are looked for.

A pattern is a simplified string that is `respelled`, with a `GAP` for each space that a text may
leave out. Stored texts and the counts of forced compounds depend on `simplify`, so it stays apart.
"""

import re

import numpy as np
from numpy.typing import NDArray

from nanameyomi.search.substrings import GAP, Texts, simplify, to_units

# Latin letters that Unicode does not take for a plain letter with an accent, as they are typed.
_PLAIN_SPELLINGS = {
    "ß": "ss", "æ": "ae", "ð": "d", "ø": "o", "þ": "th", "đ": "d",
    "ħ": "h", "ı": "i", "ł": "l", "œ": "oe", "ŧ": "t",
}  # fmt: skip
_SPECIAL_LETTER = re.compile(f"[{''.join(_PLAIN_SPELLINGS)}]")
_SPECIAL_UNITS = to_units("".join(sorted(_PLAIN_SPELLINGS)))
_UNITS_AT_ONCE = 2**18  # what fits the processor's cache
# A space is needed between two letters of an alphabet, and between two digits.
_LETTER = "[a-zÀ-ӿ]"
_NEEDLESS_SPACE = re.compile(rf"(?!(?<={_LETTER}) {_LETTER}|(?<=\d) \d) ")


def to_pattern(folded: str) -> str:
    return _NEEDLESS_SPACE.sub(GAP, respelled(" ".join(simplify(folded).split())))


def to_regex(pattern: str) -> str:
    """Make a regular expression of a pattern, for a respelled text that may have runs of spaces."""
    return re.escape(pattern).replace(r"\ ", " +").replace(GAP, " *")


def respelled(simplified: str) -> str:
    """Write letters such as ß and ł as people type them: ss and l."""
    return _SPECIAL_LETTER.sub(lambda letter: _PLAIN_SPELLINGS[letter[0]], simplified)


def offsets_before_respelling(simplified: str) -> NDArray[np.intp]:
    """Map each offset into the respelled text, its end included, to the offset into this one."""
    lengths = np.ones(len(simplified) + 1, np.intp)
    for letter in _SPECIAL_LETTER.finditer(simplified):
        lengths[letter.start()] = len(_PLAIN_SPELLINGS[letter[0]])
    return np.repeat(np.arange(len(lengths)), lengths)


def texts_to_respell(texts: Texts) -> NDArray[np.intp]:
    """List the numbers of the texts that respelling changes, in ascending order."""
    lowest, highest = _SPECIAL_UNITS[[0, -1]]
    places = []
    for first in range(0, len(texts.units), _UNITS_AT_ONCE):
        units = texts.units[first : first + _UNITS_AT_ONCE]
        near = np.flatnonzero(units - lowest <= highest - lowest)  # lower units wrap around
        places.append(first + near[np.isin(units[near], _SPECIAL_UNITS)])
    return np.unique(texts.ends.searchsorted(np.concatenate(places)))
