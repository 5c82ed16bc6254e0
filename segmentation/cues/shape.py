"""Cues from a text's outward shape: position, sentence length, and shifts of tense or time."""

import numpy as np
from numpy.typing import NDArray

from segmentation.cues import Values, at_points, on_both_sides, standardized
from segmentation.word_table import WordTable

_EDGES = (1, 2, 3, 5, 8)  # sentences from the start or the end
_DISTANCES = (30, 60, 120, 250, 500, 1000)  # words from the start or the end
_SHIFT_WINDOWS = (1, 3, 6)
TRAITS = ("past", "year", "quote", "polite", "first_person", "list_item", "length")
JAPANESE_TRAITS = ("past", "polite")
# Beyond the sizes of the texts that were learnt from, size says nothing more.
_SIZE_RANGE = (20, 300)

POSITION_NAMES = [
    *(f"{edge}/{size}" for edge in ("near_start", "near_end") for size in _EDGES),
    *(f"{edge}/{size}" for edge in ("words_before", "words_after") for size in _DISTANCES),
    "progress",
    "off_centre",
    "text_size",
]
LENGTH_NAMES = on_both_sides(["length", "short", "length_beyond"])
NAMES = [
    *POSITION_NAMES,
    *LENGTH_NAMES,
    *(
        f"{way}/{trait}/{size}"
        for way in ("rise", "fall")
        for trait in TRAITS
        for size in _SHIFT_WINDOWS
    ),
    "next/year_leap",
    "next/year_back",
]


def values(table: WordTable) -> Values:
    length = standardized(np.log(table.sizes + 1))
    padded = np.concatenate([[0], length, [0]])
    lengths = at_points(np.array([length, np.maximum(-length - 0.7, 0), length]))
    lengths[2], lengths[5] = padded[3:], padded[:-3]  # the sentence beyond, on either side
    shifts = _shifts(np.array([*map(table.has, trait_words(table)), length / 2]))
    rises, falls = np.maximum(shifts, 0), np.maximum(-shifts, 0)
    return np.concatenate([_positions(table.sizes + 1), lengths, rises, falls, _year_steps(table)])


def trait_words(table: WordTable) -> list[NDArray[np.bool_]]:
    """Mark the words that give a sentence each of the `TRAITS`, apart from its length."""
    records, is_first, is_late = table.records, table.from_start == 0, table.from_end < 4
    return [
        records["past"] & is_late,
        records["year"] > 0,
        records["quote"] & is_first,
        records["polite"] & is_late,
        records["first_person"],
        records["list_item"] & is_first,
    ]


def _positions(sizes: NDArray[np.intp]) -> Values:
    n_sentences, n_words = len(sizes), sizes.cumsum()
    n_before = np.arange(1, n_sentences)
    edges = np.array(_EDGES)[:, None]
    progress = 2 * n_before / n_sentences - 1
    size = np.full(len(n_before), np.log(np.clip(n_sentences, *_SIZE_RANGE) / 50))
    ratios = np.array([n_words[:-1], n_words[-1] - n_words[:-1]])[:, None] / np.c_[[*_DISTANCES]]
    about = 2 * np.exp(-2 * np.log(ratios) ** 2).round(4)  # bells, an octave apart
    near = [n_before <= edges, n_before[::-1] <= edges]
    return np.vstack([*near, *about, progress, progress**2, size])


def _shifts(traits: Values) -> Values:
    """Compute twice each trait's mean after the point less its mean before, for each window."""
    n_traits, n_sentences = traits.shape
    sums = np.concatenate([np.zeros((n_traits, 1)), traits.cumsum(axis=1)], axis=1)
    middle, size = np.arange(1, n_sentences)[None], np.array(_SHIFT_WINDOWS)[:, None]
    start, stop = np.maximum(middle - size, 0), np.minimum(middle + size, n_sentences)
    after = (sums[:, stop] - sums[:, middle]) / (stop - middle)
    before = (sums[:, middle] - sums[:, start]) / (middle - start)
    shifts: Values = 2 * (after - before)
    return shifts.reshape(-1, n_sentences - 1)


def _year_steps(table: WordTable) -> Values:
    """Tell how far a sentence's first year lies from the last one named, and if it goes back."""
    is_year = table.records["year"] > 0
    years, sentence = table.records["year"][is_year], table.sentence[is_year]
    steps = np.bincount(sentence[1:], np.diff(years) * (np.diff(sentence) > 0), len(table.sizes))
    return np.array([np.log1p(abs(steps[1:])) / 2, steps[1:] < -3])
