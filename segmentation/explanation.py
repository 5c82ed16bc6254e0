"""A point's score as the contributions that add up to it, and the words behind each."""

import re
from typing import NamedTuple

import numpy as np

from segmentation.analysis import AnalysedText
from segmentation.cues import PREVIOUS, SIDES, layout, paper, products, shape, spacing
from segmentation.cues.catalogue import CONSTANT, MEASURED_NAMES, CueName, factors, parse
from segmentation.model import Model

MAX_WORDS = 8
_NEAR = 5  # sentences that are searched for a shared word, where the cue names no window
_KANJI = re.compile("[一-鿿]")
# Which of a sentence's terms a measure reads: those that are also in these other sentences.
_LOOKS_BACK = {"like_earlier", "echoes", "drops", "kept", "recent", "taken_up"}
_LOOKS_FORWARD = {"like_later", "leads", "raises"}


class Contribution(NamedTuple):
    cue: str
    value: float
    weight: float

    @property
    def amount(self) -> float:
        return self.value * self.weight


def explain(model: Model, text: AnalysedText, point: int) -> list[Contribution]:
    """Every cue of the model but the phrases that are not there, whether it fires or not."""
    mix = model.mix(text)
    spacing_values = spacing.values(model.scores_before_spacing(text, mix))
    values = {CONSTANT: 1.0}
    for names, table in (
        (paper.NAMES, text.paper_values),
        (MEASURED_NAMES, text.measured_values),
        (model.product_names, model.product_values(text)),
        (layout.NAMES, text.layout_values),
        (spacing.NAMES, spacing_values),
    ):
        values |= zip(names, table[:, point].tolist(), strict=True)
    for side in SIDES:
        entries, points, _ = model.find_phrases(text, side)
        values |= {text.wording.name(side, entry): 1.0 for entry in entries[points == point]}
    return [
        Contribution(cue, value, model.weight(cue, text))
        for cue, value in values.items()
        if cue in model.weights
    ]


class CueWords:
    """The words that fire each cue at one point."""

    def __init__(self, text: AnalysedText, point: int) -> None:
        self._text = text
        self._point = point
        self._terms = {
            "words": [
                [word.lemma for word in sentence.words if word.is_noun]
                for sentence in text.sentences
            ],
            "kanji": [
                _KANJI.findall(text.text, sentence.start, sentence.stop)
                for sentence in text.sentences
            ],
        }

    def of(self, name: str) -> list[str]:
        cue = parse(name)
        sentence = self._point + (cue.side != PREVIOUS)
        if factors(name):
            words = [word for factor in name.split(products.SIGN) for word in self.of(factor)]
        elif name in paper.NAMES:
            rows = self._text.firings.get(name, np.zeros((0, 3), np.intp))
            spans = rows[rows[:, 0] == sentence, 1:].tolist()
            words = [self._text.word_table.spell(start, stop) for start, stop in spans]
        elif cue.measure in ("rise", "fall", "year_leap", "year_back"):
            words = self._trait_words(cue)
        elif cue.details and cue.details[0] in self._terms and not cue.is_wording:
            words = self._shared_terms(cue, self._terms[cue.details[0]], sentence)
        else:
            words = []
        return [*filter(None, dict.fromkeys(words))][:MAX_WORDS]

    def _trait_words(self, cue: CueName) -> list[str]:
        table = self._text.word_table
        trait, size = cue.details or ("year", "1")
        marks = dict(zip(shape.TRAITS, shape.trait_words(table), strict=False))
        first = self._point + 1 - int(size) * (cue.measure == "fall")
        in_window = (table.sentence >= first) & (table.sentence < first + int(size))
        places = np.flatnonzero(in_window & marks.get(trait, False))
        return [table.words[place].surface for place in places]

    def _shared_terms(self, cue: CueName, terms: list[list[str]], sentence: int) -> list[str]:
        def within(start: int, stop: int) -> list[str]:
            return [term for own in terms[max(start, 0) : stop] for term in own]

        measure, own = cue.measure.removeprefix("topic_"), terms[sentence]
        if cue.measure.startswith("topic_"):
            table = self._text.word_table
            topic = table.words[table.start[sentence] : table.topic_stop[sentence]]
            own = [term for term in own if any(term in word.lemma + word.surface for word in topic)]
        if measure in ("new", "introduces", "retires"):
            earlier, later = set(within(0, sentence)), set(within(sentence + 1, len(terms)))
            present, absent = (earlier, later) if measure == "retires" else (later, earlier)
            return [t for t in own if t not in absent and (t in present or measure == "new")]
        if measure in _LOOKS_BACK:
            others = within(sentence - _NEAR, sentence)
        elif measure in _LOOKS_FORWARD:
            others = within(sentence + 1, sentence + 1 + _NEAR)
        elif not cue.side:
            sizes = cue.details[1].split("-") if len(cue.details) > 1 else [_NEAR]
            own = within(sentence, sentence + int(sizes[-1]))
            others = within(sentence - int(sizes[0]), sentence)
        elif measure == "like_first":
            others = terms[0]
        else:
            others = within(0, sentence - _NEAR) + within(sentence + _NEAR, len(terms))
        shared = set(others)
        return [term for term in own if term in shared]
