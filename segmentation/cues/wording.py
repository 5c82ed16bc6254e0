"""Finds the phrases with which sentences open, run and end. Training picks the cues among them."""

import numpy as np
from numpy.typing import NDArray

from language.hashing import RunHasher
from segmentation.cues import NEXT, PREVIOUS, Indices, differs_from_last
from segmentation.word_table import MAX_TOPIC_WORDS, WordForm, WordTable, forms, hash_phrase

# What is read on each side of a point, and how freely its weights may move in training.
FREEDOM = {
    (NEXT, "opens"): 1.5,  # the first words
    (NEXT, "topic"): 1.2,  # any of the topic words
    (NEXT, "topic_end"): 1.5,  # the last of them
    (NEXT, "outline"): 0.6,  # the opening, with each run of nouns as one
    (NEXT, "uses"): 0.55,  # any function word
    (NEXT, "predicate"): 1.0,  # the last two content words
    (NEXT, "ends"): 0.8,
    (PREVIOUS, "opens"): 0.6,
    (PREVIOUS, "uses"): 0.55,
    (PREVIOUS, "predicate"): 1.0,
    (PREVIOUS, "ends"): 0.8,
}
MEASURES = [measure for side, measure in FREEDOM if side == NEXT]
# Forms, and numbers of words.
_OPENINGS = (
    (WordForm.LEMMA, 1),
    (WordForm.LEMMA, 2),
    (WordForm.CLASS, 1),
    (WordForm.PATTERN, 2),
    (WordForm.PATTERN, 3),
)
_CLOSINGS = (
    *(("topic_end", form, 2) for form in (WordForm.LEMMA, WordForm.PATTERN, WordForm.CLASS)),
    ("topic_end", WordForm.PATTERN, 3),
    *(("ends", WordForm.PATTERN, size) for size in (2, 3, 4)),
    ("ends", WordForm.INFLECTION, 1),
)

Keys = NDArray[np.uint64]
_Runs = tuple[str, Indices, Indices, Indices]  # a measure; and each run's sentence, start and stop


def key_of(measure: str, phrase: str) -> int:
    return (hash_phrase(phrase) + MEASURES.index(measure)) % 2**64


class SentencePhrases:
    """Each sentence's phrases, once each. A phrase is a run of words in one of their forms.

    Phrases are found and compared as hashes, and spelt out only to be named.
    """

    def __init__(self, table: WordTable) -> None:
        self._table = table
        slots = table.records["hashes"][:, WordForm.SLOT]
        is_new = differs_from_last(slots) | (table.from_start == 0)
        self._outline = np.flatnonzero(is_new & (table.from_start < MAX_TOPIC_WORDS))
        # One sequence holds the text in each form in turn, and then the outlines.
        hashes, lengths = (
            np.append(column.T, column[self._outline, WordForm.SLOT])
            for column in (table.records["hashes"], table.records["lengths"])
        )
        measures, *columns = zip(*self._word_runs(), *self._edge_runs(), strict=True)
        sentence, start, stop = map(np.concatenate, columns)
        measure = np.repeat([*map(MEASURES.index, measures)], [*map(len, columns[0])])
        keys = RunHasher(hashes, lengths)(start, stop) + measure.astype(np.uint64)

        # Any of a sentence's equal phrases will do, which spares the stable sort of `np.unique`.
        in_sentence = keys + (sentence.astype(np.uint64) << 32)
        order = in_sentence.argsort()
        distinct = order[differs_from_last(in_sentence[order])]
        distinct = distinct[stop[distinct] > start[distinct]]
        self.keys: Keys = keys[distinct]
        self.sentence: Indices = sentence[distinct]
        self.measure: Indices = measure[distinct]  # into `MEASURES`
        self._start, self._stop = start[distinct], stop[distinct]

    def at_points(self, side: str, entries: Indices | None = None) -> tuple[Indices, Indices]:
        """Give the entries, of these or of all, that have a point on this side, and the points."""
        entries = np.arange(len(self.keys)) if entries is None else entries
        points = self.sentence[entries] - (side == NEXT)
        has_point = (points >= 0) & (points < len(self._table.sizes) - 1)
        return entries[has_point], points[has_point]

    def name(self, side: str, entry: int) -> str:
        """Spell out an entry as a cue's name, such as `next/opens/さて`."""
        words = self._table.words
        form, first = divmod(int(self._start[entry]), len(words))
        places = np.arange(first, first + self._stop[entry] - self._start[entry])
        if form == len(WordForm):
            form, places = WordForm.SLOT, self._outline[places]
        phrase = " ".join(forms(words[place])[form] for place in places)
        return f"{side}/{MEASURES[self.measure[entry]]}/{phrase}"

    def _word_runs(self) -> list[_Runs]:
        table = self._table
        is_content = table.records["is_content"]
        to_predicate = table.predicate_stop[table.sentence] - np.arange(len(is_content))
        n_content = np.append(0, is_content.cumsum())
        n_content_left = n_content[table.stop][table.sentence] - n_content[:-1]
        runs = []
        for measure, form, is_read in (
            ("topic", WordForm.LEMMA, table.in_topic),
            ("topic", WordForm.CLASS, table.in_topic),
            ("uses", WordForm.LEMMA, ~is_content),
            (
                "predicate",
                WordForm.LEMMA,
                is_content & (n_content_left <= 2) & (to_predicate <= 10),
            ),
            ("ends", WordForm.LEMMA, to_predicate <= 4),
        ):
            start = np.flatnonzero(is_read) + form * len(is_read)
            runs.append((measure, table.sentence[is_read], start, start + 1))
        return runs

    def _edge_runs(self) -> list[_Runs]:
        table, n_words = self._table, len(self._table.words)
        sentence = np.arange(len(table.sizes))
        runs = []
        for form, size in _OPENINGS:
            stop = np.minimum(table.start + size, table.stop)
            runs.append(("opens", sentence, table.start + form * n_words, stop + form * n_words))
        for measure, form, size in _CLOSINGS:
            stop = table.topic_stop if measure == "topic_end" else table.predicate_stop
            start = np.maximum(stop - size, table.start)
            runs.append((measure, sentence, start + form * n_words, stop + form * n_words))
        start, stop = (
            np.searchsorted(self._outline, [table.start, table.stop]) + len(WordForm) * n_words
        )
        return runs + [
            ("outline", sentence, start, np.minimum(start + size, stop)) for size in (2, 3, 4, 5)
        ]
