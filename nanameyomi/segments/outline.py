"""An article's semantic paragraphs and key sentences, as readers get them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from language.lead import shorten
from language.vocabulary import Mention
from nanameyomi.segments import corrections
from segmentation import AnalysedText, default_model, describe_paragraphs
from segmentation.labelled import UNNAMED, make_example

MAX_LENGTH = 50_000  # characters; a longer text would hold up a click
_MAX_KEY_SENTENCE = 300

_analyse = lru_cache(8)(AnalysedText)


class Part(NamedTuple):
    keywords: list[str]
    start: int
    key_start: int
    key_stop: int


def outline(text: str) -> list[Part]:
    """By the user's own cuts where there are any, and otherwise by the default model's."""
    analysed, model = _analyse(text), default_model()
    if correction := corrections.find(text):
        cuts = make_example(correction, analysed, correction.answers[UNNAMED]).truth
    else:
        cuts = model.cuts(model.scores(analysed))
    return [
        Part(paragraph.keywords, paragraph.start, *analysed.sentences[paragraph.key_sentence][:2])
        for paragraph in describe_paragraphs(analysed, cuts)
    ]


def key_sentences(text: str, find_terms: Callable[[str], list[Mention]], n: int) -> list[str]:
    """Those of the first paragraph, and of the others that share most terms with the whole.

    Boilerplate has no terms, so a footer's paragraph is never quoted.
    """
    text = text[:MAX_LENGTH]
    mentions, parts = find_terms(text), outline(text)

    def merit(part: Part) -> int:
        inside = {own.term for own in mentions if part.key_start <= own.start < part.key_stop}
        return sum(own.term in inside for own in mentions)

    first, *others = [part for part in parts if merit(part)] or parts[:1] or [Part([], 0, 0, 0)]
    chosen = [first, *sorted(others, key=merit, reverse=True)[: n - 1]]
    sentences = (text[start:stop] for start, stop in sorted(part[2:] for part in chosen))
    return [shorten(sentence, _MAX_KEY_SENTENCE) for sentence in sentences if sentence]
