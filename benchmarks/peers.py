"""The usual ways to do the job with fugashi and scikit-learn.

As a command, `python -m benchmarks.peers FILE...` is the whole usual pipeline, files to clusters.
"""

import sys
from collections.abc import Iterable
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

_tagger = cache(fugashi.Tagger)


def nouns(text: str) -> list[str]:
    return [word.surface for word in _tagger()(text) if word.feature.pos1 == "名詞"]


def count_nouns(texts: Iterable[str]) -> csr_array:
    return csr_array(CountVectorizer(analyzer=nouns, min_df=2).fit_transform(texts))


def count_english(texts: Iterable[str]) -> csr_array:
    return csr_array(CountVectorizer(stop_words="english", min_df=2).fit_transform(texts))


def tf_idf(counts: csr_array) -> csr_array:
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts)


def lsa(counts: csr_array) -> np.ndarray:
    return normalize(TruncatedSVD(64, random_state=0).fit_transform(tf_idf(counts)))


def bisecting_tree(counts: csr_array) -> BisectingKMeans:
    return BisectingKMeans(counts.shape[0] // 10, random_state=0).fit(lsa(counts))


if __name__ == "__main__":
    bisecting_tree(count_nouns(map(whole_text, read_jsonl(*map(Path, sys.argv[1:])))))
