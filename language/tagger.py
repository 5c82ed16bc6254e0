"""Runs MeCab with the unidic-lite dictionary.

Only strings leave this module, because fugashi's nodes give wrong features after its next call.
"""

import re
import shlex
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import fugashi
import unidic_lite

from language.memo import memoized
from language.normalize import LINE_END, SPACE

# MeCab crashes on millions of characters, and is quadratic in a run of one script.
_MAX_PIECE = 2000
_RUN = f".{{1,{_MAX_PIECE}}}"
_PIECE = re.compile(rf"{_RUN}\Z|{_RUN}{LINE_END}|{_RUN}{SPACE}|{_RUN}", re.DOTALL)
_DICTIONARY = Path(unidic_lite.DICDIR)


class DictionaryEntry(NamedTuple):
    """What the dictionary says of a token. A field that does not apply is empty."""

    surface: str
    lemma: str
    reading: str  # of the lemma, in katakana
    category: str  # the three levels of the part of speech
    kind: str
    use: str
    form: str  # of inflection


class Inflection(NamedTuple):
    """A token with what is needed to inflect it anew. A field that does not apply is empty."""

    surface: str  # 良く
    lemma: str  # shared by its spellings, よい and いい too
    base: str  # its dictionary form in the writer's spelling: 良い
    category: str  # the three levels of the part of speech
    kind: str
    use: str
    form: str  # such as 連用形
    conjugation: str  # such as 五段


class Tagger:
    """Splits normalised text into tags: a token's surface, a tab, and its context id.

    The context id fixes the part of speech, and printing it spares MeCab from reading the
    token's features, which is a quarter of its time. One thread may use a tagger at a time.
    """

    def __init__(self) -> None:
        self._tags = _mecab(known=r"%m\t%phl\n", unknown=r"%m\t%phl\n")
        self._lemmas = _mecab(known=r"%f[1]\t%f[7]\n", unknown=r"\t%m\n")
        self._full_tags = _mecab(known=r"%m\t%f[7]\t%f[6]\t%phl\n", unknown=r"%m\t\t\t%phl\n")
        lines = (_DICTIONARY / "left-id.def").read_text(encoding="utf-8").splitlines()
        self._features = {
            context_id: tuple(features.split(","))
            for context_id, features in (line.split(" ", 1) for line in lines)
        }
        self._grammar = memoized(self._read_grammar)

    def tag(self, texts: Iterable[str]) -> str:
        """Return the tags of the texts, one on each line. Their surfaces add up to the texts."""
        parsed = [self._tags.parse(piece) for text in texts for piece in _PIECE.findall(text)]
        return "\n".join([*parsed, ""])

    def read(self, tag: str) -> tuple[str, tuple[str, ...]]:
        """Return a tag's surface, and the first three levels of its UniDic part of speech."""
        surface, context_id = tag.split("\t")
        return surface, self._features[context_id][:3]

    def tag_with_lemmas(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """Return a list of tags for each text. These tags also have a lemma and a reading."""
        parse = self._full_tags.parse
        parsed = [
            parse(text) if len(text) <= _MAX_PIECE else "\n".join(map(parse, _PIECE.findall(text)))
            for text in texts
        ]
        return (lines.split("\n") if lines else [] for lines in parsed)

    def read_with_lemma(self, tag: str) -> DictionaryEntry:
        """Return what the dictionary says of one of the tags of `tag_with_lemmas`."""
        surface, lemma, reading, context_id = tag.split("\t")
        lemma = lemma.partition("-")[0] or surface
        return DictionaryEntry(surface, lemma, reading or surface, *self._grammar(context_id))

    def tag_with_inflections(self, texts: Iterable[str]) -> list[str]:
        """Return the tags of all the texts in one list, for `read_inflection`."""
        pieces = (piece for text in texts for piece in _PIECE.findall(text))
        return [tag for piece in pieces for tag in self._inflections.parse(piece).split("\n")]

    def read_inflection(self, tag: str) -> Inflection:
        """Return what the dictionary says of one of the tags of `tag_with_inflections`."""
        surface, lemma, base, context_id = tag.split("\t")
        category, kind, use, form = self._grammar(context_id)
        # A name's lemma is only its reading.
        lemma = surface if kind == "固有名詞" else lemma.partition("-")[0] or surface
        conjugation = self._features[context_id][4].strip("*").partition("-")[0]
        return Inflection(surface, lemma, base or surface, category, kind, use, form, conjugation)

    @cached_property
    def _inflections(self) -> fugashi.GenericTagger:
        return _mecab(known=r"%m\t%f[7]\t%f[10]\t%phl\n", unknown=r"%m\t\t\t%phl\n")

    def _read_grammar(self, context_id: str) -> tuple[str, str, str, str]:
        features = [field.strip("*").partition("-")[0] for field in self._features[context_id]]
        return features[0], features[1], features[2], features[5]

    def is_one_entry(self, text: str) -> bool:
        """Return whether the text by itself is read as a single word of the dictionary."""
        fields = self._lemmas.parse(text).split("\t")
        return len(fields) == 2 and fields[0] != ""

    def standard_spelling(self, noun: str) -> str:
        """Return the dictionary's spelling of a noun, such as 子供 for 子ども.

        Names stay as written: their lemma is a reading, which would merge 伊藤 with 伊東.
        """
        fields = self._lemmas.parse(noun).split("\t")
        if len(fields) != 2 or fields[0] != "普通名詞":
            return noun
        return str(fields[1].partition("-")[0] or noun)


def _mecab(*, known: str, unknown: str) -> fugashi.GenericTagger:
    # The dictionary is named, because an installed `unidic` package would take its place.
    dictionary = ["-d", str(_DICTIONARY), "-r", str(_DICTIONARY / "mecabrc")]
    output = ["-O", "", "-F", known, "-U", unknown, "-E", ""]
    return fugashi.GenericTagger(shlex.join(dictionary + output))
