"""Applies an editor's bans, merges and compounds to the counts that the analysis made."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.counting import TermCounts, widened
from language.hashing import hash_string, look_up
from language.normalize import fold
from language.strings import to_code_points
from language.vocabulary import Mention, Vocabulary
from nanameyomi.search.excerpts import find_spans
from nanameyomi.search.index import SearchIndex
from nanameyomi.search.substrings import simplify
from nanameyomi.storage.edit_records import Edit, word_edits

# Gives the `analysed_text` of each of some rows.
ReadTexts = Callable[[list[int]], Iterable[str]]


def with_compounds(terms: TermCounts, edits: tuple[Edit, ...]) -> TermCounts:
    """Add an empty column for each forced compound that the analysis did not find."""
    vocabulary = terms.vocabulary
    for word in (fold(edit.words[0]) for edit in edits if edit.kind == "compound"):
        if _find(vocabulary, word) is None:
            vocabulary = vocabulary.with_terms(
                _forced_key(word),
                to_code_points(word),
                np.array([len(word)]),
                name_share=np.zeros(1),
                verb_share=np.zeros(1),
            )
    if vocabulary is terms.vocabulary:
        return terms
    return TermCounts(widened(terms.counts, len(vocabulary)), vocabulary, terms.boilerplate)


class VocabularyEdits:
    """The effect of an editor's bans, merges and compounds on the terms of one vocabulary.

    No column is renumbered: that of a banned or merged term is emptied. Words that the vocabulary
    lacks are ignored.
    """

    def __init__(self, vocabulary: Vocabulary, edits: tuple[Edit, ...]) -> None:
        self._vocabulary = vocabulary
        self._forced: dict[int, str] = {}  # compounds that are counted as strings
        self._merged_into: dict[int, int] = {}
        compounds, banned = set(), set()
        for edit in word_edits(edits):
            found = (_find(vocabulary, word) for word in edit.words)
            terms = [term for term in found if term is not None]
            if edit.kind == "ban":
                banned.update(terms)
            elif edit.kind == "merge":
                self._merge(terms)
            else:
                compounds.update(terms)
                if (term := _forced_term(vocabulary, edit.words[0])) is not None:
                    self._forced[term] = simplify(vocabulary[term])
        self._compounds = compounds
        self._banned = {self._target(term) for term in banned}
        wholes = {*compounds, *banned, *self._merged_into}
        # The longest first, so that no occurrence is taken from a word twice.
        by_length = sorted(wholes, key=lambda term: (-len(vocabulary[term]), term))
        self._parts = {whole: self._parts_of(whole) for whole in by_length}

    def term(self, word: str) -> int | None:
        """Give the term that a word now counts for, or None if it is banned or unknown."""
        found = _find(self._vocabulary, word)
        if found is None or self._target(found) in self._banned:
            return None
        is_undone = found == _forced_term(self._vocabulary, word) and found not in self._forced
        return None if is_undone else self._target(found)

    def is_banned(self, word: str) -> bool:
        found = _find(self._vocabulary, word)
        return found is not None and self._target(found) in self._banned

    def synonyms(self, word: str) -> list[str]:
        """List the other words that were merged with this one."""
        found = _find(self._vocabulary, word) if self._merged_into else None
        if found is None or found not in self._merged_into:
            return []
        return [self._vocabulary[term] for term in self._group(found) if term != found]

    def sources(self) -> dict[int, frozenset[int]]:
        """Map each merged term or compound to the terms whose occurrences it has taken over."""
        sources: dict[int, frozenset[int]] = {}
        for term in {*self._compounds, *self._merged_into}:
            taken_over = {term, *(self._parts[term] if term in self._compounds else ())}
            sources[self._target(term)] = sources.get(self._target(term), frozenset()) | taken_over
        return sources

    def apply(self, counts: csr_array, index: SearchIndex, read_texts: ReadTexts) -> csr_array:
        """Return a corpus's counts with the edits made."""

        def count_compound(string: str) -> NDArray[np.intp]:
            found = index.whole_occurrences([string])
            if self._vocabulary.rules.lead_only:  # the index does not know where leads end
                rows = np.flatnonzero(found).tolist()
                found[rows] = [len(self._spans(text, string)) for text in read_texts(rows)]
            return found

        return self._apply(counts, count_compound)

    def apply_to_texts(self, counts: csr_array, texts: Sequence[str]) -> csr_array:
        """Return the counts of texts that are not stored, with the edits made."""
        return self._apply(
            counts, lambda string: np.array([len(self._spans(text, string)) for text in texts])
        )

    def _apply(
        self, counts: csr_array, count_compound: Callable[[str], NDArray[np.intp]]
    ) -> csr_array:
        if not self._parts:
            return counts
        touched = sorted(
            {*self._parts, *(part for parts in self._parts.values() for part in parts)}
        )
        table = counts[:, touched].T.toarray()
        column = dict(zip(touched, table, strict=True))  # views, so the table follows
        for term, string in self._forced.items():
            column[term][:] = count_compound(string)
        for whole, parts in self._parts.items():
            for part, n in parts.items():
                np.maximum(column[part] - n * column[whole], 0, out=column[part])
        for term, target in self._merged_into.items():
            if term != target:
                column[target] += column[term]
                column[term][:] = 0
        for term in self._banned:
            column[term][:] = 0

        change = csr_array(table.T) - counts[:, touched]
        columns = np.array(touched, counts.indices.dtype)[change.indices]
        edited = counts + csr_array((change.data, columns, change.indptr), shape=counts.shape)
        edited.eliminate_zeros()
        return edited

    def mentions(self, text: str) -> list[Mention]:
        """Find where the edited terms stand in a text, for highlights."""
        raw = self._raw_mentions(text)
        found = (Mention(start, stop, self._target(term)) for start, stop, term in raw)
        return [mention for mention in found if mention.term not in self._banned]

    def _merge(self, terms: list[int]) -> None:
        for term in [member for given in terms for member in self._group(given)]:
            self._merged_into[term] = terms[0]

    def _target(self, term: int) -> int:
        return self._merged_into.get(term, term)

    def _group(self, term: int) -> list[int]:
        target = self._target(term)
        return [member for member, into in self._merged_into.items() if into == target] or [term]

    def _raw_mentions(self, text: str) -> list[Mention]:
        return self._vocabulary.mentions(text) + [
            Mention(start, stop, term)
            for term, string in self._forced.items()
            for start, stop in self._spans(text, string)
        ]

    def _spans(self, text: str, compound: str) -> list[tuple[int, int]]:
        """Return where a forced compound stands in the part of a text that is counted."""
        return find_spans(self._vocabulary.counted_part(text), [compound], whole=True)

    def _parts_of(self, whole: int) -> Counter[int]:
        """Count the terms inside a term whose occurrences there should no longer count.

        Without this, banning 読売新聞 would only rename its branch to 読売.
        """
        inside = Counter(mention.term for mention in self._raw_mentions(self._vocabulary[whole]))
        del inside[whole]
        if whole in self._compounds or self._target(whole) in self._banned:
            return inside
        return Counter({part: inside[part] for part in self._group(whole) if part in inside})


def _find(vocabulary: Vocabulary, word: str) -> int | None:
    forced = _forced_term(vocabulary, word)
    return vocabulary.find(word) if forced is None else forced


def _forced_key(word: str) -> NDArray[np.uint64]:
    """Make a compound's key. No phrase has such a key, so the analysis never counts into it."""
    return np.array([hash_string("\1" + simplify(fold(word)))], np.uint64)


def _forced_term(vocabulary: Vocabulary, word: str) -> int | None:
    (term,) = look_up(_forced_key(word), vocabulary.keys, vocabulary.key_terms, default=-1)
    return int(term) if term >= 0 else None
