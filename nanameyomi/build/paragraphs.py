"""Cuts the long texts of an import into their semantic paragraphs, each an article."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from nanameyomi.analysis.documents import as_paragraph, paragraph_number
from nanameyomi.analysis.outline import corrected_boundaries, divide
from nanameyomi.ingest import Article, Receipt, as_text
from nanameyomi.ingest.texts import given_boundaries
from segmentation.labelled import short_id

# A longer column, such as a translation, is about the whole text. Only the first paragraph has it.
_MAX_COPIED_LENGTH = 300


def in_paragraphs(
    tables: Iterable[Iterable[Article]], receipt: Receipt
) -> Iterator[Iterator[Article]]:
    """Give each table with its texts cut into paragraphs, and then note how many that made."""
    n_texts = n_paragraphs = 0

    def cut_each(table: Iterable[Article]) -> Iterator[Article]:
        nonlocal n_texts, n_paragraphs
        for article in table:
            paragraphs = _cut(article)
            if len(paragraphs) > 1:
                n_texts, n_paragraphs = n_texts + 1, n_paragraphs + len(paragraphs)
                receipt.n_parsed += len(paragraphs) - 1
            yield from paragraphs

    yield from map(cut_each, tables)
    if n_texts:
        receipt.note("cut_into_paragraphs", n=n_texts, n_paragraphs=n_paragraphs)


def _cut(article: Article) -> list[Article]:
    """Cut at the row's own boundaries, or at a user's correction, or else by the default model.

    The paragraphs add up to the text. A text of one paragraph stays as it is.
    """
    if paragraph_number(article) is not None:  # it comes from an export of such a corpus
        return [article]
    boundaries = given_boundaries(article)
    if boundaries is None:
        boundaries = corrected_boundaries(article.text)
    divided = divide(article.text, boundaries)
    spans = divided.paragraphs
    if len(spans) < 2:
        return [article]
    if article.id.isdecimal():
        # Many files number their rows. One's "1#2" must not pass for a correction of another's.
        article = replace(article, id=f"{article.id}-{short_id(article.text)}")
    fields = {name: cell for name, cell in article.fields.items() if name != "boundaries"}
    copied = {
        name: cell for name, cell in fields.items() if len(as_text(cell)) <= _MAX_COPIED_LENGTH
    }
    edges = pairwise([0, *(span.start for span in spans[1:]), len(article.text)])
    paragraphs = []
    for number, (span, edge) in enumerate(zip(spans, edges, strict=True), 1):
        labels = {
            "document_speakers": ", ".join(divided.text.speakers(span.sentences)),
            "document_time": divided.text.sentences[span.sentences.start].time,
        }
        cells = (fields if number == 1 else copied) | {
            name: label for name, label in labels.items() if label
        }
        paragraphs.append(as_paragraph(article, span.heading, number, *edge, cells))
    return paragraphs
