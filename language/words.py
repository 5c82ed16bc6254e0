"""Tags words with their lemmas and parts of speech, for segmentation."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from language import stopwords
from language.lexicon import Role, classify_latin, is_latin
from language.memo import memoized
from language.normalize import SPACE, normalize, original_offsets
from language.sentences import LINE_BREAK
from language.tagger import DictionaryEntry, Tagger

LATIN, SYMBOL = "ラテン文字", "補助記号"  # categories
NAME, NUMBER = "固有名詞", "数詞"  # kinds

_SEPARATOR = "\uffff"  # no character, and left alone by normalisation
_TO_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)}
_tagger = cache(Tagger)
_tagger_lock = threading.Lock()


@dataclass(slots=True, eq=False)
class Word:
    """A word with its grammar. All its occurrences share one object, which must not be changed."""

    surface: str  # normalised
    lemma: str  # shared by its spellings and inflections
    category: str  # UniDic's part of speech, such as 助詞; `LATIN` for a word in Latin letters
    kind: str  # its second level, such as 係助詞
    use: str  # its third level, such as 人名
    form: str  # of inflection, such as 終止形, or ""
    is_content: bool  # says what a text is about
    is_noun: bool  # a content word that is a noun, as every English one is taken to be


class Sentence(NamedTuple):
    """A sentence's place in its text, and its words."""

    start: int  # code points into the text as given
    stop: int
    n_line_breaks: int  # before it
    words: list[Word]  # without spaces
    certainty: float = 1.0  # that a sentence starts here, which only a full stop makes sure
    speaker: str = ""  # in a transcript, as its latest labels give them
    time: str = ""


def tag_words(pieces: Sequence[str]) -> list[list[Word]]:
    """Return the words of each piece of text, without its spaces."""
    return [[*filter(None, map(_word, tags))] for tags in _tag(pieces)]


def place_words(pieces: Sequence[str]) -> Iterator[list[tuple[Word, int, int]]]:
    """Do as `tag_words`, and give each word with its start and stop in its piece."""
    for piece, tags in zip(pieces, _tag(pieces), strict=True):
        offsets, passed, placed = original_offsets(piece).tolist(), 0, []
        for tag in tags:
            start, passed = passed, min(passed + tag.index("\t"), len(offsets) - 1)
            if word := _word(tag):
                placed.append((word, offsets[start], offsets[max(passed - 1, start)] + 1))
        yield placed


def _tag(pieces: Sequence[str]) -> Iterator[list[str]]:
    joined = _SEPARATOR.join([piece.replace(_SEPARATOR, " ") for piece in pieces])
    with _tagger_lock:
        return _tagger().tag_with_lemmas(normalize(joined).split(_SEPARATOR)[: len(pieces)])


def unwrap(text: str) -> str:
    """Join a text's lines into one, with a space only after a line that ends in ASCII."""
    lines = LINE_BREAK.split(text)
    if len(lines) == 1:
        return text
    lines = [line.strip() for line in lines if line.strip()]
    return "".join(line + " " * line[-1].isascii() for line in lines).rstrip()


@memoized
def _word(tag: str) -> Word | None:
    entry = _tagger().read_with_lemma(tag)
    surface = entry.surface
    if not surface.strip(SPACE):
        return None
    if is_latin(surface):
        role, _, is_vague, key = classify_latin(surface)
        is_content = role == Role.NOUN and not is_vague
        return Word(surface, key, LATIN, "", "", "", is_content, is_content)
    # The tagger takes whatever it does not know for a noun.
    if surface.isdecimal():
        return Word(surface, surface, "名詞", NUMBER, "", "", False, False)
    if not any(map(str.isalnum, surface)):
        return Word(surface, surface, SYMBOL, "", "", "", False, False)
    is_noun = _is_noun(entry)
    is_predicate = entry.category in ("動詞", "形容詞", "形状詞") and entry.kind in ("一般", "タリ")
    lemma = surface if entry.kind == NAME else entry.lemma  # a name's lemma is only its reading
    if not is_predicate and entry.category not in ("名詞", "接頭辞", "接尾辞", "記号"):
        lemma = entry.reading.translate(_TO_HIRAGANA)  # しかし, which the dictionary spells 然し
    return Word(surface, lemma, *entry[3:], is_noun or is_predicate, is_noun)


def _is_noun(entry: DictionaryEntry) -> bool:
    return (
        entry.category == "名詞"
        and entry.kind not in (NUMBER, "助動詞語幹")
        and entry.use != "副詞可能"
        and not (entry.use == "助数詞可能" and len(entry.surface) == 1)
        and not (entry.lemma in stopwords.JAPANESE_VAGUE_WORDS and len(entry.lemma) == 1)
        and stopwords.JAPANESE_FUNCTION_WORDS.isdisjoint((entry.surface, entry.lemma))
    )
