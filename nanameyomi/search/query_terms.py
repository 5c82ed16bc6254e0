"""One word or phrase of a query, with the other ways in which articles write it."""

import re
from dataclasses import dataclass
from itertools import filterfalse, islice, product

import numpy as np
from numpy.typing import NDArray

from language.postings import find_words
from language.tokens import tokenize
from nanameyomi.search.index import SearchIndex
from nanameyomi.search.patterns import to_pattern

_MAX_SPELLINGS = 12  # each costs a scan, and the spellings of a phrase's words multiply
# As a mere string, such a variant would be found inside unrelated words: がん in がんばる.
_TOO_SHORT = re.compile(".|[ぁ-ゖァ-ヺー]{2,3}")


@dataclass(frozen=True)
class QueryTerm:
    spellings: list[str]  # as patterns; the first is as typed
    keys: NDArray[np.uint64]  # of its search words
    weights: NDArray[np.uint8]  # as in `SearchWords`
    word_spellings: list[str]  # of those words, as patterns
    is_one_word: bool  # so that any article with its token has it


def make_query_term(index: SearchIndex, folded: str, *, is_exact: bool = False) -> QueryTerm:
    """Analyse a word or phrase of a query, and gather the other spellings that articles use.

    An exact term gets no other spelling, and its search words serve only to rank.
    """
    tokens = tokenize([folded])
    words = find_words(tokens)
    if is_exact:
        return QueryTerm([to_pattern(folded)], words.key, words.weight, [], is_one_word=False)
    typed_variants = tokens.variants()
    token_keys = tokens.table["key"][np.searchsorted(tokens.offsets, words.start)].tolist()
    choices: list[list[str]] = []  # of each word, and of what lies between
    word_spellings, done = [], 0
    for key, start, stop in zip(token_keys, words.start.tolist(), words.stop.tolist(), strict=True):
        typed = tokens.text[start:stop]
        others = index.spellings(key) | {
            form for variant_key, form in typed_variants if variant_key == key
        }
        choices += [[tokens.text[done:start]], [typed, *sorted(others - {typed})]]
        word_spellings += [typed, *filterfalse(_TOO_SHORT.fullmatch, choices[-1][1:])]
        done = stop
    as_typed, *variants = map("".join, islice(product(*choices, [folded[done:]]), _MAX_SPELLINGS))
    spellings = [as_typed, *filterfalse(_TOO_SHORT.fullmatch, variants)]
    return QueryTerm(
        spellings=[*map(to_pattern, spellings)],
        keys=words.key,
        weights=words.weight,
        word_spellings=[*map(to_pattern, word_spellings)],
        is_one_word=len(words.key) == 1 and int(words.stop[0] - words.start[0]) == len(folded),
    )
