"""Cues for the phrases with which speakers and newsreaders open and close a subject.

The phrases were listed from general knowledge of Japanese and English, and not learnt from texts.
"""

import re
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from language.words import LATIN, Sentence
from segmentation.cues import Values, at_points, on_both_sides
from segmentation.word_table import WordForm, WordTable

_SAYING = "伺|うかが|尋ね|たずね|聞き|質問|質疑|申し上げ|述べ|お話|お答え|答弁|説明|お伝え|移り"
_ABOUT = "(?:について|につきまして|に関して|に関しまして|に関連して|に関する)"
_COPULA = "(?:です|であります|でございます)"
_OPENINGS = {
    "moves_on": "(?:それでは|では|さて)?、?(?:次に|つぎに|次いで|次は|続いて|続きまして|最後に"
    "|最後は|終わりに|[変替代か]わって|次の(?:質問|ニュース|話題|テーマ|項目))"
    "|next,|(?:next up|and finally|turning (?:now )?to|moving on|in other news|now to)\\b",
    "turns": "さて|ところで|それでは|では、|話は変わ|now,",
    "begins": "まず|初めに|はじめに|最初に|第一[にはの]|[一1](?:点|つ)目|first(?:ly|,| of all)",
    "counts": "第[二三四五六2-6][にはの]|[二三四五六2-6](?:点|つ|番)目|(?:second|third)(?:ly|,)",
    "adds": "また|さらに|あわせて|併せて|加えて|なお|一方|このほか|ほかに"
    "|(?:also|and|moreover|furthermore|in addition|meanwhile)\\b",
    "follows": "そこで|そのため|このため|したがって|しかし|ところが|だが|ただ|特に|とりわけ"
    "|例えば|具体的"
    "|(?:but|however|yet|so|thus|therefore|hence|then|instead|for example|for instance)\\b",
    "refers_back": "こ[のれうち]|そ[のれうし]|同[^時]|彼"
    "|[\"“`' ]*(?:he|she|they|his|her|their|its|this|these|those|that|such|both)\\b",
}
_PATTERNS = {
    **{name: re.compile(f"^(?:{phrases})") for name, phrases in _OPENINGS.items()},
    # The sentence only says what comes next: 防災対策について伺います。
    "announces": re.compile(
        f"^.{{0,45}}{_ABOUT}、?(?:.{{0,8}}(?:{_SAYING})[^、]{{0,12}}(?<!てい)ます|{_COPULA})。?$"
        f"|^.{{0,25}}の(?:ニュース|話題|問題){_COPULA}。?$"
    ),
    # It names its subject and goes on: 防災対策についてでありますが、…
    "takes_up": re.compile(
        f"^.{{0,50}}(?:{_ABOUT}|の(?:件|質問|お尋ね)){_COPULA}(?:が|けれど|けど)"
        f"|^(?:次に|次いで|最後に|まず)、[^、]{{1,40}}{_COPULA}(?:が|。)"
    ),
    "asks": re.compile(
        "(?:伺い|うかがい|お尋ね|お聞き|お聞かせ|お答え|お示し|答弁を)[^、]{0,10}$|(?:です|ます|しょう)か[。?]?$"
        "|\\?\\W*$"
    ),
    "asks_opinion": re.compile("(?:所見|見解|考え|認識|決意|答弁)を[^、]{0,14}$|いかがで"),
    "requests": re.compile("(?:要望|求め|お願い|期待)[^、]{0,10}(?:ます|です)。?$"),
    "pledges": re.compile("て(?:まいり|参り|いき)(?:ます|たい[^、]{0,12})。?$|所存"),
    "closes": re.compile("以上(?<!.以上)|次の質問に移り|質問を終わり|お伝えしました"),
    "has_pronoun": re.compile("\\b(?:he|she|they|him|his|her|them|this|these|also|too)\\b"),
    "quotes": re.compile('^[「『“"`]'),
}
_ENDING_CUES = ("asks", "asks_opinion", "requests", "pledges")
_ENDING_LENGTH = 24  # characters
_SUBJECT_NOUNS = 6  # at most, at the start of a sentence
_RECENT = 12  # sentences before a point, in which a subject counts as already raised

NAMES = [
    *on_both_sides([f"signpost/{name}" for name in _PATTERNS]),
    "next/new_subject",
    "next/same_subject",
    "next/uncertain_start",
]


def values(sentences: list[Sentence], table: WordTable) -> Values:
    """Compute the cues in `NAMES`."""
    edges = table.character_offsets[np.append(table.start, len(table.words))].tolist()
    written, has_latin = table.written, table.has(table.records["is_latin"]).tolist()
    spelt = [
        _spell(sentence) if is_spaced else written[start:stop].lower()
        for sentence, is_spaced, (start, stop) in zip(
            sentences, has_latin, pairwise(edges), strict=True
        )
    ]
    found = dict(zip(_PATTERNS, _find(spelt, has_latin), strict=True))
    found["announces"] &= ~found["asks_opinion"] & ~found["follows"]
    found["asks"] &= ~found["announces"]
    # 次に opens the next subject, but also the next question on the same one. Its nouns tell which.
    is_opening = found["moves_on"] | found["announces"] | found["takes_up"]
    known = np.zeros(len(sentences))
    for number in np.flatnonzero(is_opening).tolist():
        known[number] = _share_already_raised(table, number)
    doubt = -np.log(np.maximum([sentence.certainty for sentence in sentences], 0.05))
    of_next = np.array([is_opening * (1 - known), known, doubt])[:, 1:]
    return np.concatenate([at_points(np.array([*found.values()])), of_next], dtype=np.float32)


def _find(sentences: list[str], has_latin: list[bool]) -> NDArray[np.bool_]:
    """Tell which of the `_PATTERNS` each sentence has, as (n_patterns, n_sentences)."""
    endings = [sentence[-_ENDING_LENGTH:] for sentence in sentences]
    read = dict.fromkeys(_ENDING_CUES, endings)
    read["has_pronoun"] = [
        one if is_read else "" for one, is_read in zip(sentences, has_latin, strict=True)
    ]
    matches = (
        map(pattern.search, read.get(name, sentences)) for name, pattern in _PATTERNS.items()
    )
    found = np.fromiter(map(bool, chain.from_iterable(matches)), np.bool_)
    return found.reshape(len(_PATTERNS), len(sentences))


def phrase(name: str, sentence: Sentence) -> str:
    """Give the words of a sentence that are this signpost, or the last of them if they are many."""
    match = _PATTERNS[name].search(_spell(sentence))
    return match[0][-_ENDING_LENGTH:].strip() if match else ""


def _spell(sentence: Sentence) -> str:
    words = [word.surface + " " * (word.category == LATIN) for word in sentence.words]
    return "".join(words).lower().replace(" ,", ",")


def _share_already_raised(table: WordTable, sentence: int) -> float:
    """Measure how many of the nouns that name a sentence's subject stand in the ones before."""
    start, subject = table.start[sentence], list[int]()
    for place, word in enumerate(table.words[start : table.stop[sentence]], start):
        if word.lemma in ("つく", "関する") and subject:
            break
        subject += [place] * word.is_noun
    lemmas = table.records["hashes"][:, WordForm.LEMMA]
    raised = lemmas[table.start[max(sentence - _RECENT, 0)] : start]
    is_raised = (lemmas[subject[:_SUBJECT_NOUNS], None] == raised).any(axis=1)
    return float(is_raised.sum() / max(len(is_raised), 1))
