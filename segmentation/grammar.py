"""What the paper reads in a single sentence: its opening words, its type, and modifiers."""

from enum import StrEnum

from language.memo import memoized
from language.words import NAME, SYMBOL, Word
from segmentation.word_lists import CONJUNCTIONS, DEMONSTRATIVES, JUDGEMENTS, NEED_COMMA

OPENING_QUOTES, CLOSING_QUOTES = set("「『“"), set("」』”")
_OTHER_MARKS = {*CLOSING_QUOTES, "?"}
_CONJUNCTION_STARTS = {word[:size] for word in CONJUNCTIONS for size in range(1, len(word) + 1)}
# They carry tense and politeness, and leave the sentence's type as it is.
_NEUTRAL_ENDINGS = {"た", "ます", "て", "いる", "おる"}
_TELLING_LEMMAS = 7  # at a sentence's end, which hold the longest judgement with its copula
_COPULAS, _AFTER_COPULA = ("だ", "です", "で"), ("ない", "ある", "ござる", "は", "も")
# A sentence that ends in none of these is a narrative, as most are.
_TELLING_LAST = {*_COPULAS, *_AFTER_COPULA, *(judgement[-1] for judgement in JUDGEMENTS)}


class SentenceType(StrEnum):
    NARRATIVE = "narrative"  # 叙述文
    JUDGEMENT = "judgement"  # 判断文
    ASSERTION = "assertion"  # 断定文
    OTHER = "other"


def opening(words: list[Word]) -> list[tuple[str, int, int]]:
    """Find the conjunction that opens a sentence, and the demonstrative that opens or follows.

    Each is given as its class, such as `conjunction/contrast`, and the start and stop of its words.
    Those inside a quotation link only the quotation, so they are not found.
    """
    if not words or not _may_open(words[0]):
        return []
    first = 0
    while first < len(words) and words[first].category == SYMBOL:
        if words[first].surface in OPENING_QUOTES:
            return []
        first += 1
    found = []
    if conjunction := _conjunction(words[first:]):
        name, n_words = conjunction
        found.append((f"conjunction/{name}", first, first + n_words))
        first += n_words + _is_comma(words[first + n_words :])
    for word in words[first : first + 1]:
        name = DEMONSTRATIVES.get(word.surface) or DEMONSTRATIVES.get(word.lemma, "")
        is_cry = word.category == "感動詞" and _is_comma(words[first + 1 :])  # ああ、雨だ
        if name and not (word.is_content or is_cry or word.category == "動詞"):
            found.append((f"demonstrative/{name}", first, first + 1))
    return found


@memoized
def _may_open(word: Word) -> bool:
    """Tell whether a sentence that starts with this word is worth a closer look, as few are."""
    is_listed = word.surface in _CONJUNCTION_STARTS or word.surface in DEMONSTRATIVES
    return is_listed or word.lemma in DEMONSTRATIVES or word.category in (SYMBOL, "接続詞")


def _conjunction(words: list[Word]) -> tuple[str, int] | None:
    """Give the class and the number of words of the longest conjunction at the start."""
    found, written = None, ""
    for n_words, word in enumerate(words, 1):
        written += word.surface
        is_variant = n_words == 1 and word.category == "接続詞"  # of a listed spelling, perhaps
        if written not in _CONJUNCTION_STARTS and not is_variant:
            break
        name = CONJUNCTIONS.get(written) or (is_variant and CONJUNCTIONS.get(word.lemma))
        after = words[n_words : n_words + 1]
        is_noun = word.kind == NAME or any(
            following.surface in ("の", "を", "が", "的") for following in after
        )
        if name and (_is_comma(after) or not (is_noun or written in NEED_COMMA)):  # not 一方の手
            found = name, n_words
    return found


def _is_comma(words: list[Word]) -> bool:
    return bool(words) and words[0].surface in ("、", ",")


def sentence_type(ending: list[Word], marks: list[Word]) -> SentenceType:
    """Tell a sentence's type from its last words and the punctuation after them."""
    if not ending or not _OTHER_MARKS.isdisjoint([mark.surface for mark in marks]):
        return SentenceType.OTHER
    last = ending[-1]
    if last.category not in ("動詞", "形容詞", "助動詞") or last.form == "命令形":
        return SentenceType.OTHER  # a question, an order, or a sentence that stops at a noun
    if last.form == "意志推量形":
        return SentenceType.JUDGEMENT
    return _type_of_lemmas(tuple(filter(None, map(_telling_lemma, ending)))[-_TELLING_LEMMAS:])


@memoized
def _telling_lemma(word: Word) -> str:
    return "" if word.lemma in _NEUTRAL_ENDINGS else "ない" if word.lemma == "ず" else word.lemma


def _type_of_lemmas(lemmas: tuple[str, ...]) -> SentenceType:
    if lemmas[-2:] == ("ない", "です"):  # only polite, as in 来ませんでした
        lemmas = lemmas[:-1]
    if lemmas and lemmas[-1] not in _TELLING_LAST:
        return SentenceType.NARRATIVE
    stem = _without_copula(lemmas)
    if any(form[-size:] in JUDGEMENTS for form in (lemmas, stem) for size in range(1, 5)):
        return SentenceType.JUDGEMENT
    return SentenceType.ASSERTION if len(stem) < len(lemmas) else SentenceType.NARRATIVE


def _without_copula(lemmas: tuple[str, ...]) -> tuple[str, ...]:
    """Take off だ, です, である and ではない, and the の of のだ."""
    end = len(lemmas)
    while end and lemmas[end - 1] in _AFTER_COPULA:
        end -= 1
    if not end or lemmas[end - 1] not in _COPULAS:
        return lemmas
    return lemmas[: end - 1 - (lemmas[end - 2 : end - 1] == ("の",))]


def modifier(before: list[Word]) -> list[Word]:
    """Pick which of the two words before a noun modify it: 白い, 日本の, 伝統 in 伝統文化."""
    if not before:
        return []
    last = before[-1]
    if last.surface in ("の", "な"):
        return before if len(before) == 2 and before[0].category != SYMBOL else []
    is_adjective = last.category in ("形容詞", "連体詞") or last.form == "連体形"
    is_telling = is_adjective and last.category != "助動詞" and last.lemma not in DEMONSTRATIVES
    return [last] if is_telling or last.is_noun or last.category in ("接頭辞", "接尾辞") else []
