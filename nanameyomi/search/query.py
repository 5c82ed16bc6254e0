"""What a typed query asks for. Every string is a query: nothing in it is ever an error."""

import re
from dataclasses import dataclass

from language.normalize import fold

# Signs and quotation marks count only at the edges of a word, since headlines are full of them.
# A Japanese keyboard types ー or − for the minus, and ” or “ for the quotation mark.
_PIECE = re.compile(
    r"""(?:(?P<sign>[-+−ー])(?=["“”]|[^\W\dー]))?
    (?:["“”](?P<phrase>[^"“”]*[^"“”\s][^"“”]*)["“”](?!\S) | (?P<word>\S+))""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Query:
    """Each piece is folded."""

    plain: tuple[str, ...]
    required: tuple[str, ...] = ()  # quoted phrases, and words after a plus
    excluded: tuple[str, ...] = ()


def parse(written: str) -> Query:
    plain, required, excluded = [], [], []
    for piece in _PIECE.finditer(fold(written)):
        words = " ".join((piece["phrase"] or piece["word"]).split())
        if piece["sign"] not in (None, "+"):
            excluded.append(words)
        elif piece["sign"] or piece["phrase"]:
            required.append(words)
        else:
            plain.append(words)
    return Query(*(tuple(dict.fromkeys(own)) for own in (plain, required, excluded)))
