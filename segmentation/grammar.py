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
    lemmas = [word.lemma for word in ending if word.lemma not in _NEUTRAL_ENDINGS]
    lemmas = ["ない" if lemma == "ず" else lemma for lemma in lemmas[-7:]]
    is_only_polite = lemmas[-2:] == ["ない", "です"]  # 来ませんでした
    return _type_of_lemmas(tuple(lemmas[:-1] if is_only_polite else lemmas))


@memoized
def _type_of_lemmas(lemmas: tuple[str, ...]) -> SentenceType:
    stem = _without_copula(lemmas)
    endings = {form[-size:] for form in (lemmas, stem) for size in range(1, 5)}
    if not endings.isdisjoint(JUDGEMENTS):
        return SentenceType.JUDGEMENT
    return SentenceType.ASSERTION if len(stem) < len(lemmas) else SentenceType.NARRATIVE


def _without_copula(lemmas: tuple[str, ...]) -> tuple[str, ...]:
    """Take off だ, です, である and ではない, and the の of のだ."""
    end = len(lemmas)
    while end and lemmas[end - 1] in ("ない", "ある", "ござる", "は", "も"):
        end -= 1
    if not end or lemmas[end - 1] not in ("だ", "です", "で"):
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
