"""Finds an article's semantic paragraphs and key sentences, for Skim and the briefings."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.lead import shorten
from language.vocabulary import Mention
from nanameyomi.segments import corrections
from segmentation import AnalysedText, default_model, describe_paragraphs
from segmentation.labelled import UNNAMED, make_example

MAX_LENGTH = 50_000  # characters; a longer text would hold up a click
_MAX_KEY_SENTENCE_LENGTH = 300
# Prose is neither an item of a list nor a bare quotation, whose speaker a reader could only guess.
_PROSE = re.compile(r"[^・•■□●◆▼※「].*[。．.!?！？][\"”]?", re.DOTALL)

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


def key_sentences(text: str, find_terms: Callable[[str], list[Mention]], n: int) -> list[str]:
    """Pick the lead, and the other paragraphs' key sentences that best share the text's terms.

    Boilerplate has no terms and a link has no full stop, so neither is quoted if there is prose.
    """
    text = text[:MAX_LENGTH]
    mentions = find_terms(text)

    def score(span: tuple[int, int]) -> int:
        inside = {mention.term for mention in mentions if span[0] <= mention.start < span[1]}
        return sum(mention.term in inside for mention in mentions)

    def is_prose(span: tuple[int, int]) -> bool:
        return _PROSE.fullmatch(text, *span) is not None and score(span) > 0

    sentences = [sentence[:2] for sentence in _analyse(text).sentences]
    if not sentences:
        return []
    lead = next(filter(is_prose, sentences), sentences[0])
    keys = [(entry.key_start, entry.key_stop) for entry in outline(text)]
    others = sorted((key for key in keys if key != lead and is_prose(key)), key=score, reverse=True)
    chosen = sorted([lead, *others[: n - 1]])
    return [shorten(text[start:stop], _MAX_KEY_SENTENCE_LENGTH) for start, stop in chosen]
