"""Tags words with their lemmas and parts of speech, for segmentation."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple, cast

from language import stopwords
from language.lexicon import Role, classify_latin, is_latin
from language.memo import memoized
from language.normalize import SPACE, normalize, original_offsets
from language.sentences import LINE_BREAK
from language.tagger import Tagger

LATIN, SYMBOL = "ラテン文字", "補助記号"  # categories
NAME, NUMBER = "固有名詞", "数詞"  # kinds

_SEPARATOR = "\uffff"  # no character, and left alone by normalisation
_TO_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)}
_tagger = cache(Tagger)
_tagger_lock = threading.Lock()


@dataclass(slots=True, eq=False)
class Word:
    """A word with its grammar. Its occurrences share objects, which must not be changed."""

    surface: str  # normalised
    lemma: str  # shared by its spellings and inflections
    category: str  # UniDic's part of speech, such as 助詞; `LATIN` for a word in Latin letters
    kind: str  # its second level, such as 係助詞
    use: str  # its third level, such as 人名
    form: str  # of inflection, such as 終止形, or ""
    is_content: bool  # says what a text is about
    is_noun: bool  # a content word that is a noun, as every English one is taken to be
    tag: str  # its line of `Tagger.tag`, after that of the space before it if there is one
    follows_space: bool = False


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
    return [*map(_words, _tag(pieces))]


def place_words(pieces: Sequence[str]) -> Iterator[list[tuple[Word, int, int]]]:
    """Do as `tag_words`, and give each word with its start and stop in its piece."""
    for piece, tags in zip(pieces, _tag(pieces), strict=True):
        offsets, passed, places = original_offsets(piece).tolist(), 0, []
        for tag in tags:
            start, passed = passed, min(passed + tag.index("\t"), len(offsets) - 1)
            if _word(tag):
                places.append((offsets[start], offsets[max(passed - 1, start)] + 1))
        yield [(word, *place) for word, place in zip(_words(tags), places, strict=True)]


def retag(words: list[Word]) -> str:
    """Give a sentence's tags as `Tagger.tag` would, without running the tagger again."""
    return "".join([word.tag for word in words])


def _words(tags: list[str]) -> list[Word]:
    tokens = [*map(_word, tags)]
    if all(tokens):
        return cast("list[Word]", tokens)
    after_first = (
        word and (word if before else _spaced(word)) for before, word in pairwise(tokens)
    )
    return [*filter(None, [tokens[0], *after_first])]


@memoized
def _spaced(word: Word) -> Word:
    # A space's part is told by its surface, whatever its context id.
    return replace(word, tag=f"{SPACE}\t0\n{word.tag}", follows_space=True)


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
def _word(full_tag: str) -> Word | None:
    surface, lemma, reading, category, kind, use, form = _tagger().read_with_lemma(full_tag)
    if not surface.strip(SPACE):
        return None
    context_id = full_tag.rpartition("\t")[2]
    tag = f"{surface}\t{context_id}\n"
    if is_latin(surface):
        role, _, is_vague, key = classify_latin(surface)
        is_content = role == Role.NOUN and not is_vague
        return Word(surface, key, LATIN, "", "", "", is_content, is_content, tag)
    # The tagger takes whatever it does not know for a noun.
    if surface.isdecimal():
        return Word(surface, surface, "名詞", NUMBER, "", "", False, False, tag)
    if not (surface.isalnum() or any(map(str.isalnum, surface))):
        return Word(surface, surface, SYMBOL, "", "", "", False, False, tag)
    is_noun = category == "名詞" and _names_something(surface, lemma, kind, use)
    is_predicate = category in ("動詞", "形容詞", "形状詞") and kind in ("一般", "タリ")
    if not is_predicate and category not in ("名詞", "接頭辞", "接尾辞", "記号"):
        lemma = reading.translate(_TO_HIRAGANA)  # しかし, which the dictionary spells 然し
    elif kind == NAME:
        lemma = surface  # a name's lemma is only its reading
    return Word(surface, lemma, category, kind, use, form, is_noun or is_predicate, is_noun, tag)


def _names_something(surface: str, lemma: str, kind: str, use: str) -> bool:
    """Tell a noun that is a content word from a number, a time, a unit or a piece of grammar."""
    return (
        kind not in (NUMBER, "助動詞語幹")
        and use != "副詞可能"
        and not (use == "助数詞可能" and len(surface) == 1)
        and not (len(lemma) == 1 and lemma in stopwords.JAPANESE_VAGUE_WORDS)
        and stopwords.JAPANESE_FUNCTION_WORDS.isdisjoint((surface, lemma))
    )
