"""Parses a typed query. Every string is a query: nothing in it is ever an error.

The grammar is in docs/search.md.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from language.normalize import fold
from nanameyomi.search.brackets import CLOSE, CORNERED, MINUS_SIGNS, OPEN, QUOTED, mark_groups

# Where no word comes before it, as at the start of a query, -3度 means the number.
_SIGN = rf"(?:\+|(?!(?:^|(?<={OPEN}\s)|(?<=\sOR\s)).\d)[{MINUS_SIGNS}])"
# Signs and quotation marks count only at the edges of a word, since headlines are full of them.
_TOKEN = re.compile(
    rf"""(?:(?P<sign>{_SIGN})(?=["“”〝「({OPEN}]|[^\Wー]))?
    (?:(?P<quoted>{QUOTED})(?!\S)
    | (?P<cornered>{CORNERED})(?!\S)
    | (?P<word>\S+))""",
    re.VERBOSE,
)
_GLUED_PHRASE = re.compile(rf"[、,]?((?:(?<![^\s(]){_SIGN})?{QUOTED})[、,]?")
_GLUED_OR = re.compile(r'(?<=[\s)"“”〟」])OR(?=[\s("“”〝「])')
# With no more than this outside the quotation marks it is no headline, and needs no spaces.
_MAX_UNQUOTED = 6
_MIN_HEADLINE_LENGTH = 12  # a shorter query was typed, so its dashes are meant as signs


@dataclass(frozen=True)
class Piece:
    """A word or a phrase."""

    text: str  # folded
    is_signed: bool = False  # follows a sign, or stands in brackets that do
    is_phrase: bool = False  # in quotation marks or 「」
    is_exact: bool = False  # in quotation marks, which ask for this very spelling

    @property
    def is_plain(self) -> bool:
        """Whether an article can be a partial hit without it."""
        return not (self.is_signed or self.is_exact)


@dataclass(frozen=True)
class AllOf:
    clauses: tuple["Clause", ...]


@dataclass(frozen=True)
class AnyOf:
    clauses: tuple["Clause", ...]


@dataclass(frozen=True)
class Not:
    clause: "Clause"  # all of its pieces are signed


Clause = Piece | AllOf | AnyOf | Not


def parse(
    written: str, is_in_articles: Callable[[str], bool] = lambda text: False
) -> Clause | None:
    """Parse a query, or give None for a blank one.

    `is_in_articles` tells whether any article has a folded string. If one has it just as typed, its
    brackets and dashes are taken for punctuation and not for operators.
    """
    folded = " ".join(fold(written).split())
    as_words = _combine(AllOf, map(Piece, folded.split()))
    text = _GLUED_OR.sub(" OR ", folded)
    if len("".join(_GLUED_PHRASE.sub("", text).split())) <= _MAX_UNQUOTED:
        text = _GLUED_PHRASE.sub(r" \1 ", text)
    text = " ".join(mark_groups(text, is_in_articles).split())
    query = _read_group(_TOKEN.finditer(text), is_signed=False)
    if query is None:
        return as_words
    # A pasted headline may have a dash or a NOT of its own. It is then in the articles.
    found = [*pieces(query)]
    may_be_pasted = (
        len(written) >= _MIN_HEADLINE_LENGTH
        and any(piece.is_plain for piece, _ in found)
        and not all(is_wanted for _, is_wanted in found)
    )
    return as_words if may_be_pasted and is_in_articles(folded) else query


def pieces(clause: Clause, is_wanted: bool = True) -> Iterator[tuple[Piece, bool]]:
    """Yield each piece of a clause, and whether it is wanted rather than excluded."""
    if isinstance(clause, Piece):
        yield clause, is_wanted
    elif isinstance(clause, Not):
        yield from pieces(clause.clause, not is_wanted)
    else:
        for inner in clause.clauses:
            yield from pieces(inner, is_wanted)


def _read_group(tokens: Iterator[re.Match[str]], *, is_signed: bool) -> Clause | None:
    """Reads up to the closing bracket. An operator that lacks an operand is passed over."""
    choices: list[list[Clause]] = []
    follows_or = follows_not = False
    for token in tokens:
        if token[0] == CLOSE:
            break
        if token[0] in ("OR", "AND", "NOT"):
            follows_or |= token[0] == "OR" and bool(choices)
            follows_not ^= token[0] == "NOT"
            continue
        has_sign = is_signed or follows_not or bool(token["sign"])
        is_group = token["word"] == OPEN
        clause = _read_group(tokens, is_signed=has_sign) if is_group else _piece(token, has_sign)
        if clause is not None:
            if not follows_or:
                choices.append([])
            has_minus = token["sign"] not in (None, "+")
            choices[-1].append(Not(clause) if has_minus != follows_not else clause)
            follows_or = False
        follows_not = False
    return _combine(AllOf, (_combine(AnyOf, operands) for operands in choices))


def _piece(token: re.Match[str], is_signed: bool) -> Piece:
    if token["word"]:
        return Piece(token["word"], is_signed)
    # 「」 is Japanese punctuation too, so it keeps words together but does not require them.
    text = (token["quoted"] or token["cornered"])[1:-1].strip()
    return Piece(text, is_signed, is_phrase=True, is_exact=bool(token["quoted"]))


def _combine(kind: type[AllOf] | type[AnyOf], clauses: Iterable[Clause | None]) -> Clause | None:
    """Join clauses, leaving out repeats and brackets that change nothing."""
    flat: list[Clause] = []
    for clause in filter(None, clauses):
        flat += clause.clauses if isinstance(clause, kind) else [clause]
    distinct = tuple(dict.fromkeys(flat))
    return kind(distinct) if len(distinct) > 1 else next(iter(distinct), None)
