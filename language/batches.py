"""Analyses texts in batches, on every core when there is enough to share."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from language.phrases import find_phrases
from language.postings import Postings, count_words
from language.rules import ALL_NOUNS, CountingRules
from language.strings import offsets_of
from language.tokens import tokenize
from language.workers import WorkerPool, count_cores

CHARACTERS_PER_BATCH = 400_000
# Starting the workers takes about as long as this many batches.
_MIN_BATCHES_FOR_WORKERS = 4
_WARM_UP_TEXT = "見出し\n本文"
# One process merges the results, and cannot keep up with more.
_MAX_WORKERS = 8
# This many batches wait for each worker: enough to keep it busy, and few enough to save memory.
_BATCHES_PER_WORKER = 4
# An occurrence's usage takes its two lowest bits, and these flags are added to it.
USAGE_BITS, NOT_COUNTED, OPINION, WHOLE_COMPOUND = 3, 4, 8, 16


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

    # One entry for each occurrence of a phrase, passage by passage.
    occurrences: NDArray[np.int32]  # its place in `spelling`
    usage: NDArray[np.uint8]  # with the flags above

    # One entry for each passage.
    passage_size: NDArray[np.intp]  # how many occurrences it holds
    passage_hash: NDArray[np.uint64]
    passage_text: NDArray[np.intp]


class BatchAnalyser:
    """Analyses a stream of texts once, with the same result on any number of cores.

    It reads ahead, to tell how much there is. Its workers start with the `with` block, so they
    load their code while the caller is still choosing the rules from `first_texts`.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        groups = in_batches(texts)
        head = [*islice(groups, _MIN_BATCHES_FOR_WORKERS)]
        self.first_texts = [*chain.from_iterable(head)]
        self._groups = chain(head, groups)
        is_enough = len(head) == _MIN_BATCHES_FOR_WORKERS
        self._n_workers = min(count_cores(), _MAX_WORKERS) if is_enough else 1
        # They are processes, because fugashi holds the GIL.
        self._pool = WorkerPool(self._n_workers)

    def __enter__(self) -> Self:
        for _ in range(self._n_workers if self._n_workers > 1 else 0):
            self._pool.submit(partial(_analyse_batch, [_WARM_UP_TEXT], ALL_NOUNS))
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.close()

    def batches(self, rules: CountingRules) -> Iterator[AnalysedBatch]:
        """Yield analysed batches in the order of the texts."""
        if self._n_workers == 1:
            yield from (_analyse_batch(group, rules) for group in self._groups)
            return
        pending: deque[Future[AnalysedBatch]] = deque()
        for group in self._groups:
            pending.append(self._pool.submit(partial(_analyse_batch, group, rules)))
            if len(pending) > _BATCHES_PER_WORKER * self._n_workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        self._pool.close(wait=False)  # so that they end while the caller counts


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
    usage |= phrases.is_compound * np.uint8(WHOLE_COMPOUND)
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
        occurrences=spelling[by_passage].astype(np.int32),
        usage=usage[by_passage],
        passage_size=np.bincount(phrases.passage),
        passage_hash=phrases.passage_hash,
        passage_text=phrases.passage_text,
    )
