"""Gathers what the templates of the Similar page show for a text."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.shaping.reasons import find_reasons
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.figures.names import node_name
from nanameyomi.ingest import analysed_text
from nanameyomi.messages import Translator
from nanameyomi.search.parallel import sentences_of, shared_spans
from nanameyomi.ui.common.neighbours import N_NEIGHBOURS, describe_neighbours
from nanameyomi.ui.common.reasons import describe_reasons, describe_rule, spellings_in
from nanameyomi.ui.common.stretches import marking, stretches

_N_EXAMPLES = 3  # for each sentence
_MAX_SENTENCES = 200  # the page says how many more were left out

Result = TypeVar("Result")


def compare_searches(
    selection: Selection, title: str, body: str, row: int | None, text: Translator
) -> dict[str, Any]:
    """Gather a text's route, and its neighbours by exact search and by descent of the tree."""
    snapshot = selection.snapshot
    query = SimilarityQuery(snapshot, title, body, row)
    written = analysed_text(title, body)
    spellings = spellings_in(written, snapshot.contents.vocabulary_edits.mentions(written))
    steps = describe_reasons(selection, find_reasons(snapshot, query.counts, row), spellings, text)
    exact, exact_ms = _timed(lambda: query.nearest(N_NEIGHBOURS))
    descent, descent_ms = _timed(lambda: query.nearest_by_descent(N_NEIGHBOURS))
    both = {neighbour.row for neighbour in exact} & {
        neighbour.row for neighbour in descent.neighbours
    }
    return {
        "steps": [
            step | {"rule": describe_rule(selection, step["node"], text)["summary"]}
            for step in steps
        ],
        "has_neighbours": bool(exact),
        "both": both,
        "lists": [
            (
                "exact",
                text("exact_note", n=snapshot.entry.build.n_articles, ms=exact_ms),
                describe_neighbours(snapshot, query, exact),
            ),
            (
                "descent",
                text(
                    "descent_note",
                    name=node_name(selection, descent.node, text),
                    n=snapshot.tree.size(descent.node),
                    ms=descent_ms,
                    n_both=len(both),
                    n_exact=len(exact),
                ),
                describe_neighbours(snapshot, query, descent.neighbours),
            ),
        ],
    }


def find_examples(snapshot: Snapshot, draft: str) -> dict[str, Any]:
    """Find the translated sentences that are most like each sentence of the text."""
    memory, sentences = snapshot.contents.translations, sentences_of(draft)

    def examples(sentence: str) -> list[dict[str, Any]]:
        found = []
        for row, pair, likeness, is_reversed in memory.closest(sentence, _N_EXAMPLES):
            like, other = pair[::-1] if is_reversed else pair
            marked = stretches(like, marking(like, shared_spans(like, sentence)))
            found.append({"article": row, "like": marked, "other": other, "likeness": likeness})
        return found

    return {
        "n_pairs": len(memory),
        "n_left_out": max(len(sentences) - _MAX_SENTENCES, 0),
        "sentences": [(sentence, examples(sentence)) for sentence in sentences[:_MAX_SENTENCES]],
    }


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """Do some work, and give its result with the milliseconds that it took."""
    started = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - started)
