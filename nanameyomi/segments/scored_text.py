"""One text with a model's scores and cuts, and with its true boundaries if they are known."""

from functools import lru_cache
from typing import NamedTuple

from language.words import unwrap
from nanameyomi.segments import corrections, thesauri
from segmentation import AnalysedText, Model, Thesaurus
from segmentation.labelled import Example, LabelledText, boundaries, make_example
from segmentation.model import Cuts, Scores

# An analysis does not depend on the weights, so trying another weight or model reuses it.
_analyse = lru_cache(16)(AnalysedText)


class ScoredText(NamedTuple):
    """What the Segment page and `nanameyomi.score_text` both show of a text."""

    text: AnalysedText
    model: Model
    scores: Scores
    cuts: Cuts
    example: Example | None  # the text with its true boundaries, if it has any answer
    is_corrected: bool  # whether that answer is a user's correction

    @property
    def id(self) -> str:
        """A name for the text that changes whenever the numbers of its points may."""
        return f"{self.text.fingerprint}-{len(self.text.text)}"

    @property
    def truth(self) -> Cuts | None:
        return self.example.truth if self.example else None

    @property
    def boundaries(self) -> Cuts:
        """The boundaries that a correction starts from: the true ones, or else the model's."""
        return self.example.truth if self.example else self.cuts


def score(
    source: LabelledText,
    model: Model,
    thesaurus: Thesaurus,
    fineness: float,
    *,
    keep_line_breaks: bool,
) -> ScoredText:
    """Score a text for the page, which asks for the same text at every click."""
    text = source.text if keep_line_breaks else unwrap(source.text)
    analysed = _analyse(text, thesauri.for_model(model, thesaurus))
    scores = model.scores(analysed)
    return with_answer(source, analysed, model, scores, model.cuts(scores, fineness))


def with_answer(
    source: LabelledText, analysed: AnalysedText, model: Model, scores: Scores, cuts: Cuts
) -> ScoredText:
    """Add the text's answer: its stored correction, or else the answers that it came with."""
    correction = corrections.find(source.text)
    labelled = correction or source
    offsets = boundaries(labelled)
    example = None if offsets is None else make_example(labelled, analysed, offsets)
    return ScoredText(analysed, model, scores, cuts, example, is_corrected=bool(correction))
