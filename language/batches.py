"""Analyses texts in batches, on every core when there is enough to share."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from language.phrases import find_phrases
from language.postings import Postings, count_words
from language.rules import CountingRules
from language.strings import offsets_of
from language.tokens import tokenize
from language.workers import WorkerPool, count_cores

CHARACTERS_PER_BATCH = 400_000
# Starting the workers takes about as long as this many batches.
_MIN_BATCHES_FOR_WORKERS = 4
# One process merges the results, and cannot keep up with more.
_MAX_WORKERS = 8
# This many batches wait for each worker: enough to keep it busy, and few enough to save memory.
_BATCHES_PER_WORKER = 4
# An occurrence's usage takes its two lowest bits, and these flags are added to it.
USAGE_BITS, NOT_COUNTED, OPINION = 3, 4, 8


@dataclass(frozen=True)
class AnalysedBatch:
    """The phrases and search words of some texts, in arrays that are cheap to send to a process."""

    n_texts: int
    text: str  # as in `Tokens`
    opinion_spellings: str  # end to end; `start` counts them as if they followed `text`
    postings: Postings
    variants: set[tuple[int, str]]

    # One entry for each distinct spelling. See `Phrases` for their meaning.
    spelling: NDArray[np.uint64]  # ascending
    start: NDArray[np.int32]  # of its first occurrence
    length: NDArray[np.int16]
    key: NDArray[np.uint64]
    parts: NDArray[np.uint64]
    is_compound: NDArray[np.bool_]  # anywhere in the batch

    # One entry for each occurrence of a phrase, passage by passage.
    occurrences: NDArray[np.int32]  # its place in `spelling`
    usage: NDArray[np.uint8]  # with the flags above

    # One entry for each passage.
    passage_size: NDArray[np.intp]  # how many occurrences it holds
    passage_hash: NDArray[np.uint64]
    passage_text: NDArray[np.intp]


def analyse(texts: Iterable[str], rules: CountingRules) -> Iterator[AnalysedBatch]:
    """Yield analysed batches in the order of the texts, the same on any number of cores."""
    groups, analyse_batch = in_batches(texts), partial(_analyse_batch, rules=rules)
    head = list(islice(groups, _MIN_BATCHES_FOR_WORKERS))
    n_workers = min(count_cores(), _MAX_WORKERS)
    if len(head) < _MIN_BATCHES_FOR_WORKERS or n_workers == 1:
        yield from map(analyse_batch, chain(head, groups))
        return
    with WorkerPool(n_workers) as pool:  # processes, because fugashi holds the GIL
        pending: deque[Future[AnalysedBatch]] = deque()
        for group in chain(head, groups):
            pending.append(pool.submit(partial(analyse_batch, group)))
            if len(pending) > _BATCHES_PER_WORKER * n_workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def in_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Group the texts into lists of about `CHARACTERS_PER_BATCH` characters."""
    group: list[str] = []
    n_characters = 0
    for text in texts:
        group.append(text)
        n_characters += len(text)
        if n_characters >= CHARACTERS_PER_BATCH:
            yield group
            group, n_characters = [], 0
    if group:
        yield group


def _analyse_batch(texts: list[str], rules: CountingRules) -> AnalysedBatch:
    tokens = tokenize(texts)
    phrases = find_phrases(tokens, rules)
    distinct, spelling = np.unique(phrases.spelling, return_inverse=True)
    example = np.full(len(distinct), len(spelling))
    np.minimum.at(example, spelling, np.arange(len(spelling)))
    by_passage = np.argsort(phrases.passage, stable=True)
    start, length = phrases.start.copy(), phrases.stop - phrases.start
    usage = phrases.usage | ~phrases.is_counted * np.uint8(NOT_COUNTED)
    opinions = slice(len(start) - len(phrases.opinion_spellings), None)
    length[opinions] = [*map(len, phrases.opinion_spellings)]
    start[opinions] = len(tokens.text) + offsets_of(length[opinions])[:-1]
    usage[opinions] |= OPINION
    return AnalysedBatch(
        n_texts=len(texts),
        text=tokens.text,
        opinion_spellings="".join(phrases.opinion_spellings),
        postings=count_words(tokens),
        variants=tokens.variants(),
        spelling=distinct,
        start=start[example].astype(np.int32),
        length=length[example].astype(np.int16),
        key=phrases.key[example],
        parts=phrases.parts[example],
        is_compound=np.bincount(spelling, phrases.is_compound) > 0,
        occurrences=spelling[by_passage].astype(np.int32),
        usage=usage[by_passage],
        passage_size=np.bincount(phrases.passage),
        passage_hash=phrases.passage_hash,
        passage_text=phrases.passage_text,
    )
