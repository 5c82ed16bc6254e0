"""Holds a text's words as arrays, so that most cues need no loop over them."""

import re
import struct
from enum import IntEnum
from itertools import chain
from operator import itemgetter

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
    "is_noun", "is_content", "is_symbol", "ends_topic", "ends_prose",
    "past", "polite", "first_person", "quote", "list_item", "bullet",
    "is_nominal", "wa", "ga", "mo",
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
_IN_ORDER = itemgetter(*_FLAGS)
_PACKED = struct.Struct(f"={len(WordForm)}Qhh{len(WordForm)}Bb{len(_FLAGS)}?")

MAX_TOPIC_WORDS = 12
_UNMARKED_TOPIC_WORDS = 4
_CLASS_NAMES = {"普通名詞": "名詞", NAME: NAME, NUMBER: "数"}
_TELLING_USES = {"人名": "人名", "地名": "地名", "副詞可能": "時", "助数詞可能": "単位"}
_NOMINALS = {"名詞", "代名詞", "接尾辞", "記号", LATIN}
_FIRST_PERSON = {"わたくし", "わたし", "ぼく", "おれ", "i", "my", "me"}
# What a space adds to a hash when it is the last of so many characters.
_SPACE_HASHES = np.array([hash_string(" ".rjust(size, "\0")) for size in range(32)], np.uint64)
_YEAR = re.compile(r"1\d{3}|20\d\d")


class WordTable:
    """The words of a text, numbered through it, with a `RECORD` for each.

    A sentence may have no words, as when it was only a web address.
    """

    def __init__(self, sentences: list[Sentence]) -> None:
        self.words = [*chain.from_iterable(sentence.words for sentence in sentences)]
        self.records = np.fromiter(
            map(_record, self.words), f"S{RECORD.itemsize}", len(self.words)
        ).view(RECORD)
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

    def characters(self, words: slice) -> tuple[NDArray[np.uint32], NDArray[np.int16]]:
        """Give the code points of these words in a row, and how many each word has."""
        written = "".join([word.surface for word in self.words[words]])
        return to_code_points(written), self.records["n_characters"][words]

    def spell(self, start: int, stop: int) -> str:
        words = self.words[start:stop]
        return "".join(word.surface + " " * (word.category == LATIN) for word in words).rstrip()

    def has(self, is_wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Tell for each sentence whether it has a wanted word, given a mark for each word."""
        return np.bincount(self.sentence[is_wanted], minlength=len(self.sizes)) > 0


def forms(word: Word) -> tuple[str, ...]:
    """Write a word in each `WordForm`. As a pattern, for example, 灯台 is `<名詞>`."""
    name = _CLASS_NAMES.get(word.kind, word.category)
    lemma = f"<{name}>" if word.kind == NUMBER else word.lemma[:20]
    pattern = f"<{name}>" if word.is_content else lemma
    word_class = lemma if word.category == SYMBOL else f"<{_TELLING_USES.get(word.use, name)}>"
    slot = "<名詞句>" if word.category in ("名詞", "接頭辞", "接尾辞") else pattern
    return lemma, pattern, word_class, slot, f"<{word.form or word.category}>"


@memoized
def hash_phrase(phrase: str) -> int:
    """Hash forms with spaces between them, to the same number as the run of words has."""
    return hash_string(phrase + " ")


@memoized
def _record(word: Word) -> bytes:
    surface, lemma, written = word.surface, word.lemma, forms(word)
    particle = word.kind in ("係助詞", "格助詞") and surface
    flags = {
        "is_noun": word.is_noun,
        "is_content": word.is_content,
        "is_symbol": word.category == SYMBOL,
        "ends_topic": surface in ("は", "、", ","),
        "ends_prose": surface[-1] in '。.!?、,―」』”"',
        "past": lemma == "た",
        "polite": lemma in ("ます", "です"),
        "first_person": lemma in _FIRST_PERSON,
        "quote": surface[0] in '「『“"',
        "list_item": surface[0] in "-・*•",
        "bullet": surface[0] in "■□◆◇●○◎★☆#【",
        # What a particle can make a subject of: 走るのは, 本などが and 「花」も too.
        "is_nominal": word.category in _NOMINALS
        or word.kind in ("準体助詞", "副助詞")
        or surface in "」』”)]",
        "wa": particle == "は",
        "ga": particle == "が",
        "mo": particle == "も",
    }
    year = int(surface) if word.kind == NUMBER and _YEAR.fullmatch(surface) else 0
    quoting = (surface in OPENING_QUOTES) - (surface in CLOSING_QUOTES)
    lengths = [len(form) + 1 for form in written]
    return _PACKED.pack(
        *map(hash_phrase, written), year, len(surface), *lengths, quoting, *_IN_ORDER(flags)
    )
