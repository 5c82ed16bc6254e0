"""The 23 cues of Mochizuki, Honda and Okumura's Table 1, with the words that fire them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from segmentation import grammar
from segmentation.chains import Chains
from segmentation.cues import PREVIOUS, SIDES, Indices, Values, differs_from_last
from segmentation.word_table import WordTable

GROUPS = {
    "particles": ["next/wa", "previous/wa", "next/ga", "previous/ga"],
    "conjunctions": [
        f"next/conjunction/{name}"
        for name in ("addition", "emphasis", "explanation", "consequence", "contrast", "change")
    ],
    "anaphora": [f"next/demonstrative/{name}" for name in ("a", "ko", "so")],
    "subject": ["next/no_subject"],
    "sentence_types": [f"same_type/{name}" for name in grammar.SentenceType],
    "modifiers": ["next/new_modifier"],
    "chains": ["next/chain_start", "previous/chain_end", "previous/gap_start", "next/gap_end"],
}
NAMES = [name for names in GROUPS.values() for name in names]  # in the paper's order
_WORDS_SHOWN = 3  # before a particle or a sentence's end, to show what fired a cue
# This many words hold the longest opening and the longest ending that `grammar` looks for.
_OPENING_WORDS, _ENDING_WORDS = 12, 8

# For each cue, the words that fire it: a row for each, with the sentence and the start and stop of
# the words. Every row adds 1 to the cue's value at the point on the cue's side of that sentence.
Firings = dict[str, Indices]


def find_firings(table: WordTable, chains: Chains, *, is_japanese: bool) -> Firings:
    """Find the words that fire each cue. Only the chains' cues fire outside Japanese."""
    links = np.array([chains.sentence, chains.word, chains.word_stop]).T
    marks = (chains.starts, chains.ends, chains.precedes_gap, chains.follows_gap)
    firings = {name: links[mark] for name, mark in zip(GROUPS["chains"], marks, strict=True)}
    if is_japanese:
        firings |= _particle_firings(table)
        rows: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for name, row in chain(
            _sentence_firings(table), _modifier_firings(table, links[chains.main])
        ):
            rows[name].append(row)
        firings |= {name: np.array(of_cue) for name, of_cue in rows.items()}
    return firings


def values(firings: Firings, n_sentences: int) -> Values:
    """Count each cue's firings at each point, with a row for each of `NAMES`."""
    counts = np.zeros((len(NAMES), max(n_sentences - 1, 0)), np.float32)
    for row, name in enumerate(NAMES):
        if name in firings:
            by_sentence = np.bincount(firings[name][:, 0], minlength=n_sentences)
            counts[row] = by_sentence[:-1] if name.startswith(PREVIOUS) else by_sentence[1:]
    return counts


def _particle_firings(table: WordTable) -> Firings:
    """Find は, が and も after a noun and outside quotation marks, once in a sentence."""
    records = table.records
    marks_noun = ~table.is_quoted & (table.from_start > 0)
    marks_noun[1:] &= records["is_nominal"][:-1]
    firings: Firings = {}
    for particle in ("wa", "ga"):
        word = np.flatnonzero(marks_noun & records[particle])
        word = word[differs_from_last(table.sentence[word])]
        start = word - np.minimum(table.from_start[word], _WORDS_SHOWN)
        rows = np.array([table.sentence[word], start, word + 1]).T
        firings |= {f"{side}/{particle}": rows for side in SIDES}
    has_subject = table.has(marks_noun & (records["wa"] | records["ga"] | records["mo"]))
    sentence = np.flatnonzero(~has_subject)
    return firings | {"next/no_subject": np.array([sentence, 0 * sentence, 0 * sentence]).T}


def _sentence_firings(table: WordTable) -> Iterator[tuple[str, tuple[int, int, int]]]:
    previous_type = None
    edges = np.array([table.start, table.predicate_stop, table.stop]).T.tolist()
    for sentence, (start, end, stop) in enumerate(edges):
        for name, first, last in grammar.opening(
            table.words[start : min(start + _OPENING_WORDS, stop)]
        ):
            yield f"next/{name}", (sentence, start + first, start + last)
        this_type = grammar.sentence_type(
            table.words[max(end - _ENDING_WORDS, start) : end], table.words[end:stop]
        )
        if this_type == previous_type:
            yield f"same_type/{this_type}", (sentence, max(end - _WORDS_SHOWN, start), stop)
        previous_type = this_type


def _modifier_firings(
    table: WordTable, links: Indices
) -> Iterator[tuple[str, tuple[int, int, int]]]:
    latest = ""
    for sentence, word, stop in links.tolist():
        modifier = grammar.modifier(table.words[max(word - 2, table.start[sentence]) : word])
        lemmas = " ".join(part.lemma for part in modifier)
        if lemmas and latest and lemmas != latest:
            yield "next/new_modifier", (sentence, word - len(modifier), stop)
        latest = lemmas or latest
