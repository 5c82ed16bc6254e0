"""Splits a text into sentences, and computes each family of cues when it is first needed."""

import hashlib
import unicodedata
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.reading import read_sentences
from language.strings import to_code_points
from language.transcripts import FILLER, find_labels, without_labels
from segmentation import traits
from segmentation.chains import Chains, find_chains
from segmentation.content_words import ContentWords, find_content_words
from segmentation.cues import (
    Values,
    bayes,
    cohesion,
    joint,
    layout,
    mentions,
    paper,
    shape,
    signposts,
    turns,
)
from segmentation.cues.catalogue import MEASURED_NAMES
from segmentation.cues.terms import find_terms
from segmentation.cues.wording import SentencePhrases
from segmentation.subjects import Subjects
from segmentation.thesaurus import BUILT_IN, Thesaurus
from segmentation.word_table import WordTable

# Cohesion costs the square of the number of sentences, so a text with more points than the first of
# these is measured in stretches, each with a margin of sentences on either side for context.
_MAX_POINTS_WHOLE, _STRETCH_POINTS, _MARGIN_SENTENCES = 320, 130, 20
# A text's kind is told from evenly spread samples of it.
_SAMPLE_SENTENCES, _SENTENCES_PER_SAMPLE, _MAX_SAMPLES = 80, 100, 8
_STYLE_SAMPLE_SENTENCES = 200  # about this many are enough to tell a text's language and style
_MIN_JAPANESE_SHARE = 0.15  # of a text's characters that are kana or kanji
# Essays are about 57% hiragana and reference texts 40%. Midway, a text counts as half of each.
_HIRAGANA_SHARE, _SHARPNESS = 0.48, 25


class _Stretch(NamedTuple):
    read: range  # sentences, with the margins
    kept: slice  # of the points between them


class AnalysedText:
    """A text with its sentences and the values of the cues at its points.

    Nothing here depends on weights, so one analysis serves any number of models.
    """

    def __init__(self, text: str, thesaurus: Thesaurus = BUILT_IN) -> None:
        self.text = text
        self.thesaurus = thesaurus
        self.sentences = read_sentences(text)
        self.n_points = max(len(self.sentences) - 1, 0)
        self._latest_subjects: tuple[range, Subjects] | None = None

    def sentence_text(self, number: int) -> str:
        return self.text[self.sentences[number].start : self.sentences[number].stop]

    def speech_text(self, number: int) -> str:
        """Give a sentence without a transcript's speaker labels and timestamps."""
        sentence = self.sentences[number]
        if not (sentence.speaker or sentence.time):
            return self.sentence_text(number)
        return self._spoken[sentence.start : sentence.stop].replace(FILLER, "").strip()

    def speakers(self, sentences: range) -> list[str]:
        """List those who speak in these sentences of a transcript, in their order."""
        return [*filter(None, dict.fromkeys(self.sentences[n].speaker for n in sentences))]

    @cached_property
    def _spoken(self) -> str:
        return without_labels(self.text, find_labels(self.text))

    @cached_property
    def offsets(self) -> NDArray[np.intp]:
        """For each point, the offset at which the sentence after it begins."""
        return np.array([sentence.start for sentence in self.sentences[1:]], np.intp)

    @cached_property
    def n_line_breaks(self) -> NDArray[np.intp]:
        """For each point, the number of line breaks between its two sentences."""
        return np.array([sentence.n_line_breaks for sentence in self.sentences[1:]], np.intp)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.text)

    @property
    def is_japanese(self) -> bool:
        return self._style[0]

    @property
    def essay_share(self) -> float:
        """How much it reads like an essay (1) and not like a kanji-dense reference text (0)."""
        return self._style[1]

    @property
    def is_essay(self) -> bool:
        return self.is_japanese and self.essay_share > 0.5

    @cached_property
    def _style(self) -> tuple[bool, float]:
        sample = range(len(self.sentences))[:: 1 + len(self.sentences) // _STYLE_SAMPLE_SENTENCES]
        characters = "".join(map(self.speech_text, sample))
        code = to_code_points(unicodedata.normalize("NFC", characters))
        n_hiragana = np.count_nonzero((code >= 0x3041) & (code <= 0x3096))
        n_japanese = np.count_nonzero((code >= 0x3041) & (code <= 0x9FFF))
        is_japanese = n_hiragana > 0 and n_japanese > _MIN_JAPANESE_SHARE * len(code)
        log_odds = _SHARPNESS * (n_hiragana / max(len(code), 1) - _HIRAGANA_SHARE)
        return bool(is_japanese), float(1 / (1 + np.exp(-log_odds)))

    @cached_property
    def chains(self) -> Chains:
        return find_chains(self.word_table, self.thesaurus)

    @cached_property
    def firings(self) -> paper.Firings:
        return paper.find_firings(self.word_table, self.chains, is_japanese=self.is_japanese)

    @cached_property
    def paper_values(self) -> Values:
        return paper.values(self.firings, len(self.sentences))

    @cached_property
    def word_table(self) -> WordTable:
        return WordTable(self.sentences)

    @cached_property
    def content_words(self) -> ContentWords:
        return find_content_words(self.word_table, is_japanese=self.is_japanese)

    @cached_property
    def wording(self) -> SentencePhrases:
        return SentencePhrases(self.word_table)

    @cached_property
    def layout_values(self) -> Values:
        return layout.values(self.word_table, self.n_line_breaks)

    @cached_property
    def measured_values(self) -> Values:
        """The values of the cues in `MEASURED_NAMES`, with a row for each in that order."""
        if not self.n_points:
            return np.zeros((len(MEASURED_NAMES), 0), np.float32)
        stretches = [*map(self._measure_stretch, self._stretches)]
        return np.concatenate(
            [np.hstack(stretches), shape.values(self.word_table)], dtype=np.float32
        )

    @property
    def plain_values(self) -> Values:
        """The values of the cues in `PLAIN_NAMES`, with a row for each in that order."""
        return np.concatenate([self.paper_values, self.measured_values])

    @cached_property
    def turn_values(self) -> Values:
        return turns.values(self.sentences)

    @cached_property
    def signpost_values(self) -> Values:
        return signposts.values(self.sentences, self.word_table)

    @cached_property
    def traits(self) -> NDArray[np.float64]:
        """The values of `traits.NAMES`, which tell what kind of text this is. It needs a point."""
        everything = range(len(self.sentences))
        n_samples = min(1 + len(everything) // _SENTENCES_PER_SAMPLE, _MAX_SAMPLES)
        spare = max(len(everything) - _SAMPLE_SENTENCES, 0)
        starts = (spare * (2 * number + 1) // (2 * n_samples) for number in range(n_samples))
        samples = [self.subjects(everything[start:][:_SAMPLE_SENTENCES]) for start in starts]
        return traits.measure(self.word_table, samples)

    @cached_property
    def paragraph_measures(self) -> list[Values]:
        """For each stretch of the text, the `joint.MEASURES` of every run of its sentences."""
        return [joint.measure_paragraphs(self.subjects(read)) for read, _ in self._stretches]

    def joint_values(self, paragraph_weights: Values, scores: Values) -> Values:
        """Compute the cue of `joint`, given the weights of its measures and the points' scores."""
        parts = [
            joint.values(measures @ paragraph_weights, scores[read.start : read.stop - 1])[kept]
            for (read, kept), measures in zip(self._stretches, self.paragraph_measures, strict=True)
        ]
        return np.concatenate(parts)

    @cached_property
    def _stretches(self) -> list[_Stretch]:
        stretches, edges = [], [0, self.n_points]
        if self.n_points > _MAX_POINTS_WHOLE:
            n_stretches = round(self.n_points / _STRETCH_POINTS)
            edges = np.linspace(0, self.n_points, n_stretches + 1).astype(int).tolist()
        for first, stop in pairwise(edges):
            start = max(first - _MARGIN_SENTENCES, 0)
            read = range(len(self.sentences))[start : stop + 1 + _MARGIN_SENTENCES]
            stretches.append(_Stretch(read, slice(first - start, stop - start)))
        return stretches

    def subjects(self, sentences: range) -> Subjects:
        """Give the subjects of a run of sentences. A short text needs those of all of it twice."""
        latest = self._latest_subjects
        if latest is None or latest[0] != sentences:
            table, content = self.word_table, self.content_words
            found = Subjects(table, content, sentences, is_japanese=self.is_japanese)
            latest = self._latest_subjects = sentences, found
        return latest[1]

    def _measure_stretch(self, stretch: _Stretch) -> Values:
        terms = find_terms(self.word_table, stretch.read)
        values = np.concatenate([family.values(terms) for family in (cohesion, mentions, bayes)])
        return values[:, stretch.kept]


def fingerprint(text: str) -> str:
    """Hash a text, ignoring its white space and how its accents are composed."""
    letters = unicodedata.normalize("NFC", "".join(text.split())).encode(errors="replace")
    return hashlib.blake2b(letters, digest_size=16).hexdigest()
