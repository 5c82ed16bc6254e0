"""Gives each semantic paragraph a short heading, in the text's own words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from language import stopwords
from language.lead import shorten
from language.width import display_width
from language.words import LATIN, NUMBER, Word, unwrap
from segmentation.analysis import AnalysedText

# Widths are in Latin letters, of which a Japanese character takes two.
_MAX_WIDTH = 40
_MIN_WIDTH = 8  # a narrower heading, such as 雨, is joined by another keyword
_MAX_LINE_WIDTH = 60  # of a line that the writer meant as a heading
_MAX_NOUN_GROUPS = 3  # as in 多摩地域の道路の整備
_N_OPENING_SENTENCES, _N_LATER_SENTENCES, _N_TELLING_NOUNS = 2, 8, 4
# A phrase's score is multiplied by each of these that applies.
_ANNOUNCED_FACTOR = 6  # the paragraph opens by saying that it is about the phrase
_OPENING_FACTOR = 1.5  # it is in the paragraph's first sentence
_REPEAT_POWER = 0.5  # of the number of times that the paragraph has the whole phrase
_LENGTH_POWER = 0.5  # of its number of nouns, by which the score is divided
# A phrase of fewer characters than this, such as 国, is the more general the shorter it is.
_FULL_LENGTH, _BREVITY_POWER = 4, 0.7
_VAGUE_FACTOR = 0.3  # of the weight of a noun such as 自分 or "thing"

_VAGUE = stopwords.JAPANESE_VAGUE_WORDS | stopwords.ENGLISH_VAGUE_WORDS
_LINKS = {"の", "な", "と", "・", "への", "での", "における", "による", "に対する", "of", "ofthe"}
_MAX_LINK_WORDS = 3
_ANNOUNCING = re.compile("について|に関して|に関し、|につきまして|に関連して")
_ENDS_PROSE = re.compile(r"[。．.!?！？、，,」』”\"）)…―:：]\Z")
_HEADING_MARKS = "#＃■□◆◇●○§= \u3000"


class _NounPhrase(NamedTuple):
    spelling: str
    nouns: frozenset[str]  # lemmas
    is_announced: bool


def find_headings(
    text: AnalysedText, paragraphs: Sequence[range], keywords: Sequence[list[str]]
) -> list[str]:
    """Head each paragraph with the writer's heading, or else with its most telling noun phrase.

    No phrase heads two paragraphs. A paragraph without any noun is headed by its first words.
    """
    nouns = [{word.lemma for word in sentence.words if word.is_noun} for sentence in text.sentences]
    in_text = Counter(noun for some in nouns for noun in some)
    headings: dict[str, None] = {}
    found = []
    for paragraph, words in zip(paragraphs, keywords, strict=True):
        heading = _written_heading(text, paragraph)
        if not heading:
            here = Counter(noun for number in paragraph for noun in nouns[number])
            weights = {
                noun: prominence(count, in_text[noun]) * (_VAGUE_FACTOR if noun in _VAGUE else 1)
                for noun, count in here.items()
            }
            scores = _score_phrases(text, _worth_reading(paragraph, nouns, weights), weights)
            unused = (phrase for phrase in scores if phrase not in headings)
            best = max(unused, key=scores.__getitem__, default="")
            headings[best] = None
            heading = _with_keywords(best, words, text.is_japanese)
        opening = unwrap(text.speech_text(paragraph.start))
        found.append(heading or shorten(opening, _MAX_WIDTH // 2))
    return found


def prominence(n_here: int, n_in_text: int) -> float:
    """Favour a word that is frequent here and less so elsewhere. One mention may be chance."""
    return float(n_here * (n_here / (n_in_text + 1)) ** 0.5 * (0.4 if n_in_text == 1 else 1))


def _written_heading(text: AnalysedText, paragraph: range) -> str:
    """Give the paragraph's first line if that is short and no sentence, and prose follows it."""
    if len(paragraph) < 2 or not text.sentences[paragraph.start + 1].n_line_breaks:
        return ""
    line, below = (text.speech_text(number) for number in paragraph[:2])
    is_heading = (
        (paragraph.start == 0 or text.sentences[paragraph.start].n_line_breaks)
        and display_width(line) <= _MAX_LINE_WIDTH
        and any(word.is_content for word in text.sentences[paragraph.start].words)
        and not _ENDS_PROSE.search(line)
        and _ENDS_PROSE.search(below)
    )
    return unwrap(line).strip(_HEADING_MARKS) if is_heading else ""


def _worth_reading(
    paragraph: range, nouns: Sequence[set[str]], weights: Mapping[str, float]
) -> list[int]:
    """List the opening sentences and those with most of the weightiest nouns, which saves time."""
    weightiest = {*sorted(sorted(weights), key=weights.__getitem__)[-_N_TELLING_NOUNS:]}
    later = paragraph[_N_OPENING_SENTENCES:]
    best = nlargest(_N_LATER_SENTENCES, later, key=lambda number: len(nouns[number] & weightiest))
    return [*paragraph[:_N_OPENING_SENTENCES], *sorted(best)]


def _score_phrases(
    text: AnalysedText, sentences: list[int], weights: Mapping[str, float]
) -> dict[str, float]:
    scores: dict[str, float] = {}
    counts: Counter[str] = Counter()
    announced = set()
    for place, number in enumerate(sentences):
        for spelling, nouns, is_announced in _noun_phrases(text.sentences[number].words):
            score = sum(sorted(map(weights.__getitem__, nouns)))
            if is_announced and place < _N_OPENING_SENTENCES:
                score *= _ANNOUNCED_FACTOR  # and the whole of it is better than any part
                announced.add(spelling)
            else:
                score /= len(nouns) ** _LENGTH_POWER
            score *= min(len(spelling), _FULL_LENGTH) ** _BREVITY_POWER
            if place == 0:
                score *= _OPENING_FACTOR
            scores[spelling] = max(score, scores.get(spelling, 0))
            counts[spelling] += 1
    return {
        phrase: score if phrase in announced else score * counts[phrase] ** _REPEAT_POWER
        for phrase, score in scores.items()
        if 2 * len(phrase) <= _MAX_WIDTH or display_width(phrase) <= _MAX_WIDTH
        # English has no parts of speech here, so only repetition shows that words belong together.
        if text.is_japanese or counts[phrase] > 1 or phrase.istitle() or " " not in phrase
    }


def _noun_phrases(words: list[Word]) -> Iterator[_NounPhrase]:
    """Yield each group of nouns, alone and with the groups that are linked to it in front."""
    groups = _noun_groups(words)
    for last, (start, stop) in enumerate(groups):
        if words[stop - 1].category in ("形状詞", "接頭辞") or words[stop - 1].surface == "的":
            continue  # it only qualifies what follows
        after = words[stop : stop + 1]
        if after and after[0].lemma in ("する", "できる", "いたす"):
            continue  # it is a verb here
        is_announced = _join(after, "") == "に" and bool(
            _ANNOUNCING.match(_join(words[stop : stop + 5], ""))
        )
        for first in range(last, max(last - _MAX_NOUN_GROUPS, -1), -1):
            if first < last:
                between = words[groups[first][1] : start]
                if len(between) > _MAX_LINK_WORDS or _join(between, "") not in _LINKS:
                    break
                start = groups[first][0]
            if nouns := frozenset(word.lemma for word in words[start:stop] if word.is_noun):
                # A lone noun after its modifier, as in …ための方策について, is not the subject.
                is_tail = len(nouns) == 1 and _join(words[start - 1 : start], "") == "の"
                yield _NounPhrase(_spell(words[start:stop]), nouns, is_announced and not is_tail)


def _noun_groups(words: list[Word]) -> list[tuple[int, int]]:
    """Find the runs of nouns and affixes that have a content word, as their starts and stops."""
    groups, start, has_content = [], 0, False
    for place, word in enumerate([*words, None]):
        if word and (
            word.is_noun
            or word.category in ("接頭辞", "接尾辞", "形状詞")
            or word.kind == NUMBER
            or (word.category == "名詞" and (has_content or word.use != "副詞可能"))
        ):
            has_content |= word.is_content
        else:
            if has_content:
                groups.append((start, place))
            start, has_content = place + 1, False
    return groups


def _join(words: list[Word], separator: str) -> str:
    return separator.join([word.surface for word in words])


def _spell(words: list[Word]) -> str:
    is_english = all(word.category == LATIN or word.kind == NUMBER for word in words)
    return _join(words, " " * is_english)


def _with_keywords(phrase: str, keywords: list[str], is_japanese: bool) -> str:
    """Add keywords to a phrase that says too little alone."""
    separator, min_width = ("・", _MIN_WIDTH) if is_japanese else (", ", 2 * _MIN_WIDTH)
    heading = ""
    for part in filter(None, [phrase, *keywords]):
        if part.lower() in heading.lower():
            continue
        if heading.lower() in part.lower():
            heading = ""  # the longer word takes its place
        longer = f"{heading}{separator}{part}" if heading else part
        if heading and (display_width(heading) >= min_width or display_width(longer) > _MAX_WIDTH):
            break
        heading = longer
    is_lower = not is_japanese and heading.partition(" ")[0].islower()  # unlike iPhone
    return heading[:1].upper() + heading[1:] if is_lower else heading
