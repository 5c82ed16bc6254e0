"""Trains language/sentence_ends.npz, which finds sentence ends in text without full stops."""

import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from benchmarks import bulletins, common
from language.unpunctuated import HASH_BITS, WEIGHT_SCALE, WEIGHTS_FILE, features
from language.words import SYMBOL, place_words, unwrap

_MAX_SENTENCES = 14  # of each article
# Only this share of the gaps inside sentences is read, and each then counts for more.
_INNER_SHARE = 0.3
_MIN_OCCURRENCES = 3  # of a feature
_INVERSE_PENALTY = 0.15


def training_articles(data: Path) -> list[bulletins.Article]:
    rng = random.Random(0)
    essays = common.read_jsonl(data / "sections" / "essays-train.jsonl.gz")
    english = [
        *bulletins.english_articles(data, "ntrex", held_out=False),
        *bulletins.english_articles(data, "kyoto", held_out=False)[:1200],
    ]
    return [
        # The other half makes the captions that the segmentation model learns from, so that it
        # meets as many errors there as in new texts.
        *bulletins.japanese_articles(data, "wikinews")[::2],
        *rng.sample(bulletins.japanese_articles(data, "livedoor"), 3000),
        *rng.sample(bulletins.japanese_articles(data, "jaquad"), 2000),
        *(bulletins.sentences_of("\n".join(row["sections"][0])) for row in essays),
        *english[::2],
        *([sentence.lower() for sentence in article] for article in english[1::2]),
    ]


def gaps_of(article: bulletins.Article) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Give the features of the gap before each word, and whether a sentence ends there."""
    sentences = [unwrap(bulletins.without_punctuation(sentence)) for sentence in article]
    sentences = [sentence + " " * sentence[-1:].isascii() for sentence in sentences]
    (placed,) = place_words(["".join(sentences)])
    placed = [entry for entry in placed if entry[0].category != SYMBOL]
    sentence = np.searchsorted(
        np.cumsum([*map(len, sentences)]), [start for _, start, _ in placed], side="right"
    )
    return features([word for word, _, _ in placed]).T[1:], np.diff(sentence) > 0


def main() -> None:
    rng, rows, truths = np.random.default_rng(0), [], []
    for article in filter(None, training_articles(common.parser(__doc__).parse_args().data)):
        found, is_end = gaps_of(article[:_MAX_SENTENCES])
        is_read = is_end | (rng.random(len(is_end)) < _INNER_SHARE)
        rows.append(found[is_read].astype(np.int32))
        truths.append(is_end[is_read])
    columns, truth = np.concatenate(rows), np.concatenate(truths)
    is_common = np.bincount(columns.ravel(), minlength=2**HASH_BITS) >= _MIN_OCCURRENCES
    row_starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    design = csr_array(
        (is_common[columns.ravel()] * 1.0, columns.ravel(), row_starts), (len(truth), 2**HASH_BITS)
    )
    design.sum_duplicates()
    fitted = LogisticRegression(
        C=_INVERSE_PENALTY, fit_intercept=False, solver="liblinear", tol=1e-3, random_state=0
    ).fit(design, truth, sample_weight=np.where(truth, 1, 1 / _INNER_SHARE))
    weights = (fitted.coef_[0] * WEIGHT_SCALE).round().clip(-127, 127).astype(np.int8)
    np.savez_compressed(WEIGHTS_FILE, weights=weights)


if __name__ == "__main__":
    main()
