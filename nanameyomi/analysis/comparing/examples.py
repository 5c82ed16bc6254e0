"""Finds a sentence in which a group of articles uses a term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from language.sentences import split_sentences
from nanameyomi.analysis.comparing.groups import Rows
from nanameyomi.analysis.comparing.term_counts import counts_of
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import analysed_text

_FIRST_SEARCHED = 2_000  # articles; a distinctive word is nearly always in one of these
_CONTEXT_LENGTH = 36  # the most characters that are quoted on either side


class ExampleSentence(NamedTuple):
    """A term as an article writes it, with the rest of its sentence."""

    row: int
    before: str
    word: str
    after: str


def find_examples(
    snapshot: Snapshot, rows: Rows, terms: Sequence[int]
) -> dict[int, ExampleSentence]:
    """Quote, for each term, the article that has it most often for its length."""
    chosen: dict[int, int] = {}
    for searched in (rows[:_FIRST_SEARCHED], rows[_FIRST_SEARCHED:]):
        if not (missing := [term for term in terms if term not in chosen]):
            break
        counts = counts_of(snapshot, searched, missing).tocsc()
        starts = snapshot.terms.counts.indptr
        for place, term in enumerate(missing):
            span = slice(*counts.indptr[place : place + 2])
            if len(having := searched[counts.indices[span]]):
                # The root favours a whole sentence over an answer of one word.
                density = counts.data[span] / np.sqrt(
                    np.maximum(starts[having + 1] - starts[having], 9)
                )
                chosen[term] = int(having[np.argmax(density)])
    articles = zip(chosen.items(), snapshot.articles(chosen.values()), strict=True)
    quotations = {
        term: _quote(snapshot, row, analysed_text(article.title, article.text), term)
        for (term, row), article in articles
    }
    return {term: quotation for term, quotation in quotations.items() if quotation}


def _quote(snapshot: Snapshot, row: int, text: str, term: int) -> ExampleSentence | None:
    """Find the term in a sentence. Tagging is slow, so the likeliest sentences go first."""
    initial = snapshot.vocabulary[term][0]
    sentences = [text[span.start : span.stop] for span in split_sentences(text)]
    spelt = [sentence for sentence in sentences if snapshot.vocabulary[term] in sentence]
    for sentence in [*spelt, *sorted(sentences, key=lambda sentence: initial not in sentence)]:
        for start, stop, found in snapshot.contents.vocabulary_edits.mentions(sentence):
            if found == term:
                before, after = sentence[:start], sentence[stop:]
                if len(before) > _CONTEXT_LENGTH:
                    before = "…" + before[-_CONTEXT_LENGTH:]
                if len(after) > _CONTEXT_LENGTH:
                    after = after[:_CONTEXT_LENGTH] + "…"
                return ExampleSentence(row, before, sentence[start:stop], after)
    return None
