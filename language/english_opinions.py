"""Finds opinions in English by word order alone, since there is no English tagger.

Most English verbs and adjectives are terms already. This adds negation (wasn't clean becomes
"not clean"), the commonest adjectives (good, small), and statements (room was small).
"""

import re
from collections.abc import Iterator

from language import stopwords
from language.lexicon import Role, classify_latin
from language.opinions import Opinion, pair_key


def _any_of(words: frozenset[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"


_WORD = r"[a-zà-öø-ÿ]++(?:-[a-z]++)*+"
_FILLERS = rf"(?: {_any_of(stopwords.ENGLISH_FILLERS)}\b)*"
_NOT = r"(?:n['’]t|\b(?:not|cannot|never|hardly|(?:do|does|did|is|was|were|ca|wo|would|could)nt))"
_DENIAL = rf"(?:{_NOT}|\b(?:neither|nor)(?= {_any_of(stopwords.ENGLISH_JUDGEMENTS)}\b))"
# In "I don't think the room was clean", it is the later word that is negated.
_THOUGHT = rf"(?: (?:think|say|feel|believe)(?: {_WORD}){{1,4}}?(?: is| are| was| were|['’]s))?"
_NEGATED = re.compile(
    rf"(?:{_DENIAL}{_THOUGHT}|\b(?P<no>no))(?! only| just){_FILLERS} (?P<word>{_WORD})", re.I
)
_STATEMENT = re.compile(
    rf"\b(?P<thing>{_WORD}) (?P<verb>is|are|was|were|feels?|felt|looks?|looked|seems?|seemed)"
    rf"(?P<not>n['’]?t| not| never)?{_FILLERS} (?P<word>{_WORD})",
    re.I,
)
_JUDGEMENT = re.compile(
    rf"\b(?P<word>{_any_of(stopwords.ENGLISH_JUDGEMENTS)})\b(?!-)(?= (?P<thing>{_WORD})|)", re.I
)
_LATIN_WORDS = re.compile("[A-Za-z]{2}")


def find_english_opinions(text: str) -> Iterator[Opinion]:
    """Yield the opinions in a folded text."""
    if not _LATIN_WORDS.search(text):
        return
    negated_words = set()  # by the offsets of their ends
    for found in _NEGATED.finditer(text):
        word = found["word"].lower()
        if key := _key(word) or (word in stopwords.ENGLISH_NEGATABLE_WORDS and word):
            # "No parking" is still about parking, but "not clean" is not about being clean.
            is_lack = found["no"] and word not in stopwords.ENGLISH_JUDGEMENTS
            negation, replaced = ("no", 0) if is_lack else ("not", found.end())
            start = found.start()
            while text[start - 1 : start].isalpha() and text[start - 1].isascii():
                start -= 1  # to the start of wasn't
            negated_words.add(found.end())
            spelling, key = f"{negation} {word}", f"{negation} {key}"
            yield Opinion(start, found.end(), spelling, key, replaces_noun_at=replaced)

    for found in _STATEMENT.finditer(text):
        thing, verb, word = (found[part].lower() for part in ("thing", "verb", "word"))
        if (thing_key := _key(thing)) and (key := _key(word)):
            negation = "not " if found["not"] or found.end() in negated_words else ""
            spelling = f"{thing} {verb} {negation}{word}"
            yield Opinion(*found.span(), spelling, pair_key(thing_key, negation + key))

    for found in _JUDGEMENT.finditer(text):
        if found.end() not in negated_words:
            word, thing = found["word"].lower(), (found["thing"] or "").lower()
            yield Opinion(*found.span(), word, word, replaces_noun_at=found.end())
            if thing and (thing_key := _key(thing)):
                key = pair_key(thing_key, word)
                yield Opinion(found.start(), found.end("thing"), f"{word} {thing}", key)


def _key(word: str) -> str | None:
    """Return the key of a word in lower case, or None if it says nothing by itself."""
    if word in stopwords.ENGLISH_JUDGEMENTS:
        return word
    role, _, is_vague, key = classify_latin(word)
    return key if role == Role.NOUN and not is_vague else None
