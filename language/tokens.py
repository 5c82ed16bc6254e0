"""Turns a batch of texts into one array of tokens, which gives both phrases and search words."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from language.lexicon import Lexicon, Loanword
from language.memo import memoized
from language.normalize import LINE_END, SPACE, fold, prepare
from language.strings import offsets_of

# Folding leaves none in a text, so nothing can match across two texts.
TEXT_END = "\0"
# Rules look at a noun's neighbours. Sentence ends after each text keep them inside that text.
_PADDING = 3
_LINE_END_TAG = f"{LINE_END}\t0\n"  # its part is told by its surface, whatever its context id
_AFTER_SURFACE = re.compile(r"\t\d+\n")

_lexicon = cache(Lexicon)
_lexicon_lock = threading.Lock()


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, end to end. They cover `text` without gaps."""

    text: str  # the folded texts, each followed by `TEXT_END` and some blanks
    prepared: list[str]  # each text as the tagger read it, with the same offsets as `text`
    table: NDArray[np.void]  # of `lexicon.TOKEN`
    offsets: NDArray[np.intp]  # (n_tokens + 1,), into `text`
    text_starts: NDArray[np.intp]  # (n_texts + 1,)
    headline_stops: NDArray[np.intp]

    def variants(self) -> set[tuple[int, str]]:
        """Return (key, spelling) pairs for the Japanese words that are not spelt the standard way.

        A text with 子ども gives its key twice: once with 子ども, and once with 子供.
        """
        table, known = self.table, _lexicon().variants
        unusual = np.unique(table["spelling"][table["spelling"] != table["key"]])
        return {pair for spelling in unusual.tolist() for pair in known.get(spelling, ())}


def tokenize(texts: Sequence[str]) -> Tokens:
    """Normalise and tag the texts. The first line of each is taken for its headline."""
    lines = [text.partition("\n") for text in texts]
    pairs = [(fold(first), fold(end + others)) for first, end, others in lines]
    folded = [headline + body for headline, body in pairs]
    prepared = [prepare(text) + LINE_END * _PADDING for text in folded]
    with _lexicon_lock:
        table = _lexicon().tokenize(prepared)
    return _tokens(folded, prepared, table, [len(headline) for headline, _ in pairs])


def tokens_of_tags(tagged: Sequence[str]) -> Tokens:
    """Do as `tokenize` for texts without headlines, given as the output of `Tagger.tag`."""
    prepared = [_AFTER_SURFACE.sub("", tags) + LINE_END * _PADDING for tags in tagged]
    folded = [text[:-_PADDING].replace(SPACE, " ") for text in prepared]
    with _lexicon_lock:
        table = _lexicon().read((_LINE_END_TAG * _PADDING).join([*tagged, ""]))
    return _tokens(folded, prepared, table, [0] * len(tagged))


def _tokens(
    folded: list[str], prepared: list[str], table: NDArray[np.void], headline_lengths: list[int]
) -> Tokens:
    text_starts = offsets_of(np.array([len(text) for text in prepared]))
    return Tokens(
        text=TEXT_END.ljust(_PADDING).join([*folded, ""]),
        prepared=prepared,
        table=table,
        offsets=offsets_of(table["length"]),
        text_starts=text_starts,
        headline_stops=text_starts[:-1] + np.array(headline_lengths, int),
    )


@memoized
def look_up_loanword(katakana: str) -> Loanword:
    """Call `Lexicon.loanword` on the shared lexicon, from any thread."""
    with _lexicon_lock:
        return _lexicon().loanword(katakana)


@memoized
def look_up_names(run: str) -> tuple[tuple[str, ...], bool]:
    """Call `Lexicon.names` on the shared lexicon, from any thread."""
    with _lexicon_lock:
        return _lexicon().names(run)
