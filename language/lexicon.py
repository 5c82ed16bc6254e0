"""Decides what part each distinct token can play in a term, once, and keeps that in a table."""

import re
from collections.abc import Iterable
from enum import IntEnum, IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language import stopwords
from language.hashing import LineTable, hash_string
from language.normalize import LINE_END, SPACE
from language.tagger import Tagger


class Role(IntEnum):
    """The part that a token can play in a phrase. Code compares roles by their order."""

    OTHER = 0
    SENTENCE_END = 1
    JOINER = 2  # may stand inside a name: New York, Wi-Fi, ジョニー・デップ
    NUMBER = 3
    PREFIX = 4
    SUFFIX = 5
    ADJECTIVE_SUFFIX = 6  # 的, which leaves no noun in 具体的
    VERB_ENDING = 7  # する, which makes a verb of the noun before it
    NUMERAL = 8  # a number, unless it opens a compound such as 二酸化炭素
    NOUN = 9
    COUNTER = 10  # a noun, unless it follows a number


class Joins(IntFlag):
    """The kind of a joiner or, for a word, the kinds of joiner that may tie it to a neighbour."""

    NOTHING = 0
    SPACE = 1
    HYPHEN = 2
    DOT = 4
    DIGITS = 8  # AKB48


TOKEN = np.dtype(
    [
        ("role", np.uint8),
        ("joins", np.uint8),
        ("vague", np.bool_),  # too general to be a term by itself
        ("proper", np.bool_),
        ("inflected", np.bool_),  # looks like an English participle or adverb
        ("search_weight", np.uint8),  # in tenths; 0 if it is no search word
        ("length", np.uint8),  # of the surface; MeCab's tokens have a few dozen characters at most
        ("key_length", np.uint8),
        ("spelling", np.uint64),  # hash of the surface
        ("key", np.uint64),  # hash of the form that all its variants share
    ],
    align=True,
)

_JOINERS = {SPACE: Joins.SPACE, "-": Joins.HYPHEN, "・": Joins.DOT}
_SENTENCE_END = re.compile(f"[{LINE_END}.!?:|【】]")
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")
_KATAKANA = re.compile("[ァ-ヺ][ァ-ヺー]+")
_KANA_FRAGMENT = re.compile("[ぁ-ゖー]{1,2}|[ァ-ヺー]")
# The stem of a compound verb, which opens nouns such as 振り込め詐欺 and 立ち入り検査.
_VERB_STEM = re.compile("[一-鿿]+[ぁ-ゖ]*[一-鿿][ぁ-ゖ]?[いきぎしちびみりえけげせてねべめれ]")
_KANJI_OR_KATAKANA = re.compile("[一-鿿ァ-ヺ]")
_NUMERALS = set("一二三四五六七八九十")
_NOUN_CATEGORIES = {"名詞", "形状詞"}
# Weights in search, in tenths. Names say most about a text, and affixes and vague nouns least.
_NAME_WEIGHT, _NOUN_WEIGHT, _NON_NOUN_WEIGHT, _VAGUE_WEIGHT = 13, 10, 8, 6


class Loanword(NamedTuple):
    """What the dictionary knows of a word in katakana."""

    is_in_dictionary: bool
    key: int  # the key that it has wherever the tagger takes it for a noun


class Lexicon(dict[str, int]):
    """Maps each of the tagger's tags to its row in a table of `TOKEN`, which grows as tags appear.

    Nothing that its methods return depends on the order in which the tags were first seen.
    """

    def __init__(self) -> None:
        super().__init__()
        self._tagger = Tagger()
        self._tags = LineTable(self.__getitem__)
        self._tokens = np.empty(0, TOKEN)
        self._pending: list[tuple[int, ...]] = []
        # Maps the hash of an unusual spelling to (key, that spelling) and (key, standard spelling).
        self.variants: dict[int, tuple[tuple[int, str], ...]] = {}

    def tokenize(self, texts: Iterable[str]) -> NDArray[np.void]:
        """Return the tokens of normalised texts, end to end, as an array of `TOKEN`."""
        return self.read(self._tagger.tag(texts))

    def read(self, tags: str) -> NDArray[np.void]:
        """Do as `tokenize` does, given the output of `Tagger.tag`."""
        numbers = self._tags.numbers(tags)
        if self._pending:
            self._tokens = np.concatenate([self._tokens, np.array(self._pending, TOKEN)])
            self._pending.clear()
        return self._tokens.take(numbers)

    def loanword(self, katakana: str) -> Loanword:
        """Look up a word in katakana as it would be read by itself."""
        key = _fold_katakana(self._tagger.standard_spelling(katakana))
        return Loanword(self._tagger.is_one_entry(katakana), hash_string(key))

    def names(self, run: str) -> tuple[tuple[str, ...], bool]:
        """Return the names and unknown words in a run of letters, and whether it is one token."""
        tokens = [*map(self._tagger.read, self._tagger.tag([run]).splitlines())]
        names = (
            surface
            for surface, part_of_speech in tokens
            if part_of_speech[1] == "固有名詞"
            or (_KATAKANA.fullmatch(surface) and not self._tagger.is_one_entry(surface))
        )
        return tuple(names), len(tokens) == 1

    def __missing__(self, tag: str) -> int:
        surface, part_of_speech = self._tagger.read(tag)
        role, joins, vague, key = self._classify(surface, part_of_speech)
        spelling = hash_string(surface)
        key_hash = spelling if key == surface else hash_string(key)
        proper = part_of_speech[1] == "固有名詞" or surface != surface.lower()
        inflected = not proper and surface.endswith(("ed", "ing", "ly", "born", "written"))
        weight = _search_weight(surface, role, vague, proper)
        traits = (role, joins, vague, proper, inflected, weight)
        self._pending.append((*traits, len(surface), len(key), spelling, key_hash))
        if role >= Role.NOUN and key != surface and not is_latin(surface):
            self.variants[spelling] = ((key_hash, surface), (key_hash, key))
        self[tag] = number = len(self)
        return number

    def _classify(self, surface: str, pos: tuple[str, ...]) -> tuple[Role, Joins, bool, str]:
        if surface in _JOINERS:
            return Role.JOINER, _JOINERS[surface], False, ""
        if surface.isdecimal():
            return Role.NUMBER, Joins.DIGITS, False, surface
        if is_latin(surface):
            return classify_latin(surface)
        role = _japanese_role(surface, pos)
        if role < Role.NOUN:
            return role, Joins.NOTHING, True, surface
        # By the surface alone, so that one spelling has one key in any context.
        key = self._tagger.standard_spelling(surface)
        vague = (
            pos[0] != "名詞"
            or (role == Role.COUNTER and len(surface) == 1)
            or key in stopwords.JAPANESE_VAGUE_WORDS
            or is_kana_fragment(surface)
        )
        if _KATAKANA.fullmatch(surface):
            return role, Joins.DOT, vague, _fold_katakana(key)
        return role, Joins.NOTHING, vague, key


def _search_weight(surface: str, role: Role, vague: bool, proper: bool) -> int:
    """Return a token's weight in search, by how much its kind of word says about a text."""
    if role < Role.NUMBER or role == Role.VERB_ENDING:
        return _NON_NOUN_WEIGHT if _KANJI_OR_KATAKANA.match(surface) else 0
    if proper:
        return _NAME_WEIGHT
    return _VAGUE_WEIGHT if vague and role != Role.NUMBER else _NOUN_WEIGHT


def _japanese_role(surface: str, pos: tuple[str, ...]) -> Role:
    category, kind, use = pos
    if not surface.replace("・", "").isalpha():
        return Role.SENTENCE_END if _SENTENCE_END.search(surface) else Role.OTHER
    if category == "動詞" and surface in ("する", "し", "さ", "せ", "す", "でき", "できる"):
        return Role.VERB_ENDING
    if kind == "数詞":
        return Role.NUMERAL if surface in _NUMERALS else Role.NUMBER
    if category == "接頭辞" or surface == "半":  # the tagger often takes 半導体's 半 for a noun
        return Role.OTHER if surface in stopwords.JAPANESE_FUNCTION_PREFIXES else Role.PREFIX
    if surface in stopwords.JAPANESE_FUNCTION_WORDS or kind == "助動詞語幹" or use == "副詞可能":
        return Role.OTHER
    if category == "接尾辞":
        return {"名詞的": Role.SUFFIX, "形状詞的": Role.ADJECTIVE_SUFFIX}.get(kind, Role.OTHER)
    if category in _NOUN_CATEGORIES or (category == "動詞" and _VERB_STEM.fullmatch(surface)):
        return Role.COUNTER if use == "助数詞可能" else Role.NOUN
    return Role.OTHER


def is_kana_fragment(noun: str) -> bool:
    """Return whether a noun has so few kana that it is likely a piece of an unknown word."""
    return bool(_KANA_FRAGMENT.fullmatch(noun)) and noun not in stopwords.SHORT_HIRAGANA_NOUNS


def is_latin(surface: str) -> bool:
    """Return whether a token is all Latin letters, with or without accents."""
    return bool(_LATIN.fullmatch(surface))


def classify_latin(surface: str) -> tuple[Role, Joins, bool, str]:
    """Return an English word's role, the joiners that it accepts, whether it is vague, its key."""
    lower = surface.lower()
    if lower in stopwords.ENGLISH_FUNCTION_WORDS and surface not in stopwords.ACRONYMS:
        return Role.OTHER, Joins.NOTHING, False, lower
    if len(surface) == 1 and surface == lower:
        return Role.OTHER, Joins.NOTHING, False, lower
    key = _singular(lower)
    is_fragment = len(surface) == 1 or (len(surface) == 2 and surface == lower)
    forms = key, lower.removesuffix("s")
    vague = is_fragment or not stopwords.ENGLISH_VAGUE_WORDS.isdisjoint(forms)
    joins = Joins.HYPHEN if surface == lower else Joins.HYPHEN | Joins.SPACE | Joins.DIGITS
    return Role.NOUN, joins, vague, key


def _singular(word: str) -> str:
    """Return a key that a noun shares with its regular plural. It is never shown."""
    if len(word) <= 3 or word == "news":
        return word
    if word.endswith(("sses", "xes", "ches", "shes", "uses")) and word != "uses":
        return word[:-2]
    if word.endswith(("che", "use")):  # cache and house, whose plurals look like church's and bus's
        return word[:-1]
    if word.endswith(("ies", "ie")) and len(word) > 4:
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("ss", "us", "is")):
        return word
    return word.removesuffix("s")


def _fold_katakana(word: str) -> str:
    """Merge the spellings of loanwords that the dictionary does not know."""
    for variant, standard in (("ヴァ", "バ"), ("ヴィ", "ビ"), ("ヴェ", "ベ"), ("ヴォ", "ボ")):
        word = word.replace(variant, standard)
    return word.removesuffix("ー") if len(word) > 4 else word
