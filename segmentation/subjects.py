"""What each sentence is about: its content words, and the sum of their word vectors."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from language.vectors import SCALE
from segmentation.content_words import ContentWords
from segmentation.cues import Values
from segmentation.cues.terms import TermOccurrences, count_terms, is_kanji
from segmentation.word_table import WordForm, WordTable

# Stems link "economy" with "economic". Compounds are two words in a row, such as 13日 or 厚生労働.
UNITS = ("stems", "compounds", "names", "kanji")

# A word that is used n times counts n to the minus this each time, so none swamps the others.
_DAMPING = 0.4
_SENTENCES_AT_ONCE = 32
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class Subjects:
    """The subjects of a run of at most 1,024 sentences, which are numbered from 0."""

    def __init__(
        self, table: WordTable, content: ContentWords, sentences: range, *, is_japanese: bool
    ) -> None:
        self.n_sentences = len(sentences)
        self._table, self._first, self._vectors = table, sentences.start, content.vectors
        self._words = slice(table.start[sentences[0]], table.stop[sentences[-1]])
        here = slice(*content.word.searchsorted((self._words.start, self._words.stop)))
        self._sentence = table.sentence[content.word[here]] - sentences.start
        self._stem, self._rows = content.stem[here], content.row[here]
        self._rarity = content.rarity[here]
        term = content.term[here] if is_japanese else self._stem
        n_uses = np.bincount(term)
        self._n_uses = n_uses[term]
        self._column = ((n_uses > 1).cumsum() * (n_uses > 1))[term]  # 0 for a word used once

    def meaning_products(self, *, is_centred: bool, n_dimensions: int | None = None) -> Values:
        """Compute the inner products of the sentences' sums of word vectors.

        Centring takes away what all the sentences share, which shows their differences better.
        """
        weights = (self._rarity * (self._rows >= 0) / self._n_uses**_DAMPING).astype(np.float32)
        weights /= SCALE
        vectors = self._vectors.vectors.take(self._rows, axis=0)[:, :n_dimensions]
        sums = np.zeros((self.n_sentences, vectors.shape[1]), np.float32)
        # Each sentence has few of the words, so the sums are made for a few sentences at a time.
        firsts = range(0, self.n_sentences, _SENTENCES_AT_ONCE)
        edges = [*self._sentence.searchsorted(firsts).tolist(), len(weights)]
        for first, (start, stop) in zip(firsts, pairwise(edges), strict=True):
            block = sums[first : first + _SENTENCES_AT_ONCE]
            is_in = np.arange(first, first + len(block))[:, None] == self._sentence[start:stop]
            block[:] = (is_in * weights[start:stop]) @ vectors[start:stop].astype(np.float32)
        if is_centred:
            shares = np.bincount(self._sentence, weights, self.n_sentences).astype(np.float32)
            sums -= (shares / (shares.sum() + np.float32(1e-9)))[:, None] * sums.sum(axis=0)
        return np.asarray(sums @ sums.T)

    @cached_property
    def word_products(self) -> Values:
        """The inner products of the sentences' content words, each weighed by rarity."""
        weights = self._rarity * np.log((self.n_sentences + 8) / np.minimum(self._n_uses, 8))
        vectors = np.zeros((self.n_sentences, self._column.max(initial=0) + 1), np.float32)
        vectors[self._sentence, self._column] = weights
        products = vectors[:, 1:] @ vectors[:, 1:].T
        alone = np.bincount(self._sentence, weights**2 * (self._column == 0), self.n_sentences)
        products.flat[:: self.n_sentences + 1] += alone
        return np.asarray(products)

    def terms(self) -> TermOccurrences:
        """Find which terms of each of the `UNITS` occur in which sentences."""
        records = self._table.records[self._words]
        sentence = self._table.sentence[self._words] - self._first
        lemmas, joins = records["hashes"][:, WordForm.LEMMA], records["joins_compound"]
        is_later = self._table.from_start[self._words] > 0
        is_compound = joins[:-1] & joins[1:] & is_later[1:]
        is_name = records["is_name"] | (records["is_capitalised"] & is_later)
        codes, n_characters = self._table.characters(self._words)
        kanji = is_kanji(codes)
        compounds = (lemmas[:-1] * _MIXER + lemmas[1:]) * _MIXER
        units = [
            (self._stem.astype(np.uint64) * _MIXER, self._sentence),
            (compounds[is_compound], sentence[1:][is_compound]),
            (lemmas[is_name], sentence[is_name]),
            (codes[kanji].astype(np.uint64) * _MIXER, sentence.repeat(n_characters)[kanji]),
        ]
        return count_terms(units, self.n_sentences)


def cosines(products: Values) -> Values:
    """Turn a table of inner products, or a stack of them, into cosines."""
    scales = 1 / (np.sqrt(products.diagonal(axis1=-2, axis2=-1)) + np.float32(1e-3))
    return np.asarray(products * scales[..., None] * scales[..., None, :])
