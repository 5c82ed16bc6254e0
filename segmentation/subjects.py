"""What each sentence is about: its content words, and the sum of their word vectors."""

import numpy as np

from language.hashing import hash_string
from language.memo import memoized
from language.vectors import SCALE, find_rows, load_table
from language.words import LATIN, NAME, NUMBER, Word
from segmentation.cues import Values
from segmentation.cues.terms import TermOccurrences, count_terms
from segmentation.word_table import WordForm, WordTable

# Stems link "economy" with "economic". Compounds are two words in a row, such as 13日 or 厚生労働.
UNITS = ("stems", "compounds", "names", "kanji")

_STEM_LETTERS = 5
_ENDINGS = ("ing", "ed", "er", "ly", "e", "y")
# The tables list common words first. A word in this row counts half as much as a rare one.
_HALF_WEIGHT_ROW = 1500
# A word that is used n times counts n to the minus this each time, so none swamps the others.
_DAMPING = 0.4
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class Subjects:
    """The subjects of a run of at most 1,024 sentences, which are numbered from 0."""

    def __init__(self, table: WordTable, sentences: range, *, is_japanese: bool) -> None:
        self.n_sentences = len(sentences)
        self._table, self._first = table, sentences.start
        self._words = slice(table.start[sentences[0]], table.stop[sentences[-1]])
        self._vectors = load_table("japanese" if is_japanese else "english")
        content = np.flatnonzero(table.records["is_content"][self._words]) + self._words.start
        self._content, self._sentence = content, table.sentence[content] - sentences.start
        lemmas, term = np.unique(table.lemma_hashes(content), return_inverse=True)
        self._rows = find_rows(self._vectors, lemmas)[term]
        if not is_japanese:
            stems = np.array([_describe(table.words[word])[0] for word in content], np.uint64)
            term = np.unique(stems, return_inverse=True)[1]
        n_uses = np.bincount(term)
        self._n_uses = n_uses[term]
        self._column = ((n_uses > 1).cumsum() * (n_uses > 1))[term]  # 0 for a word used once
        self._rarity = np.where(self._rows < 0, 1, self._rows / (self._rows + _HALF_WEIGHT_ROW))

    def meaning_products(self, *, is_centred: bool, n_dimensions: int | None = None) -> Values:
        """Compute the inner products of the sentences' sums of word vectors.

        Centring takes away what all the sentences share, which shows their differences better.
        """
        weights = (self._rarity * (self._rows >= 0) / self._n_uses**_DAMPING).astype(np.float32)
        by_sentence = np.zeros((self.n_sentences, len(weights)), np.float32)
        by_sentence[self._sentence, np.arange(len(weights))] = weights / SCALE
        sums = by_sentence @ self._vectors.vectors[self._rows, :n_dimensions].astype(np.float32)
        if is_centred:
            shares = by_sentence.sum(axis=1)
            sums -= (shares / (shares.sum() + np.float32(1e-9)))[:, None] * sums.sum(axis=0)
        return np.asarray(sums @ sums.T)

    def word_products(self) -> Values:
        """Compute the inner products of the sentences' content words, each weighed by rarity."""
        weights = self._rarity * np.log((self.n_sentences + 8) / np.minimum(self._n_uses, 8))
        vectors = np.zeros((self.n_sentences, self._column.max(initial=0) + 1), np.float32)
        vectors[self._sentence, self._column] = weights
        products = vectors[:, 1:] @ vectors[:, 1:].T
        alone = np.bincount(self._sentence, weights**2 * (self._column == 0), self.n_sentences)
        products.flat[:: self.n_sentences + 1] += alone
        return np.asarray(products)

    def terms(self) -> TermOccurrences:
        """Find which terms of each of the `UNITS` occur in which sentences."""
        words = self._table.words[self._words]
        sentence = self._table.sentence[self._words] - self._first
        stems, roles = np.array([*map(_describe, words)], np.uint64).reshape(-1, 2).T
        lemmas = self._table.records["hashes"][self._words, WordForm.LEMMA]
        is_first = self._table.from_start[self._words] == 0
        is_compound = (roles[:-1] > 0) & (roles[1:] > 0) & ~is_first[1:]
        is_name = (roles == _NAME) | ((roles == _CAPITALISED) & ~is_first)
        codes, n_characters = self._table.characters(self._words)
        is_kanji, code_sentence = (
            (codes >= 0x4E00) & (codes <= 0x9FFF),
            sentence.repeat(n_characters),
        )
        units = [
            (stems[self._content - self._words.start], self._sentence),
            (
                ((lemmas[:-1] * _MIXER + lemmas[1:]) * _MIXER)[is_compound],
                sentence[1:][is_compound],
            ),
            (lemmas[is_name], sentence[is_name]),
            (codes[is_kanji].astype(np.uint64) * _MIXER, code_sentence[is_kanji]),
        ]
        return count_terms(units, self.n_sentences)


def cosines(products: Values) -> Values:
    """Turn a table of inner products, or a stack of them, into cosines."""
    scales = 1 / (np.sqrt(products.diagonal(axis1=-2, axis2=-1)) + np.float32(1e-3))
    return np.asarray(products * scales[..., None] * scales[..., None, :])


_OTHER, _NOUN, _CAPITALISED, _NAME = range(4)


@memoized
def _describe(word: Word) -> tuple[int, int]:
    """Give the hash of a word's stem, and its role in compounds and names."""
    stem = word.lemma
    if word.category == LATIN:
        ending = next((end for end in _ENDINGS if stem[3:].endswith(end)), "")
        stem = stem.removesuffix(ending)[:_STEM_LETTERS]
        role = word.is_content * (_CAPITALISED if word.surface[0].isupper() else _NOUN)
    else:
        is_part = word.category in ("名詞", "接頭辞", "接尾辞") or word.kind == NUMBER
        role = _NAME if word.kind == NAME else _NOUN if is_part else _OTHER
    return hash_string(stem), role
