"""Decides which story each new article belongs to. What was decided before stays as it is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from language.counting import TermCounts
from nanameyomi.analysis.stories.candidates import find_candidates, key_terms, term_idf
from nanameyomi.analysis.stories.linking import Pieces, Places, distinct_pairs, link, rival_spans
from nanameyomi.analysis.stories.openings import OpeningReader
from nanameyomi.search.index import SearchIndex
from nanameyomi.search.rewrites import N_HASHES, Signatures

# Articles are merged while their mean likeness reaches the first threshold. A long story drifts
# and so falls into pieces, which are merged if as wholes they reach the second.
ARTICLE_THRESHOLD, PIECE_THRESHOLD = 0.18, 0.35
# News names people and places. Texts that seldom do, such as survey answers, tell of no events, and
# only those that say nearly the same thing belong together.
_MIN_SHARE_WITH_NAMES, _SAME_THING_THRESHOLD = 0.2, 0.68
# Pieces are only looked at together if two of their articles have this much likeness.
_LEAST_LIKENESS = 0.08
# Further apart, only near copies could still reach a threshold, so reading them is not worth it.
_MAX_GAP_DAYS = 730
# A report fills in a form if so many others, which are not its rewrites, have so much of its text.
_FORM_NEIGHBOURS, _FORM_RESEMBLANCE = 4, 0.35
_N_STANDING_FOR_A_STORY = 12  # of its latest articles
_BLOCK_SIZE = 50_000  # articles that are threaded together, which bounds the memory
_SAMPLE_SIZE = 2000
_UNTHREADED = -1


@dataclass(frozen=True)
class Evidence:
    """Holds what threading goes by. Each array has an entry for every row."""

    terms: TermCounts
    index: SearchIndex
    title_lengths: Callable[[Places], Places]  # of the rows that it is given
    signatures: Signatures
    days: NDArray[np.datetime64]
    originals: NDArray[np.int32]  # the first row of which each is a rewrite or correction
    is_present: NDArray[np.bool_]


def thread(evidence: Evidence, known: NDArray[np.int32]) -> NDArray[np.int32]:
    """Give each row a label that it shares with its story: the number of one of the story's rows.

    The first rows keep their `known` labels, so a batch extends stories and never merges them.
    """
    n_rows, originals = len(evidence.days), evidence.originals
    labels = np.append(known, np.full(n_rows - len(known), _UNTHREADED, np.int32))
    is_original, is_new = originals == np.arange(n_rows), labels == _UNTHREADED
    if len(new := np.flatnonzero(is_new & is_original)):
        time_ranks = np.empty(n_rows, np.intp)
        time_ranks[np.argsort(evidence.days, stable=True)] = np.arange(n_rows)
        is_old = np.zeros(n_rows, np.bool_)
        is_old[originals[evidence.is_present]] = True
        is_old &= ~is_new
        counts = evidence.terms.counts
        idf = term_idf(counts)
        keys = key_terms(counts, idf, new)
        days = _day_numbers(evidence.days)
        pairs = distinct_pairs(find_candidates(counts, idf, keys, is_old, time_ranks, days))
        pairs = pairs[:, ~(abs(days[pairs[0]] - days[pairs[1]]) > _MAX_GAP_DAYS)]
        is_used = is_old | is_new & is_original
        threader = _BlockThreader(evidence, time_ranks, pairs, is_used)
        new = new[np.argsort(time_ranks[new])]
        for block in np.array_split(new, -(-len(new) // _BLOCK_SIZE)):
            threader.extend(labels, block)
    labels[is_new] = labels[originals[is_new]]
    return labels


def _day_numbers(days: NDArray[np.datetime64]) -> NDArray[np.float32]:
    return np.where(np.isnat(days), np.nan, days.astype(np.int64)).astype(np.float32)


def _find_forms(signatures: Signatures, pairs: Places) -> NDArray[np.bool_]:
    """Tell which rows are filled-in forms, as the results of a hundred companies are."""
    chunks = np.array_split(pairs, 1 + pairs.shape[1] // _BLOCK_SIZE, axis=1)
    n_agreeing = [(signatures[one] == signatures[other]).sum(axis=1) for one, other in chunks]
    alike = pairs[:, np.concatenate(n_agreeing) >= _FORM_RESEMBLANCE * N_HASHES]
    is_form = np.bincount(alike.ravel(), minlength=len(signatures)) >= _FORM_NEIGHBOURS
    # A report has only a few candidates, so it is enough that one of them is such a form.
    is_form[alike[:, is_form[alike].any(axis=0)]] = True
    return is_form


def _is_news(terms: TermCounts) -> bool:
    sample = terms.counts[:: 1 + terms.counts.shape[0] // _SAMPLE_SIZE]
    n_names = sample @ (terms.vocabulary.name_share > 0.5).astype(np.int32)
    return bool(np.mean(n_names > 0) >= _MIN_SHARE_WITH_NAMES)


class _BlockThreader:
    """Threads one block of new rows after another, each onto the stories that are there by then."""

    def __init__(
        self, evidence: Evidence, time_ranks: Places, pairs: Places, is_used: NDArray[np.bool_]
    ) -> None:
        self._time_ranks, self._pairs, self._is_used = time_ranks, pairs, is_used
        self._is_form = _find_forms(evidence.signatures, pairs)
        self._merge = _merge_reports if _is_news(evidence.terms) else _merge_answers
        self._days = _day_numbers(evidence.days)
        self._reader = OpeningReader(evidence.index, evidence.title_lengths, self._days, is_used)
        self._ascending_days = np.sort(self._days[is_used])

    def extend(self, labels: NDArray[np.int32], block: Places) -> None:
        """Write the labels of the block's rows, going by the pairs that touch it."""
        is_in_block = np.zeros(len(labels), np.bool_)
        is_in_block[block] = True
        labels[block] = block
        pairs = self._pairs[:, is_in_block[self._pairs].any(axis=0)]
        pairs = labels[pairs[:, (labels[pairs] != _UNTHREADED).all(axis=0)]].astype(np.intp)
        if not pairs.size:
            return
        rows = self._latest_rows(labels, pairs.ravel())
        piece_labels, piece_of_row = np.unique(labels[rows], return_inverse=True)
        days, is_old = self._days[rows], ~is_in_block[rows]
        openings = self._reader.read(rows)
        starts, stops = rival_spans(days, self._ascending_days)
        pieces = Pieces(*openings, days, days, starts, stops, is_old, self._is_form[rows])
        if pieces.is_old.any():
            pieces = pieces.merged(piece_of_row)
        story_of_piece = self._merge(pieces, distinct_pairs(piece_labels.searchsorted(pairs)))

        # A story takes the label of its old piece or, having none, of its first row.
        order = np.lexsort((~pieces.is_old, story_of_piece))
        leaders = order[np.diff(story_of_piece[order], prepend=-1) > 0]
        is_new = ~pieces.is_old
        labels[piece_labels[is_new]] = piece_labels[leaders[story_of_piece[is_new]]]

    def _latest_rows(self, labels: NDArray[np.int32], wanted: Places) -> Places:
        """Give the rows, ascending, that stand for the stories with these labels."""
        rows = np.flatnonzero(np.isin(labels, wanted, kind="table") & self._is_used)
        rows = rows[np.lexsort((-self._time_ranks[rows], labels[rows]))]
        n_later = np.arange(len(rows)) - labels[rows].searchsorted(labels[rows])
        return np.sort(rows[n_later < _N_STANDING_FOR_A_STORY])


def _merge_reports(pieces: Pieces, pairs: Places) -> Places:
    """Merge articles, and then the resulting pieces. Return the story of each original piece."""
    compact = pieces.without_unique_features()
    pairs, likeness = _likest_first(compact, pairs, _LEAST_LIKENESS)
    first = link(compact, pairs[:, likeness >= ARTICLE_THRESHOLD], ARTICLE_THRESHOLD)
    wholes = pieces.merged(first).as_wholes().without_unique_features()
    pairs = distinct_pairs(first[pairs])
    is_several = (np.bincount(first) > 1) | wholes.is_old
    pairs = pairs[:, is_several[pairs].any(axis=0)]  # two lone articles have had their chance
    return link(wholes, _likest_first(wholes, pairs, PIECE_THRESHOLD)[0], PIECE_THRESHOLD)[first]


def _merge_answers(pieces: Pieces, pairs: Places) -> Places:
    """Merge texts that are no news, by their wording alone."""
    undated = np.full_like(pieces.first_days, np.nan)
    pieces = pieces._replace(first_days=undated, last_days=undated).without_unique_features()
    pairs, _ = _likest_first(pieces, pairs, _SAME_THING_THRESHOLD)
    return link(pieces, pairs, _SAME_THING_THRESHOLD)


def _likest_first(
    pieces: Pieces, pairs: Places, least: float
) -> tuple[Places, NDArray[np.float32]]:
    likeness = pieces.likeness(pairs)
    order = np.argsort(-likeness, stable=True)[: np.count_nonzero(likeness >= least)]
    return pairs[:, order], likeness[order]
