"""Holds a text's words as arrays, so that most cues need no loop over them."""

import re
import struct
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.hashing import hash_string
from language.memo import memoized
from language.strings import offsets_of, to_code_points
from language.words import LATIN, NAME, NUMBER, SYMBOL, Sentence, Word
from segmentation.grammar import CLOSING_QUOTES, OPENING_QUOTES


class WordForm(IntEnum):
    """The ways to write a word down, from particular to general. Classes are in angle brackets."""

    LEMMA = 0
    PATTERN = 1  # a class for a content word, else the lemma
    CLASS = 2
    SLOT = 3  # like the pattern, with one class for all parts of a noun phrase
    INFLECTION = 4


_FLAGS = (
    "is_noun", "is_content", "is_symbol", "is_comma", "ends_topic", "ends_prose",
    "past", "polite", "first_person", "quote", "list_item", "bullet",
    "is_nominal", "wa", "ga", "mo", "is_latin", "is_name", "is_capitalised", "joins_compound",
)  # fmt: skip
RECORD = np.dtype(
    [
        ("hashes", np.uint64, len(WordForm)),  # of each form and a space after it
        ("year", np.int16),  # or 0
        ("n_characters", np.int16),  # of the surface
        ("lengths", np.uint8, len(WordForm)),
        ("quoting", np.int8),  # 1 if it opens a quotation, -1 if it closes one
        *((flag, np.bool_) for flag in _FLAGS),
    ]
)
_PACKED = struct.Struct(f"={len(WordForm)}Qhh{len(WordForm)}Bb{len(_FLAGS)}s")
# Each flag is one byte of a number, so a word's flags are those of its traits joined by `|`.
_FLAG = {flag: 1 << 8 * place for place, flag in enumerate(_FLAGS)}

MAX_TOPIC_WORDS = 12
_UNMARKED_TOPIC_WORDS = 4
_MAX_LEMMA_LENGTH = 20  # characters that are read
_CLASS_NAMES = {"普通名詞": "名詞", NAME: NAME, NUMBER: "数"}
_TELLING_USES = {"人名": "人名", "地名": "地名", "副詞可能": "時", "助数詞可能": "単位"}
_NOUN_PARTS = {"名詞", "接頭辞", "接尾辞"}
_NOMINALS = {"名詞", "代名詞", "接尾辞", "記号", LATIN}
_PARTICLE_FLAGS = {"は": _FLAG["wa"], "が": _FLAG["ga"], "も": _FLAG["mo"]}
# What a space adds to a hash when it is the last of so many characters.
_SPACE_HASHES = np.array([hash_string(" ".rjust(size, "\0")) for size in range(32)], np.uint64)
_YEAR = re.compile(r"1\d{3}|20\d\d")


def _flags_by(**spellings: Iterable[str]) -> dict[str, int]:
    """Turn the spellings that set each flag into the flags that each spelling sets."""
    flags: dict[str, int] = {}
    for flag, listed in spellings.items():
        flags |= {spelling: flags.get(spelling, 0) | _FLAG[flag] for spelling in listed}
    return flags


_BY_SURFACE = _flags_by(is_comma="、,", ends_topic="は、,")
_BY_LEMMA = _flags_by(
    past=["た"],
    polite=["ます", "です"],
    first_person=["わたくし", "わたし", "ぼく", "おれ", "i", "my", "me"],
)
_BY_FIRST_CHARACTER = _flags_by(quote='「『“"', list_item="-・*•", bullet="■□◆◇●○◎★☆#【")
_BY_LAST_CHARACTER = _flags_by(ends_prose='。.!?、,―」』”"')


class WordTable:
    """The words of a text, numbered through it, with a `RECORD` for each.

    A sentence may have no words, as when it was only a web address.
    """

    def __init__(self, sentences: list[Sentence]) -> None:
        self.words = [*chain.from_iterable(sentence.words for sentence in sentences)]
        self.records = np.frombuffer(b"".join(map(_record, self.words)), RECORD)
        self.sizes = np.array([len(sentence.words) for sentence in sentences], np.intp)
        edges = offsets_of(self.sizes)
        self.start, self.stop = edges[:-1], edges[1:]  # by sentence
        self.sentence = np.repeat(np.arange(len(sentences)), self.sizes)  # by word
        self.from_start = np.arange(len(self.words)) - self.start[self.sentence]
        self.from_end = self.sizes[self.sentence] - 1 - self.from_start

        # The topic words say what a sentence is about: those up to an early は or comma.
        markers = np.append(np.flatnonzero(self.records["ends_topic"]), len(self.words))
        marked = markers[np.searchsorted(markers, self.start)] + 1
        is_early = marked <= np.minimum(self.start + MAX_TOPIC_WORDS, self.stop)
        unmarked = np.minimum(self.start + _UNMARKED_TOPIC_WORDS, self.stop)
        self.topic_stop = np.where(is_early, marked, unmarked)
        self.in_topic = np.arange(len(self.words)) < self.topic_stop[self.sentence]

        # Where a sentence's closing punctuation begins.
        worded = np.append(0, np.flatnonzero(~self.records["is_symbol"]) + 1)
        last = worded[np.searchsorted(worded, self.stop, side="right") - 1]
        self.predicate_stop = np.maximum(last, self.start)

    def lemma_hashes(self, words: NDArray[np.intp]) -> NDArray[np.uint64]:
        """Give the `hash_string` of these words' lemmas, without the space that records add."""
        lengths = self.records["lengths"][words, WordForm.LEMMA]
        return np.asarray(self.records["hashes"][words, WordForm.LEMMA] - _SPACE_HASHES[lengths])

    @cached_property
    def written(self) -> str:
        """The words' surfaces in a row, without spaces."""
        return "".join([word.surface for word in self.words])

    @cached_property
    def code_points(self) -> NDArray[np.uint32]:
        return to_code_points(self.written)

    @cached_property
    def character_offsets(self) -> NDArray[np.intp]:
        """Where each word starts in `written`, and lastly where that ends."""
        return offsets_of(self.records["n_characters"])

    @cached_property
    def is_quoted(self) -> NDArray[np.bool_]:
        """Whether each word is inside quotation marks that open in its sentence."""
        quoting = self.records["quoting"]
        # Each sentence starts far below the last, so its lowest level so far is outside quotes.
        depth = quoting.cumsum() - self.sentence * len(quoting)
        return np.asarray(depth > np.minimum.accumulate(depth - quoting))

    def characters(self, words: slice) -> tuple[NDArray[np.uint32], NDArray[np.int16]]:
        """Give the code points of these words in a row, and how many each word has."""
        start, stop = self.character_offsets[[words.start, words.stop]]
        return self.code_points[start:stop], self.records["n_characters"][words]

    def spell(self, start: int, stop: int) -> str:
        """Write a run of words with the spaces that they have in the text."""
        words = self.words[start:stop]
        return "".join([" " * word.follows_space + word.surface for word in words]).lstrip()

    def has(self, is_wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Tell for each sentence whether it has a wanted word, given a mark for each word."""
        return np.bincount(self.sentence[is_wanted], minlength=len(self.sizes)) > 0


def forms(word: Word) -> tuple[str, ...]:
    """Write a word in each `WordForm`. As a pattern, for example, 灯台 is `<名詞>`."""
    lemma = word.lemma[:_MAX_LEMMA_LENGTH]
    return tuple(form or lemma for form in _grammar(_GRAMMAR_OF(word)).forms)


@memoized
def hash_phrase(phrase: str) -> int:
    """Hash forms with spaces between them, to the same number as the run of words has."""
    return hash_string(phrase + " ")


class _Grammar(NamedTuple):
    """What the words of one grammar share. A form is empty where each has its lemma."""

    forms: tuple[str, ...]
    hashes: tuple[int, ...]
    lengths: tuple[int, ...]
    flags: int


_GRAMMAR_OF = attrgetter("category", "kind", "use", "form", "is_content", "is_noun")


@memoized
def _grammar(fields: tuple[str, str, str, str, bool, bool]) -> _Grammar:
    category, kind, use, form, is_content, is_noun = fields
    name = _CLASS_NAMES.get(kind, category)
    lemma = f"<{name}>" if kind == NUMBER else ""
    pattern = f"<{name}>" if is_content else lemma
    word_class = lemma if category == SYMBOL else f"<{_TELLING_USES.get(use, name)}>"
    slot = "<名詞句>" if category in _NOUN_PARTS else pattern
    written = lemma, pattern, word_class, slot, f"<{form or category}>"
    flags = {
        "is_noun": is_noun,
        "is_content": is_content,
        "is_symbol": category == SYMBOL,
        # A particle can make a subject of 走るの and 本など too.
        "is_nominal": category in _NOMINALS or kind in ("準体助詞", "副助詞"),
        "is_latin": category == LATIN,
        "is_name": kind == NAME,
        "joins_compound": is_content if category == LATIN else category in _NOUN_PARTS,
    }
    return _Grammar(
        written,
        tuple(hash_phrase(form) if form else 0 for form in written),
        tuple(len(form) + 1 if form else 0 for form in written),
        sum(_FLAG[flag] for flag, is_set in flags.items() if is_set),
    )


@memoized
def _record(word: Word) -> bytes:
    surface, lemma = word.surface, word.lemma[:_MAX_LEMMA_LENGTH]
    _, hashes, lengths, flags = _grammar(_GRAMMAR_OF(word))
    flags |= (
        _BY_SURFACE.get(surface, 0)
        | _BY_LEMMA.get(lemma, 0)
        | _BY_FIRST_CHARACTER.get(surface[0], 0)
        | _BY_LAST_CHARACTER.get(surface[-1], 0)
    )
    if word.kind in ("係助詞", "格助詞"):
        flags |= _PARTICLE_FLAGS.get(surface, 0)
    if surface in "」』”)]":  # 「花」も
        flags |= _FLAG["is_nominal"]
    if word.category == LATIN and word.is_content and surface[0].isupper():
        flags |= _FLAG["is_capitalised"]
    lemma_hash, lemma_length = hash_string(lemma + " "), len(lemma) + 1
    return _PACKED.pack(
        *[number or lemma_hash for number in hashes],
        int(surface) if word.kind == NUMBER and _YEAR.fullmatch(surface) else 0,
        len(surface),
        *[length or lemma_length for length in lengths],
        (surface in OPENING_QUOTES) - (surface in CLOSING_QUOTES),
        flags.to_bytes(len(_FLAGS), "little"),
    )
