"""Sets a text beside a corpus: its way down the tree, and the articles nearest to it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from clustering import weighting
from language.batches import in_batches
from language.counting import count_terms
from language.keywords import widest, without_overlaps
from language.phrases import find_phrases
from language.postings import SearchWords, find_words
from language.tokens import tokenize
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import analysed_text
from nanameyomi.search.similar import Neighbour, Probe, nearest

# Shared terms overlap, as 台風 and 台風情報 do, so more are considered than will be shown.
_CANDIDATES_PER_KEYWORD = 5


class Descent(NamedTuple):
    neighbours: list[Neighbour]
    node: int  # whose articles were compared


class SimilarityQuery:
    """A text that is compared with the articles of a corpus."""

    def __init__(
        self,
        snapshot: Snapshot,
        title: str,
        text: str,
        row: int | None = None,
        probe: Probe | None = None,
    ) -> None:
        """Analyse the text. For an article of the corpus, `row` keeps it out of the results."""
        self._snapshot, self.row = snapshot, row
        self._text = analysed_text(title, text)
        self._probe = probe or next(_probes(snapshot, [self._text]))
        self._is_allowed = snapshot.contents.is_present
        if row is not None:
            self._is_allowed = self._is_allowed & (np.arange(len(self._is_allowed)) != row)

    @classmethod
    def each(cls, snapshot: Snapshot, articles: Sequence[tuple[str, str]]) -> Iterator[Self]:
        """Make a query of each title and text. Analysing many together takes half the time."""
        batches = in_batches(starmap(analysed_text, articles))
        probes = (probe for texts in batches for probe in _probes(snapshot, texts))
        return (
            cls(snapshot, *article, probe=probe)
            for article, probe in zip(articles, probes, strict=True)
        )

    def nearest(self, n: int) -> list[Neighbour]:
        return nearest(self._snapshot.contents.search_index, self._probe, n, self._is_allowed)

    def nearest_by_descent(self, n: int) -> Descent:
        """Search as Tanaka does: only in the text's leaf, or the lowest node with enough rows."""
        tree = self._snapshot.tree
        path = tree.path(self.leaf)
        node = next((step for step in reversed(path) if tree.size(step) > n), path[0])
        index, among = self._snapshot.contents.search_index, np.sort(tree.rows(node))
        return Descent(nearest(index, self._probe, n, self._is_allowed, among), node)

    @cached_property
    def counts(self) -> csr_array:
        """The text's term counts, as a matrix of one row over the corpus's terms."""
        if self.row is not None:
            return self._snapshot.terms.counts[[self.row]]
        return count_new_texts(self._snapshot, [self._text])

    @cached_property
    def leaf(self) -> int:
        """The leaf in which a stored article lies, or to which a new text would go."""
        if self.row is not None and self.row in self._snapshot.tree.order:
            return self._snapshot.tree.leaf_of(self.row)
        return int(self._snapshot.route(self.counts)[0])

    def shared_keywords(self, row: int, n: int) -> list[str]:
        """List the terms that the text shares with an article, the most telling first."""
        terms, idf = self._snapshot.terms, self._snapshot.contents.typicality.idf
        both = self.counts.minimum(terms.counts[[row]])
        scores = weighting.strength(both.data) * idf[both.indices]
        words = [terms.vocabulary[term] for term in both.indices[np.argsort(-scores, stable=True)]]
        shared = dict.fromkeys(words[: _CANDIDATES_PER_KEYWORD * n], 1)
        return without_overlaps((widest(word, shared) for word in shared), n)


def count_new_texts(snapshot: Snapshot, texts: Sequence[str]) -> csr_array:
    """Count the corpus's terms in texts that it does not hold, as its editor has changed them."""
    counts = count_terms(texts, snapshot.vocabulary).counts
    return snapshot.contents.vocabulary_edits.apply_to_texts(counts, texts)


def _probes(snapshot: Snapshot, texts: Sequence[str]) -> Iterator[Probe]:
    """Make each text's probe, leaving out the words of the corpus's boilerplate."""
    tokens, vocabulary = tokenize(texts), snapshot.vocabulary
    phrases, words = find_phrases(tokens, vocabulary.rules), find_words(tokens)
    # A word belongs to the last passage of its text that starts at or before it.
    passage = np.searchsorted(phrases.passage_start, words.start, side="right")
    is_boilerplate = vocabulary.is_boilerplate(phrases)
    is_counted = (
        np.append(-1, np.where(is_boilerplate, phrases.passage_text, -1))[passage] != words.text
    )
    for span in starmap(slice, pairwise(words.text.searchsorted(np.arange(len(texts) + 1)))):
        text_words = SearchWords._make(column[span] for column in words)
        yield Probe.of(snapshot.contents.search_index, text_words, is_counted[span])
