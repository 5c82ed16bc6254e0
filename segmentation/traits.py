"""Measures of a whole text that tell a bulletin or a formal speech from other prose."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from segmentation.cues import Values, distances
from segmentation.subjects import Subjects, cosines
from segmentation.word_table import WordForm, WordTable, hash_phrase

# Model files hold these names, so they must never change.
COHESION_NAMES = [
    *(
        f"{measure}/{unit}"
        for unit in ("words", "meanings")
        for measure in ("near", "far", "weakest_link", "usual_link", "like_first")
    ),
    "size",
    "sentence_size",
]
ADDRESS_NAMES = ["polite", "humble", "agenda"]
NAMES = ["constant", *COHESION_NAMES, *ADDRESS_NAMES]

_NEAR, _FAR, _FARTHEST = 2, 8, 30  # sentences; the limit keeps long texts like short ones
_WINDOW = 8  # sentences on either side of a point
_MARGIN = 3  # sentences at either end of a text, where a weak link means little
_N_DIMENSIONS = 64  # of the word vectors; the others add time and say little more
_MAX_SIZE = 60  # sentences, beyond which size says nothing more
# The verbs in which one addresses an assembly or a press conference.
_HUMBLE = np.array(
    [*map(hash_phrase, ["伺う", "まいる", "いたす", "ござる", "おる", "申し上げる"])], np.uint64
)
# The words with which one goes through an agenda: について, 次に, 質問, 見解を求めます.
_AGENDA = np.array(
    [*map(hash_phrase, ["つく", "関する", "次", "質問", "答弁", "見解", "所見", "要望", "求める"])],
    np.uint64,
)
_ENDING_WORDS = 6


def measure(table: WordTable, samples: Sequence[Subjects]) -> NDArray[np.float64]:
    """Give the values of `NAMES`. Those of cohesion are means over samples of the text."""
    cohesion = np.add.reduce([*map(_cohesion, samples)]) / len(samples)
    n_sentences = len(table.sizes)
    late = np.flatnonzero(table.from_end < _ENDING_WORDS)
    n_polite = np.count_nonzero(table.records["polite"][late])
    lemmas = table.records["hashes"][:, WordForm.LEMMA].copy()
    # These words matter only in polite speech, which spares the search in most texts.
    is_address = 2 * n_polite > n_sentences
    n_humble, n_agenda = (
        np.count_nonzero(wanted[:, None] == words) if is_address else 0
        for words, wanted in ((lemmas[late], _HUMBLE), (lemmas, _AGENDA))
    )
    return np.array(
        [
            1,
            *cohesion,
            np.log(min(n_sentences, _MAX_SIZE)),
            np.log(1 + len(table.words) / n_sentences),
            min(n_polite / n_sentences, 1),
            *np.sqrt(np.array([n_humble, n_agenda]) / (n_sentences + 4)),
        ]
    )


def _cohesion(subjects: Subjects) -> Values:
    """Measure how alike near and far sentences are, and the two sides of each point."""
    meanings = subjects.meaning_products(is_centred=False, n_dimensions=_N_DIMENSIONS)
    likeness = cosines(np.array([subjects.word_products, meanings]))
    bands, before, after = _averages(subjects.n_sentences)
    near, far, like_first = bands @ likeness.reshape(len(likeness), -1).T
    links = np.sort((before @ likeness * after).sum(axis=2))
    means = np.array(
        [near, far, links[:, len(before) // 12], links[:, len(before) // 2], like_first]
    )
    return np.asarray(np.copysign(np.sqrt(abs(means)), means).T.ravel())


@lru_cache(128)
def _averages(n_sentences: int) -> tuple[Values, Values, Values]:
    """Give the weights that average over kinds of pairs, and over either side of each point."""
    distance, margin = distances(n_sentences), min(_MARGIN, n_sentences // 2)
    is_far = (distance >= min(_FAR, n_sentences // 2)) & (distance <= _FARTHEST)
    is_first = np.arange(n_sentences)[:, None] == 0
    pairs = np.array([(distance > 0) & (distance <= _NEAR), is_far, is_far & is_first])
    inner = distance[margin : n_sentences - margin + 1]
    bands, before, after = (
        (marks / marks.sum(axis=1, keepdims=True)).astype(np.float32)
        for marks in (
            pairs.reshape(len(pairs), -1),
            (inner < 0) & (inner >= -_WINDOW),
            (inner >= 0) & (inner < _WINDOW),
        )
    )
    return bands, before, after
