"""Reads a text as sentences of words, whether it is prose, a transcript or captions."""

import re
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from language import unpunctuated
from language.captions import join_caption_lines
from language.sentences import LINE_BREAK, Span, split_sentences
from language.transcripts import FILLER, Label, find_labels, without_labels
from language.unpunctuated import Gap
from language.words import LATIN, SYMBOL, Sentence, Word, place_words, tag_words, unwrap

_WHITE_SPACE = f" \t\u3000\xa0\n\r\v\f\x85\u2028\u2029{FILLER}"
_LINE_GAP = re.compile(rf"(?:{LINE_BREAK.pattern})[\s{FILLER}]*")
_OPENERS = "「『（(“【"


def read_sentences(text: str) -> list[Sentence]:
    """Split a text into sentences, and tag the words of each.

    A transcript's speaker labels and timestamps belong to the sentence that follows them, but are
    not among its words. In a text without full stops, the words show where sentences end.
    """
    labels = find_labels(text)
    spoken = without_labels(text, labels) if labels else text
    spans, has_stops = split_sentences(spoken), not unpunctuated.is_unpunctuated(spoken)
    starts = [span.start for span in spans]
    turn_starts = {bisect_left(starts, label.start) for label in labels if label.speaker}
    spans = join_caption_lines(spoken, spans, turn_starts, has_stops=has_stops)
    if has_stops:
        tagged = tag_words([unwrap(spoken[start:stop]) for start, stop, _ in spans])
        sentences = [Sentence(*span, words) for span, words in zip(spans, tagged, strict=True)]
    else:
        sentences = _restore_sentences(spoken, spans)
    return _with_labels(sentences, labels, spoken) if labels else sentences


def _restore_sentences(text: str, spans: list[Span]) -> list[Sentence]:
    """Split the spans of a text without full stops into sentences, and give each a full stop.

    With that word added, everything that reads sentences can take them for ordinary prose.
    """
    words, places = _tag_across_lines(text, spans)
    spelt = [number for number, word in enumerate(words) if word.category != SYMBOL]
    stops = [places[number][1] for number in spelt]
    starts = [places[number][0] for number in spelt]
    is_latin = 2 * sum(word.category == LATIN for word in words) > len(spelt)
    gaps = _kinds_of_gaps(text, starts, stops, is_latin=is_latin)
    probabilities = unpunctuated.end_probabilities([words[number] for number in spelt], gaps)
    ((full_stop,),) = tag_words(["." if is_latin else "。"])
    word_starts, sentences = [start for start, _ in places], []
    for span in spans:
        first, stop = bisect_left(starts, span.start), bisect_left(starts, span.stop)
        pieces = [(span.start, span.n_line_breaks, 1.0)]
        for chosen in unpunctuated.choose_starts(probabilities[first:stop], is_latin=is_latin):
            before, start = stops[first + chosen - 1], starts[first + chosen]
            start = before + len(text[before:start].rstrip(_OPENERS))
            if start > pieces[-1][0]:  # the words of one character, such as ㍿, stay together
                pieces.append((start, 0, float(probabilities[first + chosen])))
        edges = [*(start for start, *_ in pieces[1:]), span.stop]
        for (start, n_line_breaks, certainty), edge in zip(pieces, edges, strict=True):
            its_words = words[bisect_left(word_starts, start) : bisect_left(word_starts, edge)]
            if its_words and its_words[-1].surface not in "。.!?":
                its_words.append(full_stop)
            end = start + max(len(text[start:edge].rstrip(_WHITE_SPACE)), 1)
            sentences.append(Sentence(start, end, n_line_breaks, its_words, certainty))
    return sentences


def _tag_across_lines(text: str, spans: list[Span]) -> tuple[list[Word], list[tuple[int, int]]]:
    """Tag the spans across their line breaks, and find each word's start and stop in the text."""

    def bridge(line_break: re.Match[str]) -> str:
        piece, (start, stop) = line_break.string, line_break.span()
        around = piece[start - 1 : start] + piece[stop : stop + 1]
        is_spaced = around.isascii() and not around.isdecimal()
        return (" " * is_spaced).ljust(len(line_break[0]), FILLER)

    pieces = [_LINE_GAP.sub(bridge, text[start:stop]) for start, stop, _ in spans]
    words, places = [], []
    for span, placed in zip(spans, place_words(pieces), strict=True):
        words += [word for word, _, _ in placed]
        places += [(span.start + start, span.start + stop) for _, start, stop in placed]
    return words, places


def _kinds_of_gaps(
    text: str, starts: list[int], stops: list[int], *, is_latin: bool
) -> NDArray[np.intp]:
    """Tell what stands before each word, given where the words start and stop."""
    lines = LINE_BREAK.split(text)
    line_starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]
    lengths = [len(line.strip(_WHITE_SPACE)) for line in lines]
    filled = sorted(filter(None, lengths)) or [0]
    width = filled[-1 - len(filled) // 10]

    def kind(before: int, start: int) -> Gap:
        if not (between := text[before:start]):
            return Gap.NOTHING
        if not {*"、，,・"}.isdisjoint(between):
            return Gap.COMMA
        if LINE_BREAK.search(between):
            is_short = lengths[bisect_left(line_starts, before) - 1] < width
            return Gap.SHORT_LINE if is_short else Gap.FULL_LINE
        return Gap.SPACE if between.isspace() and not is_latin else Gap.NOTHING

    return np.array([*map(kind, [*starts[:1], *stops], starts)], np.intp)


def _with_labels(sentences: list[Sentence], labels: list[Label], spoken: str) -> list[Sentence]:
    """Give each sentence its speaker and time, and move its start back over its labels."""
    labelled, waiting = [], labels[::-1]
    speaker, time, passed = "", "", 0
    for sentence in sentences:
        start = sentence.start
        while waiting and waiting[-1].start <= sentence.start:
            label = waiting.pop()
            speaker, time = label.speaker or speaker, label.time or time
            start = min(start, label.start) if label.start >= passed else start
        said = spoken[sentence.start : sentence.stop].rstrip(_WHITE_SPACE)
        passed = sentence.start + max(len(said), 1)
        labelled.append(sentence._replace(start=start, stop=passed, speaker=speaker, time=time))
    return labelled
