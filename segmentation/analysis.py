"""Splits a text into sentences, and computes each family of cues when it is first needed."""

import hashlib
import unicodedata
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from language.strings import to_code_points
from language.words import read_sentences
from segmentation.chains import Chains, find_chains
from segmentation.cues import Values, bayes, cohesion, layout, mentions, paper, shape
from segmentation.cues.catalogue import MEASURED_NAMES
from segmentation.cues.terms import find_terms
from segmentation.cues.wording import SentencePhrases
from segmentation.thesaurus import BUILT_IN, Thesaurus
from segmentation.word_table import WordTable

# Cohesion costs the square of the number of sentences, so a text with more points than the first of
# these is measured in stretches, each with a margin of sentences on either side for context.
_MAX_POINTS_WHOLE, _STRETCH_POINTS, _MARGIN_SENTENCES = 320, 130, 20
_STYLE_SAMPLE_SENTENCES = 200  # about this many are enough to tell a text's language and style
_MIN_JAPANESE_SHARE = 0.15  # of a text's characters that are kana or kanji
# Essays are about 57% hiragana and reference texts 40%. Midway, a text counts as half of each.
_HIRAGANA_SHARE, _SHARPNESS = 0.48, 25


class AnalysedText:
    """A text with its sentences and the values of the cues at its points.

    Nothing here depends on weights, so one analysis serves any number of models.
    """

    def __init__(self, text: str, thesaurus: Thesaurus = BUILT_IN) -> None:
        self.text = text
        self.thesaurus = thesaurus
        self.sentences = read_sentences(text)
        self.n_points = max(len(self.sentences) - 1, 0)

    def sentence_text(self, number: int) -> str:
        return self.text[self.sentences[number].start : self.sentences[number].stop]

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

    @cached_property
    def _style(self) -> tuple[bool, float]:
        sample = self.sentences[:: 1 + len(self.sentences) // _STYLE_SAMPLE_SENTENCES]
        characters = "".join([self.text[start:stop] for start, stop, *_ in sample])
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
        n_stretches = (
            1 if self.n_points <= _MAX_POINTS_WHOLE else round(self.n_points / _STRETCH_POINTS)
        )
        edges = np.linspace(0, self.n_points, n_stretches + 1).astype(int).tolist()
        stretches = [self._measure_stretch(*edge) for edge in pairwise(edges)]
        return np.concatenate(
            [np.hstack(stretches), shape.values(self.word_table)], dtype=np.float32
        )

    @property
    def plain_values(self) -> Values:
        """The values of the cues in `PLAIN_NAMES`, with a row for each in that order."""
        return np.concatenate([self.paper_values, self.measured_values])

    def _measure_stretch(self, first_point: int, stop_point: int) -> Values:
        read = range(len(self.sentences))[
            max(first_point - _MARGIN_SENTENCES, 0) : stop_point + 1 + _MARGIN_SENTENCES
        ]
        terms = find_terms(self.word_table, read)
        values = np.concatenate([family.values(terms) for family in (cohesion, mentions, bayes)])
        return values[:, first_point - read.start : stop_point - read.start]


def fingerprint(text: str) -> str:
    """Hash a text, ignoring its white space and how its accents are composed."""
    letters = unicodedata.normalize("NFC", "".join(text.split())).encode(errors="replace")
    return hashlib.blake2b(letters, digest_size=16).hexdigest()
