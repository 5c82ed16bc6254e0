"""Tells which texts contain what a user typed, for every filter and finder in the product.

Texts are compared as the search compares a quoted phrase, so that the same typing finds the same
things everywhere: width, case, accents, dashes and the old forms in names do not matter.
"""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from language.normalize import LINE_END, fold
from nanameyomi.search.patterns import respelled, to_pattern, to_regex
from nanameyomi.search.substrings import simplify

# Folding many texts as one is several times quicker than folding each. They are joined by a
# noncharacter, which folding leaves alone, and by a line end, at which `fold` starts a new piece.
_NONCHARACTER = "\uffff"
_SEPARATOR = _NONCHARACTER + LINE_END


def contains(texts: Iterable[str], typed: str) -> NDArray[np.bool_]:
    """Tell for each text whether it contains the typed string. Every text contains a blank one.

    Example:
        >>> contains(["ＮＨＫニュース", "髙橋", "朝刊"], "nhk").tolist()
        [True, False, False]
    """
    joined = "".join([text.replace(_NONCHARACTER, " ") + _SEPARATOR for text in texts])
    comparable = respelled(simplify(fold(joined))).split(_SEPARATOR)[:-1]
    search = re.compile(to_regex(to_pattern(fold(typed.replace(_NONCHARACTER, " "))))).search
    return np.array([search(text) is not None for text in comparable], np.bool_)
