"""Takes some rows out of an index's arrays, so that no word of theirs can be read there."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.counting import TermCounts
from language.hashing import hash_string
from language.postings import Postings
from language.strings import gather, offsets_of
from language.vocabulary import Vocabulary
from nanameyomi.search.index import IndexShard, Variants
from nanameyomi.search.substrings import Texts, simplify

Mask = NDArray[np.bool_]

# The printers' mark for a character that is missing.
_BLANK = ord("〓")


def redact_terms(
    terms: TermCounts, is_erased: Mask, is_lost_string: Callable[[str], bool]
) -> tuple[TermCounts, list[int]]:
    """Empty the rows' counts, and blank the terms that only they had. Those are returned too."""
    counts = terms.counts
    is_kept = np.repeat(~is_erased, np.diff(counts.indptr))
    offsets = offsets_of(is_kept)[counts.indptr].astype(counts.indptr.dtype)
    kept = csr_array((counts.data[is_kept], counts.indices[is_kept], offsets), shape=counts.shape)
    is_lost = np.zeros(counts.shape[1], np.bool_)
    is_lost[counts.indices[~is_kept]] = True
    is_lost[kept.indices] = False
    # An editor's compound is counted only when the edits are applied, so its column is empty here.
    for term in np.flatnonzero(np.bincount(counts.indices, minlength=len(is_lost)) == 0).tolist():
        is_lost[term] = is_lost_string(terms.vocabulary[term])
    redacted = terms._replace(counts=kept, vocabulary=_blanked(terms.vocabulary, is_lost))
    return redacted, np.flatnonzero(is_lost).tolist()


def redact_shards(shards: tuple[IndexShard, ...], is_erased: Mask) -> tuple[IndexShard, ...]:
    """Empty the rows' texts and postings. A shard with none of them is returned as it is."""
    first_rows = offsets_of(np.array([len(shard.texts.ends) for shard in shards]))
    return tuple(
        _redact_shard(shard, is_erased[start:stop]) if is_erased[start:stop].any() else shard
        for shard, (start, stop) in zip(shards, pairwise(first_rows), strict=True)
    )


def _blanked(vocabulary: Vocabulary, is_lost: Mask) -> Vocabulary:
    lengths = np.where(is_lost, 1, np.diff(vocabulary.character_offsets))
    characters = gather(vocabulary.characters, vocabulary.character_offsets[:-1], lengths)
    offsets = offsets_of(lengths)
    characters[offsets[:-1][is_lost]] = _BLANK
    # With keys that no phrase has, the same word in a later batch becomes a new term.
    keys, places = vocabulary.keys.copy(), np.flatnonzero(is_lost[vocabulary.key_terms])
    keys[places] = [hash_string(f"\2{term}") for term in vocabulary.key_terms[places]]
    order = np.argsort(keys, stable=True)
    return replace(
        vocabulary,
        characters=characters,
        character_offsets=offsets,
        keys=keys[order],
        key_terms=vocabulary.key_terms[order],
    )


def _redact_shard(shard: IndexShard, is_erased: Mask) -> IndexShard:
    ends = shard.texts.ends
    is_kept = np.repeat(~is_erased, np.diff(ends, prepend=-1))
    is_kept[ends] = True  # an erased text stays in its place, as an empty one
    texts = Texts.join([shard.texts.unpadded()[is_kept]])
    erased = "\n".join(shard.texts[row] for row in np.flatnonzero(is_erased).tolist())
    spellings = map(simplify, shard.variants.spellings.tolist())
    is_used = np.array(
        [spelling not in erased or texts.count(spelling).any() for spelling in spellings], np.bool_
    )
    variants = Variants(shard.variants.keys[is_used], shard.variants.spellings[is_used])
    return replace(
        shard, postings=_without(shard.postings, is_erased), texts=texts, variants=variants
    )


def _without(postings: Postings, is_erased: Mask) -> Postings:
    is_kept = ~is_erased[postings.rows]
    sizes = np.diff(offsets_of(is_kept)[postings.offsets])
    return Postings(
        keys=postings.keys[sizes > 0],
        offsets=offsets_of(sizes[sizes > 0]),
        rows=postings.rows[is_kept],
        counts=postings.counts[is_kept],
        lengths=np.where(is_erased, 0, postings.lengths).astype(np.int32),
    )
