"""`nanameyomi.segment`: a text's semantic paragraphs."""

from dataclasses import dataclass

from nanameyomi.segments import models, thesauri
from segmentation import AnalysedText, describe_paragraphs


@dataclass(frozen=True)
class Paragraph:
    """A semantic paragraph. `start` and `stop` count code points of the whole text."""

    text: str
    start: int
    stop: int
    keywords: list[str]
    key_sentence: str


def segment(text: str, *, model: str = "default", fineness: float = 1) -> list[Paragraph]:
    """Cut a text into semantic paragraphs. Joined, their texts give it back.

    Args:
        text: Japanese or English, of any length.
        model: "default", "hand", the path of a model file, or the name of a saved model.
        fineness: How many times as many cuts to make.

    Example:
        >>> [paragraph.keywords for paragraph in segment(essay)]
        [['灯台', '岬'], ['連絡船', '時刻表']]
    """
    chosen = models.get_or_read(model)
    analysed = AnalysedText(text, thesauri.get(chosen.thesaurus))
    found = describe_paragraphs(analysed, chosen.cuts(chosen.scores(analysed), fineness))
    if not found:
        return [Paragraph(text, 0, len(text), [], "")] if text else []
    edges = [0, *(paragraph.start for paragraph in found[1:]), len(text)]
    return [
        Paragraph(
            text[start:stop],
            start,
            stop,
            paragraph.keywords,
            analysed.sentence_text(paragraph.key_sentence),
        )
        for paragraph, start, stop in zip(found, edges, edges[1:], strict=False)
    ]
