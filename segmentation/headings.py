"""Gives each semantic paragraph a short heading, in the text's own words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from language.lead import shorten
from language.width import display_width
from language.words import unwrap
from segmentation import roles
from segmentation.analysis import AnalysedText
from segmentation.noun_phrases import NounPhrases, find_noun_phrases
from segmentation.salience import SentenceTerms, paragraph_of_each, prominence

# Widths are in Latin letters, of which a Japanese character takes two.
_MAX_WIDTH = 40
_MIN_WIDTH = 8  # a narrower phrase, such as 雨, is joined by the next best; in English, twice that
_MAX_LINE_WIDTH = 60  # of a line that the writer meant as a heading, or of a list of subjects
_N_OPENING_SENTENCES = 2  # of a paragraph, in which it may announce its subject
_MAX_PREAMBLE_SENTENCES = 4
_MIN_SUBJECT_SENTENCES = 3  # of a later subject that is named although it is not announced
# A phrase's score is multiplied by each of these that applies.
_OPENING_FACTOR = 1.5  # it is in the paragraph's first sentence
_KEY_FACTOR = 1.5  # it is in the paragraph's key sentence
_ABOUT_FACTOR = 1.5  # について or the like follows it
_LONE_NOUN_FACTOR = 0.5  # it has one noun, which names a field and seldom a subject
_REPEAT_POWER = 0.5  # of the number of times that the paragraph has the whole phrase
_LENGTH_POWER = 0.4  # of its number of nouns, by which the score is divided
# A phrase of fewer characters than this, such as 国, is the more general the shorter it is.
_FULL_LENGTH, _BREVITY_POWER = 5, 0.7
_WEIGHT_POWER = 0.7  # of each noun's prominence, so that the second noun of a phrase matters too

_ENDS_PROSE = re.compile(r"[。．.!?！？、，,」』”\"）)…―:：]\Z")
_HEADING_MARKS = "#＃■□◆◇●○§= \u3000"


def find_headings(
    text: AnalysedText,
    subjects: Sequence[Sequence[range]],
    counts: SentenceTerms,
    key_sentences: Sequence[int],
) -> list[str]:
    """Head each paragraph, which is given as the sentences of each of its subjects.

    The writer's heading comes first, then the subjects that the paragraph announces, then its most
    telling noun phrase. No phrase heads two paragraphs. One without any noun has its first words.
    """
    paragraphs = [range(some[0].start, some[-1].stop) for some in subjects]
    phrases = find_noun_phrases(text.word_table)
    scores = _score(text, paragraphs, phrases, counts, key_sentences)
    # The whole of what is announced is better than any part of it.
    announced = 1.0 * phrases.n_nouns * phrases.is_announced
    used: set[str] = set()

    def ranked(sentences: range, by: NDArray[np.float64]) -> Iterator[str]:
        first, stop = np.searchsorted(phrases.sentence, (sentences.start, sentences.stop))
        order = np.argsort(-by[first:stop], stable=True)[: np.count_nonzero(by[first:stop])]
        for place in order + first:
            phrase = text.word_table.spell(phrases.start[place], phrases.stop[place])
            if phrase not in used and display_width(phrase) <= _MAX_WIDTH:
                yield phrase

    def name_later(subject: range) -> str:
        telling = ranked(subject, scores) if len(subject) >= _MIN_SUBJECT_SENTENCES else ()
        return next(chain(ranked(subject[:1], announced), telling), "")

    def head(paragraph: range, its_subjects: Sequence[range]) -> str:
        first = islice(ranked(its_subjects[0][:_N_OPENING_SENTENCES], announced), 1)
        later = [*map(name_later, its_subjects[1:])]
        # The few sentences before the first announcement are a preamble, and no subject.
        unannounced = its_subjects[0] if any(later) else paragraph
        is_preamble = (
            any(later)
            and len(unannounced) <= _MAX_PREAMBLE_SENTENCES
            and not roles.opens_subject(text.speech_text(paragraph.start))
        )
        best = first if is_preamble else chain(first, ranked(unannounced, scores))
        named = [_first_that_say_enough(best, text.is_japanese), *later]
        used.update(named)
        return _listed(named, text.is_japanese)

    return [
        _written_heading(text, paragraph)
        or head(paragraph, its_subjects)
        or shorten(unwrap(text.speech_text(paragraph.start)), _MAX_WIDTH // 2)
        for paragraph, its_subjects in zip(paragraphs, subjects, strict=True)
    ]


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


def _score(
    text: AnalysedText,
    paragraphs: Sequence[range],
    phrases: NounPhrases,
    counts: SentenceTerms,
    key_sentences: Sequence[int],
) -> NDArray[np.float64]:
    """Score each phrase as its paragraph's heading. One that cannot be a heading gets 0."""
    table = text.word_table
    weights = np.zeros(len(table.words) + 1)
    weights[counts.word + 1] = (
        counts.specificity
        * prominence(counts.n_in_paragraph, counts.n_in_text) ** _WEIGHT_POWER
        * table.records["is_noun"][counts.word]
    )
    weight_before = weights.cumsum()
    # Rounded, so that a phrase has one score wherever it stands.
    weight = (weight_before[phrases.stop] - weight_before[phrases.start]).round(6)
    paragraph = paragraph_of_each(paragraphs)[phrases.sentence].astype(np.uint64)
    _, same, n_same = np.unique(phrases.key + paragraph, return_inverse=True, return_counts=True)
    n_uses = n_same[same]
    place_factors = np.ones(len(text.sentences))
    place_factors[[paragraph.start for paragraph in paragraphs]] *= _OPENING_FACTOR
    place_factors[[*key_sentences]] *= _KEY_FACTOR
    lengths = table.character_offsets[phrases.stop] - table.character_offsets[phrases.start]
    is_lone = phrases.n_nouns == 1
    scores = (
        weight
        * place_factors[phrases.sentence]
        * np.where(phrases.is_announced, _ABOUT_FACTOR, 1)
        * np.where(is_lone, _LONE_NOUN_FACTOR, n_uses**_REPEAT_POWER)
        * np.minimum(lengths, _FULL_LENGTH) ** _BREVITY_POWER
        / phrases.n_nouns**_LENGTH_POWER
    )
    # English has no parts of speech here, so only repetition shows that words belong together.
    return np.asarray(scores * (text.is_japanese | is_lone | (n_uses > 1) | phrases.is_capitalised))


def _listed(subjects: Iterable[str], is_japanese: bool) -> str:
    """Name as many of a paragraph's subjects as fit a line, and say so if there are more."""
    separator, ellipsis = ("／", "ほか") if is_japanese else (" / ", ", etc.")
    heading, has_more = "", False
    for subject in filter(None, subjects):
        longer = f"{heading}{separator}{subject}" if heading else subject
        if subject not in heading:
            fits = display_width(longer) <= _MAX_LINE_WIDTH
            heading, has_more = (longer, has_more) if fits else (heading, True)
    heading += ellipsis * has_more
    is_lower = not is_japanese and heading.partition(" ")[0].islower()  # unlike iPhone
    return heading[:1].upper() + heading[1:] if is_lower else heading


def _first_that_say_enough(phrases: Iterable[str], is_japanese: bool) -> str:
    """Take the first phrase, and add the next ones for as long as it says too little."""
    separator, min_width = ("・", _MIN_WIDTH) if is_japanese else (", ", 2 * _MIN_WIDTH)
    heading = ""
    for phrase in phrases:
        if phrase.lower() in heading.lower():
            continue
        # A longer phrase takes the place of one that it contains.
        longer = phrase if heading.lower() in phrase.lower() else f"{heading}{separator}{phrase}"
        if display_width(longer) > _MAX_WIDTH:
            break
        heading = longer
        if display_width(heading) >= min_width:
            break
    return heading
