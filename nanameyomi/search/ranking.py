"""Answers a query: BM25 over its words, within its required and excluded strings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanameyomi.search.embedded import embedding_rows, may_be_embedded
from nanameyomi.search.index import BM25Params, Places, SearchIndex, best_rows
from nanameyomi.search.patterns import to_pattern
from nanameyomi.search.query import AllOf, AnyOf, Clause, Not, Piece, parse, pieces
from nanameyomi.search.query_terms import QueryTerm, make_query_term

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]
Synonyms = Callable[[str], Iterable[str]]

_BM25 = BM25Params(k1=1.2, b=0.75)
# What a string counts beside its words, which it adds to where it stands whole.
_STRING_WEIGHT = 0.3
# Looking inside longer words costs a scan. So it is done only in a query of a few plain words, and
# only for a word that not many articles have as a word already.
_FEW_WORDS, _MAX_ROWS_FOR_PARTIAL = 3, 1000
# A query with more plain words is taken for a text, of which no article needs to have every word.
_MANY_WORDS = 16
# If no article has every word of a headline, those with this share of the best score are full hits.
_CLOSE_SHARE = 0.6
# From this many search words on, BM25 alone ranks. A headline stands whole in the links to its
# article, which would otherwise come before the article that it is about.
_HEADLINE_WORDS = 7


@dataclass(frozen=True)
class Hits:
    """The answer to a query. Each array has an entry for every row of the corpus."""

    scores: Scores
    is_hit: Mask  # is full, or lacks only plain words and has something of the query
    is_full: Mask  # meets the whole query
    # For each piece of the query, the patterns of the whole and of its single words.
    highlights: list[tuple[list[str], list[str]]]

    def top(self, n: int) -> NDArray[np.intp]:
        return best_rows(self.scores, np.flatnonzero(self.is_hit), n)


def search(
    index: SearchIndex, written: str, is_present: Mask, synonyms: Synonyms = lambda word: ()
) -> Hits:
    """Answer a query among the articles that are present. docs/search.md gives the rules."""
    query = parse(written, lambda text: any(index.find([to_pattern(text)], is_present)))
    if query is None:
        return Hits(np.zeros(len(index)), np.zeros_like(is_present), np.zeros_like(is_present), [])
    terms = {
        piece: [
            make_query_term(index, text, is_exact=piece.is_exact)
            for text in (piece.text, *(() if piece.is_exact else synonyms(piece.text)))
        ]
        for piece, _ in pieces(query)
    }
    scores, is_hit, is_full, is_headline = _Search(index, is_present, terms).answer(query)
    if not is_headline:
        # Just over the best partial hit, as a full one that only lacks a word has no score.
        scores[is_full] += np.nextafter(scores[is_hit & ~is_full].max(initial=0), np.inf)
    highlights = [
        (
            [spelling for term in terms[piece] for spelling in term.spellings],
            [word for term in terms[piece] for word in term.word_spellings if piece.is_plain],
        )
        for piece in _wanted_pieces([query])
    ]
    return Hits(scores, is_hit, is_full, highlights)


class _Answer(NamedTuple):
    scores: Scores
    is_hit: Mask
    is_full: Mask
    is_headline: bool = False


@dataclass(frozen=True)
class _Search:
    """Answers the clauses of one query.

    A clause is called strict if it has no plain piece. An article either meets it or does not, so
    it gives no partial hits.
    """

    index: SearchIndex
    is_present: Mask
    terms: dict[Piece, list[QueryTerm]]  # the first is as typed, and the others are its synonyms

    def answer(self, clause: Clause) -> _Answer:
        """Answer a clause. Each operand of an OR is answered alone, so the OR finds no less."""
        if not isinstance(clause, AnyOf) or _is_strict(clause):
            return self._answer_all(clause.clauses if isinstance(clause, AllOf) else [clause])
        scores = np.zeros(len(self.index))
        is_hit, is_full = np.zeros((2, len(self.index)), np.bool_)
        for operand in map(self.answer, clause.clauses):
            scores += operand.scores * operand.is_hit
            is_hit |= operand.is_hit
            is_full |= operand.is_full
        return _Answer(scores, is_hit, is_full)

    def _answer_all(self, clauses: Sequence[Clause]) -> _Answer:
        """Answer clauses that must all hold, though a partial hit may lack the plain ones."""
        plain = [clause for clause in clauses if isinstance(clause, Piece) and clause.is_plain]
        choices = [one for one in clauses if isinstance(one, AnyOf) and not _is_strict(one)]
        required = [one for one in clauses if _is_strict(one) and not isinstance(one, Not)]
        scores = self._score_words([*plain, *_wanted_pieces(required)])
        allowed = self._meets(AllOf(tuple(required)), self.is_present, scores)
        # An article needs no score to be a hit if the query only excludes, or one operand does.
        has_some, has_choices = np.full(len(allowed), not (plain or choices)), allowed
        for choice in choices:
            answer = self.answer(choice)
            scores += answer.scores
            has_some |= answer.is_hit
            has_choices = has_choices & answer.is_full
            if not all(piece.is_plain for piece, _ in pieces(choice)):
                allowed = allowed & answer.is_hit

        is_headline = sum(len(self.terms[piece][0].keys) for piece in plain) >= _HEADLINE_WORDS
        has_all, by_strings = self._has_plain(
            plain, allowed, len(plain) + len(choices), is_headline
        )
        scores += np.where(scores > 0, 0, by_strings) if is_headline else by_strings
        excluded = AllOf(tuple(clause for clause in clauses if isinstance(clause, Not)))
        is_hit = self._meets(excluded, allowed & (has_some | (scores > 0)), None)
        may_be_full = is_hit & has_choices
        is_full = may_be_full & has_all
        if not is_full.any() and is_headline:
            best = scores.max(where=may_be_full, initial=0)
            is_full = may_be_full & (scores >= _CLOSE_SHARE * best)
        elif not is_full.any() and plain:
            is_full = may_be_full & self._has_every_token(plain)
        return _Answer(scores, is_hit, is_full, is_headline)

    def _meets(self, strict: Clause, among: Mask, scores: Scores | None) -> Mask:
        """Find the articles that meet a strict clause, and add its strings to `scores` if given."""
        if isinstance(strict, Piece):
            return self._has_strict(strict, among, scores)
        if isinstance(strict, Not):
            return among & ~self._meets(strict.clause, among, None)
        if isinstance(strict, AnyOf):
            meets_any = np.zeros_like(among)
            for clause in strict.clauses:
                meets_any |= self._meets(clause, among, scores)
            return meets_any
        # Each step leaves the next fewer articles to read, and the longest string leaves fewest.
        for clause in sorted(strict.clauses, key=_length, reverse=True):
            among = self._meets(clause, among, scores)
        return among

    def _has_strict(self, piece: Piece, among: Mask, scores: Scores | None) -> Mask:
        """Find the articles that have a signed or quoted piece, as a word or as a string.

        Outside a phrase, Latin letters must be a whole word, or AP would be found in Japan.
        """
        has_it = np.zeros_like(among)
        for term in self.terms[piece]:
            has_it[self._rows_with_token(term)] = True
            whole = term.spellings[0].isascii() and not piece.is_phrase
            found = [*self.index.find(term.spellings, among, whole=whole)]
            has_it[self._score_string(found, scores)] = True
        return has_it & among

    def _has_plain(
        self, plain: list[Piece], among: Mask, n_words: int, is_headline: bool
    ) -> tuple[Mask, Scores]:
        """Find the articles that have all these pieces, and what their strings add to the scores.

        A word must stand as a word, or タイ would be found in タイトル. Anything else is looked for
        as a string.
        """
        scores = np.zeros(len(among))
        if len(plain) > _MANY_WORDS:
            return np.zeros_like(among), scores
        needed = [piece for piece in plain if n_words == 1 or not self._is_filler(piece)]
        has_all = among.copy()
        may_embed = among if n_words <= _FEW_WORDS or is_headline else self._has_most_tokens(needed)
        for piece in sorted(needed, key=_length, reverse=True):
            has_it = np.zeros_like(among)
            for term in self.terms[piece]:
                rows, found = self._rows_with_token(term), None
                if not len(rows) or (n_words <= _FEW_WORDS and len(rows) <= _MAX_ROWS_FOR_PARTIAL):
                    found = [*self.index.find(term.spellings, among)]
                    rows_with_string = self._score_string(found, scores)
                has_it[rows if len(rows) else rows_with_string] = True
                if len(rows) and not is_headline and may_be_embedded(term):
                    lacking = may_embed & has_all & ~has_it
                    has_it[self._embedding(term, lacking, found, scores)] = True
            has_all &= has_it
        return has_all, scores

    def _is_filler(self, piece: Piece) -> bool:
        """Tell whether a piece is one that no hit needs, such as "the" or a stray sign."""
        typed = self.terms[piece][0]
        return not len(typed.keys) and typed.spellings[0].isascii()

    def _has_most_tokens(self, plain: list[Piece]) -> Mask:
        """Find the articles that lack the tokens of at most half of these pieces.

        Only these are read for embedded words, as reading all would cost a scan for each word.
        """
        typed = [term for piece in plain if (term := self.terms[piece][0]).is_one_word]
        n_found = np.zeros(len(self.index), np.uint8)
        for term in typed:
            n_found[self._rows_with_token(term)] += 1
        return n_found >= len(typed) - len(plain) // 2

    def _embedding(
        self, term: QueryTerm, among: Mask, found: list[Places] | None, scores: Scores
    ) -> NDArray[np.intp]:
        """Find the rows that have a word without its token, and score any not already `found`."""
        rows = [np.empty(0, np.intp)]
        for places in self.index.find(term.spellings, among) if found is None else found:
            rows.append(embedding_rows(self.index, term, places.where(among[places.rows])))
            if found is None:
                scores[rows[-1]] += _STRING_WEIGHT
        return np.concatenate(rows)

    def _has_every_token(self, plain: list[Piece]) -> Mask:
        """Find the articles that have all the pieces' tokens, so 五輪の開幕 finds 五輪が開幕."""
        typed = [self.terms[piece][0].keys for piece in plain]
        keys = np.unique(np.concatenate(typed))
        n_found = np.bincount(self.index.matches(keys).indices, minlength=len(self.index))
        return np.asarray((n_found == len(keys)) & all(map(len, typed)))

    def _rows_with_token(self, term: QueryTerm) -> NDArray[np.int32]:
        if not term.is_one_word:
            return np.empty(0, np.int32)
        return self.index.rows_with(int(term.keys[0]))

    def _score_words(self, wanted: list[Piece]) -> Scores:
        """Score every article by BM25, with each word weighted by its part of speech."""
        weights = {
            key: weight / 10
            for piece in wanted
            for term in self.terms[piece]
            for key, weight in zip(term.keys.tolist(), term.weights.tolist(), strict=True)
        }
        index, keys = self.index, np.array([*weights], np.uint64)
        importance = (index.idf(index.n_articles_with(keys)) + 1) * np.array([*weights.values()])
        return np.asarray(importance @ index.impacts(keys, _BM25))

    def _score_string(self, found: list[Places], scores: Scores | None) -> NDArray[np.intp]:
        """Give the rows in which a string was found, and add it to `scores` if they are given."""
        every = np.concatenate([np.empty(0, np.intp), *(places.rows for places in found)])
        if scores is None or not found:
            return every
        counts = np.bincount(every)
        rows, index = np.flatnonzero(counts > 0), self.index
        impacts = index.impact(counts[rows], rows, _BM25)
        scores[rows] += _STRING_WEIGHT * index.idf(len(rows)) * impacts
        return rows


def _is_strict(clause: Clause) -> bool:
    return not any(piece.is_plain for piece, _ in pieces(clause))


def _wanted_pieces(clauses: Sequence[Clause]) -> list[Piece]:
    return [piece for clause in clauses for piece, is_wanted in pieces(clause) if is_wanted]


def _length(clause: Clause) -> int:
    return len(clause.text) if isinstance(clause, Piece) else 0
