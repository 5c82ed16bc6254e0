"""Finds lexical chains: the nouns of a text that repeat each other or share a sense."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segmentation.cues import Indices
from segmentation.thesaurus import Thesaurus
from segmentation.word_table import WordForm, WordTable, hash_phrase

# A chain has a gap where this many sentences in a row lack it.
MIN_GAP = 3
# A word further away than this many sentences says nothing about which sense is meant.
_CONTEXT_SENTENCES = 10


class Chains(NamedTuple):
    """A text's chains, with one entry for each link, by chain and then in the text's order.

    A link is one noun. A chain spans two sentences or more, and chains are numbered from 0 in the
    order of their starts.
    """

    chain: Indices
    word: Indices  # into the word table
    word_stop: Indices  # the next word, unless a thesaurus lists a compound that begins here
    sentence: Indices
    starts: NDArray[np.bool_]  # it is its chain's first link
    ends: NDArray[np.bool_]
    follows_gap: NDArray[np.bool_]
    precedes_gap: NDArray[np.bool_]

    @property
    def main(self) -> NDArray[np.bool_]:
        """Which links belong to the longest chain. Of equally long ones, it is the earliest."""
        return np.asarray(self.chain == np.bincount(self.chain, minlength=1).argmax())


def find_chains(table: WordTable, thesaurus: Thesaurus) -> Chains:
    """Group the nouns by lemma or chosen sense, and keep the groups that span sentences."""
    is_link = table.records["is_noun"].copy()
    hashes = table.records["hashes"][:, WordForm.LEMMA].copy()
    stops = np.arange(len(is_link)) + 1
    listed = {}
    for start, stop, key, classes in thesaurus.find_entries(table.words):
        is_link[start:stop] = False
        is_link[start], hashes[start], stops[start] = True, hash_phrase(key), stop
        listed[start] = classes
    word = np.flatnonzero(is_link)
    sentence = table.sentence[word]
    _, first, lemma = np.unique(hashes[word], return_index=True, return_inverse=True)
    places = word[first].tolist()
    senses = thesaurus.senses([table.words[place].lemma for place in places])
    if listed:
        senses = [listed.get(place) or some for place, some in zip(places, senses, strict=True)]
    # A group is named by its first link: that of a lemma, or of any lemma with the same sense.
    leader, first_links = first.copy(), first.tolist()
    leader_of: dict[str, int] = {}
    chosen = choose_senses(senses, lemma, sentence)
    for linked_lemma in sorted(chosen, key=first_links.__getitem__):
        sense = chosen[linked_lemma]
        leader[linked_lemma] = leader_of.setdefault(sense, first_links[linked_lemma])
    group = leader[lemma]

    order = np.argsort(group, stable=True)
    group, sentence = group[order], sentence[order]
    spreads = (group[1:] == group[:-1]) & (sentence[1:] > sentence[:-1])
    is_chain = np.bincount(group[1:][spreads], minlength=len(word)) > 0
    is_kept = is_chain[group]
    order, sentence = order[is_kept], sentence[is_kept]
    chain = (is_chain.cumsum() - 1)[group[is_kept]]
    # These two have an entry before each link, and one after the last.
    is_edge, is_gap = np.ones(len(chain) + 1, np.bool_), np.zeros(len(chain) + 1, np.bool_)
    is_edge[1:-1] = chain[1:] != chain[:-1]
    is_gap[1:-1] = ~is_edge[1:-1] & (sentence[1:] - sentence[:-1] > MIN_GAP)
    word = word[order]
    return Chains(
        chain, word, stops[word], sentence, is_edge[:-1], is_edge[1:], is_gap[:-1], is_gap[1:]
    )


def choose_senses(
    senses: list[tuple[str, ...]], lemmas: Indices, sentences: Indices
) -> dict[int, str]:
    """One sense for each word throughout the text: the one that nearby other words support most.

    Whenever two different words of a class follow each other, both gain support for that class,
    the more the closer they stand. A word with no support has no sense, and only repeats itself.
    `senses` is by lemma number, and the arrays are by noun.
    """
    n_words_with = Counter(itertools.chain.from_iterable(senses))
    shared = {sense for sense, n_words in n_words_with.items() if n_words > 1}
    may_link = np.fromiter(map(shared.isdisjoint, senses), np.bool_, len(senses))[lemmas] == 0
    support: defaultdict[int, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    latest: dict[str, tuple[int, int]] = {}
    for lemma, sentence in zip(
        lemmas[may_link].tolist(), sentences[may_link].tolist(), strict=True
    ):
        for sense in senses[lemma]:
            other, other_sentence = latest.get(sense, (lemma, sentence))
            latest[sense] = lemma, sentence
            if other != lemma and (distance := sentence - other_sentence) <= _CONTEXT_SENTENCES:
                support[lemma][sense] += 1 / (1 + distance)
                support[other][sense] += 1 / (1 + distance)
    # Ties go by the class's name, so that two words that share several classes meet in one.
    return {
        lemma: max(sorted(by_sense), key=by_sense.__getitem__)
        for lemma, by_sense in support.items()
    }
