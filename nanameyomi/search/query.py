"""What a typed query asks for. Every string is a query: nothing in it is ever an error."""

import re
from dataclasses import dataclass, field

from language.normalize import fold

_QUOTED = r'["“”〝][^"“”〝〟]*[^"“”〝〟\s][^"“”〝〟]*["“”〟]'
# A Japanese keyboard types ー or − for the minus. A query that begins with -3度 means the number.
_SIGN = r"(?:\+|(?!^.\d)[-−ー‐–])"
# Signs and quotation marks count only at the edges of a word, since headlines are full of them.
_PIECE = re.compile(
    rf"""(?:(?P<sign>{_SIGN})(?=["“”〝「]|[^\Wー]))?
    (?:(?P<phrase>{_QUOTED})(?!\S)
    | (?P<bracketed>「\s*[^「」\s][^「」]*」)(?!\S)
    | (?P<word>\S+))""",
    re.VERBOSE,
)
_GLUED = re.compile(rf"[、,]?((?:(?<!\S){_SIGN})?{_QUOTED})[、,]?")
# With no more than this outside the quotation marks it is no headline, and needs no spaces.
_MAX_UNQUOTED = 6


@dataclass(frozen=True)
class Query:
    """Each piece is folded."""

    plain: tuple[str, ...]
    required: tuple[str, ...] = ()  # quoted phrases, and words after a plus
    excluded: tuple[str, ...] = ()
    quoted: frozenset[str] = frozenset()  # of those two
    alternatives: dict[str, list[str]] = field(default_factory=dict)  # what follows a piece by OR


def parse(written: str) -> Query:
    text = fold(written).strip()
    if len("".join(_GLUED.sub("", text).split())) <= _MAX_UNQUOTED:
        text = _GLUED.sub(r" \1 ", text).strip()
    plain: list[str] = []
    required: list[str] = []
    excluded: list[str] = []
    quoted: set[str] = set()
    alternatives: dict[str, list[str]] = {}
    pieces, first = [*_PIECE.finditer(text)], ""
    is_or = [own[0] == "OR" and 0 < place < len(pieces) - 1 for place, own in enumerate(pieces)]
    for piece, is_operator, follows_one in zip(pieces, is_or, [False, *is_or], strict=False):
        # 「」 is Japanese punctuation too, so it keeps words together but does not require them.
        words = piece["word"] or " ".join((piece["phrase"] or piece["bracketed"])[1:-1].split())
        if follows_one and not is_operator and not piece["sign"]:
            alternatives.setdefault(first, []).append(words)
        elif not is_operator:
            is_excluded = piece["sign"] not in (None, "+")
            is_plain = not (piece["sign"] or piece["phrase"])
            (excluded if is_excluded else plain if is_plain else required).append(first := words)
            if not (is_plain or piece["word"]):
                quoted.add(words)
    return Query(
        _distinct(plain), _distinct(required), _distinct(excluded), frozenset(quoted), alternatives
    )


def _distinct(pieces: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pieces))
