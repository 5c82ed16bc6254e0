"""The usual ways to do the job with fugashi and scikit-learn, at their best ordinary settings.

As a command, `python -m benchmarks.peers N_LEAVES FILE...` is the whole usual pipeline, from
files to that many clusters.
"""

import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import fugashi
import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import BisectingKMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from benchmarks.common import read_jsonl, whole_text

_TEXTS_PER_TASK = 100
_tagger = cache(fugashi.Tagger)


def nouns(text: str) -> list[str]:
    """List a text's nouns. It reads `feature_raw`, which is twice as quick as `feature`."""
    return [word.surface for word in _tagger()(text) if word.feature_raw.startswith("名詞,")]


def nouns_of_each(texts: Iterable[str]) -> list[list[str]]:
    """List each text's nouns, tagging on every core as an import does."""
    with ProcessPoolExecutor() as pool:
        return list(pool.map(nouns, texts, chunksize=_TEXTS_PER_TASK))


def count_nouns(texts: Iterable[str]) -> csr_array:
    return csr_array(CountVectorizer(analyzer=list, min_df=2).fit_transform(nouns_of_each(texts)))


def count_english(texts: Iterable[str]) -> csr_array:
    return csr_array(CountVectorizer(stop_words="english", min_df=2).fit_transform(texts))


def tf_idf(counts: csr_array) -> csr_array:
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts)


def lsa(counts: csr_array) -> np.ndarray:
    """Reduce the counts by LSA, in single precision, which is quicker and is what `topic` uses."""
    weights = tf_idf(counts.astype(np.float32))
    return normalize(TruncatedSVD(64, random_state=0).fit_transform(weights))


def bisecting_tree(counts: csr_array, n_leaves: int) -> BisectingKMeans:
    """Cluster by always splitting the largest cluster, which is quick and gives even leaves."""
    model = BisectingKMeans(n_leaves, bisecting_strategy="largest_cluster", random_state=0)
    return model.fit(lsa(counts))


if __name__ == "__main__":
    texts = map(whole_text, read_jsonl(*map(Path, sys.argv[2:])))
    bisecting_tree(count_nouns(texts), int(sys.argv[1]))
