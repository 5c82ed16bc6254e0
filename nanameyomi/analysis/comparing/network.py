"""Finds the commonest words, and which of them occur in the same articles."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from nanameyomi.analysis.comparing.groups import Population
from nanameyomi.analysis.comparing.term_counts import counts_of, n_articles_with

N_COMMON_WORDS = 100
# More than this is no longer legible on a slide.
_MAX_WORDS, _MAX_LINKS, _LINKS_A_WORD = 50, 70, 2
_MIN_TOGETHER = 2
_MIN_LIFT = 1.2  # times the articles that two unrelated words would share
_BLOCK_SIZE = 20_000  # articles that are made dense at once; float32 counts that many exactly


class CommonWord(NamedTuple):
    """A term with the number of articles that have it, and of its occurrences in them."""

    term: int
    word: str
    n_articles: int
    n_occurrences: int


class WordLink(NamedTuple):
    """Two words, by their places among the common ones, and the articles that have both."""

    one: int
    other: int
    n_articles: int
    jaccard: float


class WordNetwork(NamedTuple):
    """The commonest words, the strongest links, and the linked words' communities."""

    words: list[CommonWord]
    links: list[WordLink]
    communities: list[list[int]]  # the largest first


def find_network(population: Population, n_words: int = N_COMMON_WORDS) -> WordNetwork:
    """Count the commonest words. Links are sought among the first `N_COMMON_WORDS` of them."""
    import networkx  # which takes longer to import than most commands run

    snapshot = population.snapshot
    n_with = n_articles_with(snapshot, population.rows)
    terms = np.argsort(-n_with, stable=True)[: min(n_words, np.count_nonzero(n_with))].tolist()
    counts = counts_of(snapshot, population.rows, terms)
    words = [
        CommonWord(term, snapshot.vocabulary[term], int(n_with[term]), int(n))
        for term, n in zip(terms, counts.sum(axis=0), strict=True)
    ]
    n_linkable = min(len(words), N_COMMON_WORDS)
    together = np.zeros((n_linkable, n_linkable), np.int64)
    for start in range(0, len(population), _BLOCK_SIZE):
        has = (counts[start : start + _BLOCK_SIZE].toarray()[:, :n_linkable] > 0).astype(np.float32)
        together += (has.T @ has).astype(np.int64)
    links = _strongest(_candidates(words, together.tolist(), len(population)))
    graph = networkx.Graph()
    graph.add_weighted_edges_from((link.one, link.other, link.jaccard) for link in links)
    found = networkx.community.louvain_communities(graph, seed=0) if links else []
    return WordNetwork(words, links, sorted(map(sorted, found), key=lambda members: -len(members)))


def _candidates(words: list[CommonWord], together: list[list[int]], n: int) -> list[WordLink]:
    """List the pairs that meet more often than by chance, other than a compound and its part."""
    links = []
    for one, other in combinations(range(len(together)), 2):
        first, second, n_both = words[one], words[other], together[one][other]
        by_chance = first.n_articles * second.n_articles / n
        is_part = first.word in second.word or second.word in first.word
        if n_both >= max(_MIN_TOGETHER, _MIN_LIFT * by_chance) and not is_part:
            n_either = first.n_articles + second.n_articles - n_both
            links.append(WordLink(one, other, n_both, n_both / n_either))
    return links


def _strongest(candidates: list[WordLink]) -> list[WordLink]:
    """Take the strongest links, but none between two words that both have enough.

    Otherwise one tight cluster would use up all the links.
    """
    links: list[WordLink] = []
    n_links: dict[int, int] = {}
    for link in sorted(candidates, key=lambda link: -link.jaccard):
        ends = {end: n_links.get(end, 0) + 1 for end in (link.one, link.other)}
        has_room = len(links) < _MAX_LINKS and len(n_links | ends) <= _MAX_WORDS
        if has_room and min(ends.values()) <= _LINKS_A_WORD:
            links.append(link)
            n_links |= ends
    return links
