"""Chooses which of a corpus's phrases are terms."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from language.batches import BatchAnalyser, in_batches
from language.hashing import look_up
from language.phrases import MAX_WORDS_PER_PHRASE, find_phrases
from language.rules import CountingRules
from language.sampling import choose_rules
from language.spool import ArraySpool
from language.strings import gather, offsets_of
from language.tally import PhraseCollector, Tally, compacted
from language.tokens import tokenize
from language.vocabulary import NO_VOCABULARY, Vocabulary
from language.workers import map_and_empty

# A phrase in one article links it to no other. Only a corpus below this size needs such terms.
SMALL_CORPUS = 100
# Headlines and answers share so few words that a tree must go by the meanings of all of them, until
# there are this many texts. Texts are short if they have fewer distinct terms than this on average.
_SMALL_CORPUS_OF_SHORT_TEXTS, _SHORT_TEXT = 20_000, 20
# A phrase is a mere fragment if this share of its occurrences lie inside one longer phrase.
_FRAGMENT_SHARE = 0.8
# So is a run of words that stands alone in no more than this share of its occurrences.
_RARELY_ALONE = 0.05


class TermCounts(NamedTuple):
    """How often each text has each term, with the vocabulary that names the columns."""

    counts: csr_array  # texts by terms
    vocabulary: Vocabulary
    boilerplate: csr_array  # texts by repeated passages: those that were not counted


def no_terms(rules: CountingRules) -> TermCounts:
    """Return the counts of no texts, to which texts analysed by these rules can be added."""
    vocabulary = replace(NO_VOCABULARY, rule_flags=np.array(rules))
    counts, boilerplate = csr_array((0, 0), dtype=np.int32), csr_array((0, 0), dtype=np.bool_)
    return TermCounts(counts, vocabulary, boilerplate)


def count_terms(
    texts: Iterable[str],
    vocabulary: Vocabulary | None = None,
    *,
    lead_only: bool = False,
    opinions: bool | None = None,
) -> TermCounts:
    """Find and count the terms of some texts, for users of `KeywordTree`.

    A term is counted wherever it occurs outside boilerplate and source credits, inside a longer
    term too. If the texts are short answers or reviews, their opinions are terms as well, which
    `opinions` can force on or off. With `lead_only`, only each text's first line and the lead
    paragraph after it are counted.

    With the `vocabulary` of an earlier call, only its terms are counted, in its columns and by its
    rules, and only its boilerplate is left out. A tree that was fitted to the earlier counts can
    then take these.
    """
    if isinstance(texts, str):
        raise TypeError("Expected several texts, and got one string. Put it in a list.")
    if vocabulary is not None:
        return _count_known_terms(texts, vocabulary)
    with BatchAnalyser(texts) as analyser, closing(ArraySpool()) as spool:
        rules = choose_rules(analyser.first_texts, lead_only=lead_only, opinions=opinions)
        terms, collector = no_terms(rules), PhraseCollector(spool)
        for batch in analyser.batches(rules):
            collector.add(batch)
        return add_texts(terms, collector.tally(terms.vocabulary)) if collector.n_texts else terms


def _count_known_terms(texts: Iterable[str], vocabulary: Vocabulary) -> TermCounts:
    n_terms, n_passages = len(vocabulary), len(vocabulary.repeats)
    counts = [csr_array((0, n_terms), dtype=np.int32)]
    boilerplate = [csr_array((0, n_passages), dtype=np.bool_)]
    for batch in in_batches(texts):
        phrases = find_phrases(tokenize(batch), vocabulary.rules)
        term, text = vocabulary.counted_terms(phrases), phrases.passage_text[phrases.passage]
        cells = text[term >= 0], term[term >= 0]
        counts.append(csr_array((np.ones(len(cells[0]), np.int32), cells), (len(batch), n_terms)))
        is_left_out = vocabulary.is_boilerplate(phrases)
        passage = vocabulary.repeated_passages.searchsorted(phrases.passage_hash[is_left_out])
        marks = np.ones(len(passage), np.bool_), (phrases.passage_text[is_left_out], passage)
        boilerplate.append(csr_array(marks, (len(batch), n_passages)))
    return TermCounts(vstack(counts, format="csr"), vocabulary, vstack(boilerplate, format="csr"))


def _stack(earlier: csr_array, more: Iterable[csr_array]) -> csr_array:
    return vstack([earlier, *more], format="csr")


def add_texts(
    earlier: TermCounts,
    tally: Tally,
    stack: Callable[[csr_array, Iterable[csr_array]], csr_array] = _stack,
) -> TermCounts:
    """Return the earlier counts with a row for each new text and a column for each new term.

    Earlier terms keep their numbers. The tally's counts are emptied on the way, to save memory.
    `stack` puts the new rows below the earlier ones, which a caller may do on the disk.
    """
    known = earlier.vocabulary
    n_texts_with = np.zeros(len(tally.keys), np.intp)
    for table in tally.counts:
        np.add.at(n_texts_with, table.indices, 1)
    n_texts = earlier.counts.shape[0] + tally.boilerplate.shape[0]
    is_short = are_short_texts(earlier.counts.nnz + n_texts_with.sum(), n_texts)
    is_small = n_texts < (_SMALL_CORPUS_OF_SHORT_TEXTS if is_short else SMALL_CORPUS)
    is_frequent = n_texts_with >= (1 if is_small else 2)
    is_term = _is_term(tally, is_frequent)
    column = look_up(tally.keys, known.keys, known.key_terms, default=-1)
    # Earlier texts have no counts for a phrase that was passed over, so it would look new.
    is_unseen = column < 0
    places = look_up(known.passed_over, tally.keys, np.arange(len(tally.keys)), default=-1)
    is_unseen[places[places >= 0]] = False
    new = np.flatnonzero(is_term & is_unseen)
    new = new[np.argsort(-n_texts_with[new], stable=True)]
    vocabulary = replace(
        known.with_terms(
            tally.keys[new],
            gather(tally.characters, tally.start[new], tally.length[new]),
            tally.length[new],
            name_share=tally.n_as_name[new] / tally.n_occurrences[new],
            verb_share=tally.n_as_verb[new] / tally.n_occurrences[new],
        ),
        passed_over=np.append(known.passed_over, tally.keys[is_unseen & is_frequent & ~is_term]),
        repeated_passages=tally.repeated_passages,
        repeats=tally.repeats,
    )
    column[new] = look_up(tally.keys[new], vocabulary.keys, vocabulary.key_terms, default=-1)

    counts = map_and_empty(
        partial(_renumbered, columns=column, n_columns=len(vocabulary)), tally.counts
    )
    passage = np.searchsorted(tally.repeated_passages, known.repeated_passages)
    boilerplate = _renumbered(earlier.boilerplate, passage, len(tally.repeats))
    return TermCounts(
        stack(widened(earlier.counts, len(vocabulary)), counts),
        vocabulary,
        vstack([boilerplate, tally.boilerplate], format="csr"),
    )


def are_short_texts(n_cells: int, n_texts: int) -> bool:
    """Tell from the number of counts that are not zero whether texts are as short as headlines."""
    return n_cells < _SHORT_TEXT * n_texts


def widened(table: csr_array, n_columns: int) -> csr_array:
    """Return the table with empty columns added on the right. No data is copied."""
    return csr_array((table.data, table.indices, table.indptr), shape=(table.shape[0], n_columns))


def _renumbered(table: csr_array, columns: NDArray[np.intp], n_columns: int) -> csr_array:
    """Add each column `i` into `columns[i]`, and drop it where that is -1."""
    indices = columns[table.indices].astype(np.int32)
    kept = indices >= 0
    offsets = offsets_of(kept)[table.indptr].astype(np.int32)
    moved = csr_array((table.data[kept], indices[kept], offsets), shape=(table.shape[0], n_columns))
    moved.sort_indices()
    if moved.has_canonical_format:
        return moved
    moved.data = moved.data.astype(np.int32)  # A sum may not fit the type of its parts.
    return compacted(moved)


def _is_term(tally: Tally, is_frequent: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return, for each phrase, whether it becomes a term.

    A term is a frequent word, or a frequent run of words that now and then stands alone, unless it
    is nearly always part of one longer term. So 時代後期 is no term, since hardly anyone writes it
    by itself, and neither is 労働省 in a corpus that always writes 厚生労働省.
    """
    keys, n_occurrences = tally.keys, tally.n_occurrences
    is_word = tally.parts[:, 0] == 0
    is_candidate = is_frequent & (is_word | (tally.n_as_compound > _RARELY_ALONE * n_occurrences))
    long = np.flatnonzero(is_frequent & ~is_word)
    part = look_up(tally.parts[long], keys, np.arange(len(keys)), default=-1)
    whole, part = np.broadcast_to(long[:, None], part.shape)[part >= 0], part[part >= 0]

    # The occurrences of the commonest candidate around each phrase, handed down a word at a time.
    n_inside = np.zeros(len(keys), np.intp)
    for _ in range(MAX_WORDS_PER_PHRASE - 1):
        n_around = np.where(is_candidate[whole], n_occurrences[whole], n_inside[whole])
        np.maximum.at(n_inside, part, n_around)
    return np.asarray(is_candidate & (n_inside < _FRAGMENT_SHARE * n_occurrences))
