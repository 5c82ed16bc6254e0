"""Completes a name that is only a piece of what its headlines write, as 戦火 is of 『戦火の馬』.

A keyword is a run of nouns, so a title or a nickname with a particle or a suffix is cut short.
The piece still finds the right articles, but reads as something else: スギ is a tree.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from unicodedata import normalize

from nanameyomi.analysis.naming import MIN_PHRASE_COVER, WHOLE_PHRASE_SHARE
from nanameyomi.ingest import analysed_text
from nanameyomi.search.containing import contains

_MIN_HEADLINES, _MAX_LENGTH = 3, 14

_BRACKETED = re.compile(r"(?<=[『「【])[^『「【】」』]+(?=[】」』])")
_UNBROKEN = re.compile(r"(?:[^\W_]|・)+")
_NICKNAME_ENDING = re.compile("さん|ちゃん|くん")


def full_name(word: str, articles: Sequence[tuple[str, str]]) -> str:
    """Give the longest phrase that nearly all headlines and texts with the word write it in.

    That may be the word itself. The articles are a branch's, each as its title and its text.
    """
    titles = (normalize("NFKC", title) for title, _ in articles)
    written = [phrases for title in titles if (phrases := {*_phrases_around(word, title)})]
    counts = Counter(phrase for phrases in written for phrase in phrases)
    least = max(_MIN_HEADLINES, WHOLE_PHRASE_SHARE * len(written))
    usual = (phrase for phrase, count in counts.items() if count >= least and phrase != word)
    if not (candidates := _longest_first(usual)):
        return word
    texts = [*starmap(analysed_text, articles)]
    least_cover = max(WHOLE_PHRASE_SHARE * contains(texts, word).mean(), MIN_PHRASE_COVER)
    covering = (phrase for phrase in candidates if contains(texts, phrase).mean() >= least_cover)
    return next(covering, word)


def _phrases_around(word: str, title: str) -> Iterator[str]:
    """Yield the word, and each phrase that goes on from it to a break in the headline."""
    yield from (phrase for phrase in _BRACKETED.findall(title) if word in phrase)
    for run in _UNBROKEN.findall(title):
        before, is_found, after = run.partition(word)
        if is_found:
            ending = _NICKNAME_ENDING.match(after)
            for start in ("", before):
                yield from (start + word + end for end in ("", after, ending[0] if ending else ""))


def _longest_first(phrases: Iterable[str]) -> list[str]:
    short_enough = (phrase for phrase in phrases if len(phrase) <= _MAX_LENGTH)
    return sorted(short_enough, key=lambda phrase: (-len(phrase), phrase))
