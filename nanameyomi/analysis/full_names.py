"""Completes a name that is only a piece of what its headlines write, as 戦火 is of 『戦火の馬』.

A keyword is a run of nouns, so a title or a nickname with a particle or a suffix is cut short.
The piece still finds the right articles, but reads as something else: スギ is a tree. Such a title
may also lose the name to its hero or its star, who are keywords.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, starmap
from unicodedata import normalize

from nanameyomi.analysis.naming import MIN_PHRASE_COVER, WHOLE_PHRASE_SHARE
from nanameyomi.ingest import analysed_text
from nanameyomi.search.containing import contains

_MIN_HEADLINES, _MAX_LENGTH = 3, 14

_QUOTED = re.compile(r"(?<=[『「])[^『「【】」』]+(?=[」』])")
_TAG = re.compile(r"(?<=【)[^『「【】」』]+(?=】)")
# The number of an instalment is a break too, since it is no part of the series' name.
_BREAK = re.compile(r"(?i)vol\.?\s*\d|[^\w・]|_")
# Beside other hiragana, these may be part of a word.
_PARTICLE = re.compile("(?<![ぁ-ゖ])[がのをにはとでもへや]")
_DANGLING_PARTICLE = re.compile(f"^{_PARTICLE.pattern}(?![ぁ-ゖ])|{_PARTICLE.pattern}$")
_NICKNAME_ENDING = re.compile("さん|ちゃん|くん")


def full_name(word: str, articles: Sequence[tuple[str, str]]) -> str:
    """Give the longest phrase that most headlines and texts with the word write it in.

    Failing that, it is a quoted title that as many headlines have as the word, or the word itself.
    The articles are a branch's, each as its title and its text.
    """
    headlines = [normalize("NFKC", title) for title, _ in articles]
    with_word = [headline for headline in headlines if word in headline]
    around = _usual(
        ({*_phrases_around(word, headline)} for headline in with_word),
        WHOLE_PHRASE_SHARE * len(with_word),
    )
    titles = _usual(({*_QUOTED.findall(headline)} for headline in headlines), len(with_word))
    if not (candidates := [phrase for phrase in around + titles if phrase not in word]):
        return word
    texts = [*starmap(analysed_text, articles)]
    least_cover = max(WHOLE_PHRASE_SHARE * contains(texts, word).mean(), MIN_PHRASE_COVER)
    covering = (phrase for phrase in candidates if contains(texts, phrase).mean() >= least_cover)
    return next(covering, word)


def _phrases_around(word: str, headline: str) -> Iterator[str]:
    """Yield the word, and each phrase that goes on from it to a particle or a break."""
    bracketed = _QUOTED.findall(headline) + _TAG.findall(headline)
    yield from (phrase for phrase in bracketed if word in phrase)
    for run in _BREAK.split(headline):
        before, is_found, after = run.partition(word)
        if is_found:
            starts = ["", before, *(before[cut.end() :] for cut in _PARTICLE.finditer(before))]
            ends = ["", after, *(after[: cut.start()] for cut in _PARTICLE.finditer(after))]
            if nickname := _NICKNAME_ENDING.match(after):
                ends.append(nickname[0])
            phrases = (start + word + end for start in starts for end in ends)
            yield from filterfalse(_DANGLING_PARTICLE.search, phrases)


def _usual(by_headline: Iterable[set[str]], n_needed: float) -> list[str]:
    """List the phrases that enough headlines have and that would fit a name, longest first."""
    counts = Counter(phrase for phrases in by_headline for phrase in phrases)
    least = max(_MIN_HEADLINES, n_needed)
    usual = (phrase for phrase, n in counts.items() if n >= least and len(phrase) <= _MAX_LENGTH)
    return sorted(usual, key=lambda phrase: (-len(phrase), phrase))
