"""Breaks a point's score into the contributions that add up to it, and finds their words."""

import re
from typing import NamedTuple

import numpy as np

from segmentation.analysis import AnalysedText
from segmentation.cues import (
    PREVIOUS,
    SIDES,
    joint,
    layout,
    paper,
    products,
    shape,
    signposts,
    spacing,
    turns,
)
from segmentation.cues.catalogue import CONSTANT, MEASURED_NAMES, CueName, factors, parse
from segmentation.model import Model

MAX_WORDS = 8  # that are shown for one cue
_NEAR_SENTENCES = 5  # that are searched for a shared word, where the cue names no window
_KANJI = re.compile("[一-鿿]")
# Which of a sentence's terms a measure reads: those that are also in these other sentences.
_LOOKS_BACK = {"like_earlier", "echoes", "drops", "kept", "recent", "taken_up"}
_LOOKS_FORWARD = {"like_later", "leads", "raises"}


class Contribution(NamedTuple):
    """What one cue adds to a point's score."""

    cue: str
    value: float
    weight: float

    @property
    def amount(self) -> float:
        return self.value * self.weight


def explain(model: Model, text: AnalysedText, point: int) -> list[Contribution]:
    """List the model's cues for this text at a point, even idle ones, but no absent phrases."""
    mix = model.mix(text)
    local = model.local_scores(text, mix)
    spacing_values = spacing.values(model.with_joint_cue(text, mix, local))
    values = {CONSTANT: 1.0}
    for names, table in (
        (paper.NAMES, text.paper_values),
        (MEASURED_NAMES, text.measured_values),
        (model.product_names, model.product_values(text)),
        (layout.NAMES, text.layout_values),
        (signposts.NAMES, text.signpost_values),
        (turns.NAMES, text.turn_values),
        ([joint.NAME], model.joint_values(text, mix, local)[None]),
        (spacing.NAMES, spacing_values),
    ):
        values |= zip(names, table[:, point].tolist(), strict=True)
    for side in SIDES:
        entries, points, _ = model.find_phrases(text, side)
        values |= {text.wording.name(side, entry): 1.0 for entry in entries[points == point]}
    weights = {cue: float(mix @ model.weights[cue]) for cue in values if cue in model.weights}
    # A model with kinds has many cues that are only for other kinds of text than this one.
    return [
        Contribution(cue, values[cue], weight)
        for cue, weight in weights.items()
        if weight or not model.kinds or cue in paper.NAMES
    ]


class CueWords:
    """Finds the words that fire each cue at one point, to show why it has its value."""

    def __init__(self, text: AnalysedText, point: int) -> None:
        self._text = text
        self._point = point
        self._terms = {
            "words": [
                [word.lemma for word in sentence.words if word.is_noun]
                for sentence in text.sentences
            ],
            "kanji": [
                _KANJI.findall("".join(word.surface for word in sentence.words))
                for sentence in text.sentences
            ],
        }

    def of(self, name: str) -> list[str]:
        """List the words behind a cue, such as さて for `next/conjunction/change`."""
        cue = parse(name)
        sentence = self._point + (cue.side != PREVIOUS)
        if factors(name):
            words = [word for factor in name.split(products.SIGN) for word in self.of(factor)]
        elif name in paper.NAMES:
            rows = self._text.firings.get(name, np.zeros((0, 3), np.intp))
            spans = rows[rows[:, 0] == sentence, 1:].tolist()
            words = [self._text.word_table.spell(start, stop) for start, stop in spans]
        elif cue.measure == "signpost":
            words = [signposts.phrase(cue.details[0], self._text.sentences[sentence])]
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
            return [term for of_sentence in terms[max(start, 0) : stop] for term in of_sentence]

        measure, candidates = cue.measure.removeprefix("topic_"), terms[sentence]
        if cue.measure.startswith("topic_"):
            table = self._text.word_table
            topic = table.words[table.start[sentence] : table.topic_stop[sentence]]
            candidates = [
                term
                for term in candidates
                if any(term in word.lemma + word.surface for word in topic)
            ]
        if measure in ("new", "introduces", "retires"):
            earlier, later = set(within(0, sentence)), set(within(sentence + 1, len(terms)))
            present, absent = (earlier, later) if measure == "retires" else (later, earlier)
            return [
                term
                for term in candidates
                if term not in absent and (term in present or measure == "new")
            ]
        if measure in _LOOKS_BACK:
            others = within(sentence - _NEAR_SENTENCES, sentence)
        elif measure in _LOOKS_FORWARD:
            others = within(sentence + 1, sentence + 1 + _NEAR_SENTENCES)
        elif not cue.side:
            sizes = cue.details[1].split("-") if len(cue.details) > 1 else [_NEAR_SENTENCES]
            candidates = within(sentence, sentence + int(sizes[-1]))
            others = within(sentence - int(sizes[0]), sentence)
        elif measure == "like_first":
            others = terms[0]
        else:
            others = within(0, sentence - _NEAR_SENTENCES) + within(
                sentence + _NEAR_SENTENCES, len(terms)
            )
        shared = set(others)
        return [term for term in candidates if term in shared]
