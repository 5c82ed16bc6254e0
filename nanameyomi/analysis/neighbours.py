"""Sets a text beside a corpus: its way down the tree, and the articles nearest to it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from clustering import route, weighting
from language.batches import in_batches
from language.keywords import widest, without_overlaps
from language.phrases import find_phrases
from language.postings import SearchWords, find_words
from language.tokens import tokenize
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import analysed_text
from nanameyomi.search.similar import Neighbour, Probe, nearest


class Descent(NamedTuple):
    neighbours: list[Neighbour]
    node: int  # whose articles were compared


class SimilarityQuery:
    def __init__(
        self,
        snapshot: Snapshot,
        title: str,
        text: str,
        row: int | None = None,
        probe: Probe | None = None,
    ) -> None:
        """`row` is for an article of the corpus, which is then no neighbour of itself."""
        self._snapshot, self._row = snapshot, row
        self._text = analysed_text(title, text)
        self._probe = probe or next(_probes(snapshot, [self._text]))
        self._is_allowed = snapshot.contents.is_present
        if row is not None:
            self._is_allowed = self._is_allowed & (np.arange(len(self._is_allowed)) != row)

    @classmethod
    def each(cls, snapshot: Snapshot, articles: Sequence[tuple[str, str]]) -> Iterator[Self]:
        """For titles with texts. Analysing many together takes half the time."""
        batches = in_batches(starmap(analysed_text, articles))
        probes = (probe for texts in batches for probe in _probes(snapshot, texts))
        return (
            cls(snapshot, *own, probe=probe) for own, probe in zip(articles, probes, strict=True)
        )

    def nearest(self, n: int) -> list[Neighbour]:
        return nearest(self._snapshot.contents.search_index, self._probe, n, self._is_allowed)

    def nearest_by_descent(self, n: int) -> Descent:
        """Tanaka's search: only its leaf is compared, or the lowest node above with enough rows."""
        tree = self._snapshot.tree
        path = tree.path(self.leaf)
        node = next((own for own in reversed(path) if tree.size(own) > n), path[0])
        index, among = self._snapshot.contents.search_index, np.sort(tree.rows(node))
        return Descent(nearest(index, self._probe, n, self._is_allowed, among), node)

    @cached_property
    def counts(self) -> csr_array:
        """One row, over the corpus's terms."""
        terms = self._snapshot.terms
        if self._row is not None:
            return terms.counts[[self._row]]
        found = terms.vocabulary.counted_terms(
            find_phrases(tokenize([self._text]), terms.vocabulary.rules)
        )
        own, counts = np.unique(found[found >= 0], return_counts=True)
        row = csr_array((counts, own, [0, len(own)]), shape=(1, len(terms.vocabulary)))
        return self._snapshot.contents.vocabulary_edits.apply_to_text(row, self._text)

    @cached_property
    def leaf(self) -> int:
        return int(route(self._snapshot.tree, self._snapshot.criterion, self.counts)[0])

    def shared_keywords(self, row: int, n: int) -> list[str]:
        """The terms that it has in common with an article, the most telling first."""
        terms, rarity = self._snapshot.terms, self._snapshot.contents.typicality.rarity
        both = self.counts.minimum(terms.counts[[row]])
        merit = weighting.strength(both.data) * rarity[both.indices]
        words = [terms.vocabulary[term] for term in both.indices[np.argsort(-merit, stable=True)]]
        shared = dict.fromkeys(words[: 5 * n], 1)
        return without_overlaps((widest(word, shared) for word in shared), n)


def _probes(snapshot: Snapshot, texts: Sequence[str]) -> Iterator[Probe]:
    tokens, vocabulary = tokenize(texts), snapshot.terms.vocabulary
    phrases, words = find_phrases(tokens, vocabulary.rules), find_words(tokens)
    # A word belongs to the last passage of its text that starts at or before it.
    passage = np.searchsorted(phrases.passage_start, words.start, side="right")
    is_boilerplate = vocabulary.is_boilerplate(phrases)
    is_own = (
        np.append(-1, np.where(is_boilerplate, phrases.passage_text, -1))[passage] != words.text
    )
    for span in starmap(slice, pairwise(words.text.searchsorted(np.arange(len(texts) + 1)))):
        own = SearchWords._make(column[span] for column in words)
        yield Probe.of(snapshot.contents.search_index, own, is_own[span])
