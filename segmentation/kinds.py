"""Kinds of text that are cut unlike essays and reports, and how a model tells and weighs them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from segmentation import traits
from segmentation.analysis import AnalysedText
from segmentation.cues import Values, joint

# A bulletin is unrelated stories in a row, and a speech is a formal address in Japanese.
BULLETIN, OTHER_LANGUAGE_BULLETIN, SPEECH = KINDS = (
    "bulletin",
    "other_language_bulletin",
    "speech",
)
MIN_SENTENCES = 5  # a shorter text shows too little of its kind


@dataclass(frozen=True)
class TextKinds:
    """Two tables of weights, with a number for each of `KINDS` in every row."""

    # By the names in `traits`. A text's traits times these add up to the log odds of each kind.
    trait_weights: dict[str, tuple[float, ...]]
    # By the names in `joint.MEASURES`. They say what makes a good paragraph in that kind.
    paragraph_weights: dict[str, tuple[float, ...]]

    def of(self, text: AnalysedText) -> str | None:
        """Name a text's kind, or give None for ordinary prose."""
        if len(text.sentences) < MIN_SENTENCES:
            return None
        log_odds = dict(zip(KINDS, (self._trait_matrix @ text.traits).tolist(), strict=True))
        candidates = (SPEECH, BULLETIN) if text.is_japanese else (OTHER_LANGUAGE_BULLETIN,)
        kind = max(candidates, key=log_odds.__getitem__)
        return kind if log_odds[kind] > 0 else None

    @cached_property
    def paragraph_matrix(self) -> Values:
        """The paragraphs' weights, as (n_kinds, n_measures)."""
        return _matrix(self.paragraph_weights, joint.MEASURES)

    @cached_property
    def _trait_matrix(self) -> Values:
        return _matrix(self.trait_weights, traits.NAMES)


def _matrix(weights: dict[str, tuple[float, ...]], names: list[str]) -> Values:
    return np.array([weights.get(name, (0.0,) * len(KINDS)) for name in names]).T
