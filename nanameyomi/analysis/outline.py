"""Divides an article into its semantic paragraphs, and finds its key sentences at each length."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nanameyomi.storage import segmentation_database
from segmentation import AnalysedText, default_model
from segmentation.analysis import fingerprint
from segmentation.labelled import move_offsets
from segmentation.paragraphs import DividedText

# In characters. A shorter text is read at a glance, and a longer one would hold up a click for
# seconds. The limit holds a day's minutes.
_OUTLINED_LENGTHS = range(800, 300_000)


class OutlineEntry(NamedTuple):
    """A paragraph's heading, and where each of its sentences starts, in code points."""

    heading: str
    starts: list[int]
    steps: list[int]  # of each sentence, as `Summariser.steps` gives them
    speakers: list[str]  # of each sentence, as `DividedText.attributions` gives them


def divide(text: str, boundaries: Sequence[int] | None) -> DividedText:
    """Cut a text at these offsets or, if there are none, where the default model would."""
    analysed = AnalysedText(text)
    if boundaries is not None:
        starts = move_offsets([sentence.start for sentence in analysed.sentences[1:]], text, text)
        return DividedText(analysed, np.isin(starts, move_offsets(boundaries, text, text)))
    model = default_model()
    return DividedText(analysed, model.cuts(model.scores(analysed)))


def corrected_boundaries(text: str) -> tuple[int, ...] | None:
    """Give the offsets at which a user has said that this text's paragraphs begin, if any has."""
    stored = segmentation_database.find_correction(fingerprint(text))
    return stored and tuple(move_offsets(stored.boundaries, stored.text, text).tolist())


def outline(text: str) -> list[OutlineEntry]:
    """List a text's paragraphs for Skim, or none if it is better shown in one piece.

    A user's correction is followed at any length.
    """
    boundaries = corrected_boundaries(text)
    return _outline(text, boundaries) if boundaries or len(text) in _OUTLINED_LENGTHS else []


@lru_cache(256)
def _outline(text: str, boundaries: tuple[int, ...] | None) -> list[OutlineEntry]:
    divided = divide(text, boundaries)
    sentences, steps = divided.text.sentences, divided.summariser.steps()
    return [
        OutlineEntry(
            paragraph.heading,
            [sentences[number].start for number in paragraph.sentences],
            [steps[number] for number in paragraph.sentences],
            [divided.attributions[number] for number in paragraph.sentences],
        )
        for paragraph in divided.paragraphs
    ]
