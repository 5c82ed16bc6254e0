"""Finds an article's semantic paragraphs and key sentences, for Skim."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.segments import corrections
from segmentation import AnalysedText, default_model, describe_paragraphs
from segmentation.labelled import UNNAMED, make_example

MAX_LENGTH = 50_000  # characters; a longer text would hold up a click

_analyse = lru_cache(8)(AnalysedText)


class OutlineEntry(NamedTuple):
    """A paragraph's keywords and start, and where its key sentence lies, in code points."""

    keywords: list[str]
    start: int
    key_start: int
    key_stop: int


def outline(text: str) -> list[OutlineEntry]:
    """List a text's paragraphs, by a user's correction or else by the default model's cuts."""
    correction = corrections.find(text)
    if correction is None:
        return _uncorrected_outline(text)
    analysed = _analyse(text)
    return _entries(analysed, make_example(correction, analysed, correction.answers[UNNAMED]).truth)


@lru_cache(256)
def _uncorrected_outline(text: str) -> list[OutlineEntry]:
    analysed, model = _analyse(text), default_model()
    return _entries(analysed, model.cuts(model.scores(analysed)))


def _entries(analysed: AnalysedText, cuts: NDArray[np.bool_]) -> list[OutlineEntry]:
    return [
        OutlineEntry(
            paragraph.keywords, paragraph.start, *analysed.sentences[paragraph.key_sentence][:2]
        )
        for paragraph in describe_paragraphs(analysed, cuts)
    ]
