"""The paper's fourth experiment: texts with like cue profiles get weights of their own."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.special import entr

from segmentation import regression
from segmentation.errors import SegmentationError
from segmentation.labelled import Example
from segmentation.measures import recall_at_fifth
from segmentation.model import TextClusters, profile

_N_DRAWS = 100  # of random texts, for each cluster's perplexity ratio


class Dendrogram:
    """Merges n texts by average linkage. Cluster i is text i, and stage s makes cluster n + s."""

    def __init__(self, examples: Sequence[Example], similarity: str) -> None:
        if len(examples) < 2:
            raise SegmentationError("too_few_to_cluster", n_texts=len(examples))
        self.similarity = similarity
        self.n_texts = len(examples)
        profiles = np.array([profile(example.text, similarity) for example in examples])
        similarities = (profiles @ profiles.T)[np.triu_indices(self.n_texts, 1)]
        # Averages pass through a reflection, so distances from the maximum merge in the same order.
        merges = linkage(similarities.max() - similarities, "average")
        self.merged = merges[:, :2].astype(np.intp)
        self.thresholds: NDArray[np.float64] = similarities.max() - merges[:, 2]
        self.centres = self._add_up(profiles) / self._add_up(np.ones((self.n_texts, 1)))
        self.sums = self._add_up(np.array([regression.sums_of(example) for example in examples]))
        self._weights: dict[int, NDArray[np.float64]] = {}

    def _add_up(self, by_text: NDArray[np.float64]) -> NDArray[np.float64]:
        by_cluster = np.concatenate([by_text, by_text[1:]])
        for cluster, (one, other) in enumerate(self.merged, self.n_texts):
            by_cluster[cluster] = by_cluster[one] + by_cluster[other]
        return by_cluster

    def clusters_at(self, stage: int) -> NDArray[np.intp]:
        return np.setdiff1d(np.arange(self.n_texts + stage + 1), self.merged[: stage + 1])

    def describe(self, stage: int) -> TextClusters:
        centres = self.centres[self.clusters_at(stage)].tolist()
        return TextClusters(self.similarity, float(self.thresholds[stage]), centres)

    def weights(self, cluster: int) -> NDArray[np.float64]:
        """Fit the regression to one cluster's texts. The last cluster, -1, holds all of them."""
        if cluster not in self._weights:
            self._weights[cluster] = regression.least_squares(self.sums[cluster]).weights
        return self._weights[cluster]

    @cached_property
    def perplexity_ratios(self) -> NDArray[np.float64]:
        """For each stage, the mean over its clusters of actual over random perplexity.

        Each firing of a cue is a token. A random cluster draws as many from all the texts.
        """
        counts = self.sums[:, 0, 1:-1].astype(np.int64)
        random = np.random.default_rng(0)
        draws = [random.multivariate_hypergeometric(counts[-1], n, _N_DRAWS) for n in counts.sum(1)]
        ratios = (perplexity(counts)[:, None] / perplexity(np.array(draws))).mean(axis=1)
        changes = ratios[self.n_texts :] - ratios[self.merged].sum(axis=1)
        totals = ratios[: self.n_texts].sum() + changes.cumsum()
        return np.asarray(totals / np.arange(self.n_texts - 1, 0, -1))

    def stopping_stage(self) -> int:
        """Choose the stage whose clusters are least like random ones, as the paper does."""
        return int(self.perplexity_ratios.argmin())

    def best_stage_for(self, test: Sequence[Example]) -> int:
        """Choose the stage with the best recall on these texts, as only an oracle could."""
        similarities = (
            np.array([profile(example.text, self.similarity) for example in test]) @ self.centres.T
        )
        recalls = np.full((len(test), len(self.centres)), np.nan)  # filled as they are needed
        texts, means = np.arange(len(test)), []
        for stage, threshold in enumerate(self.thresholds):
            clusters = self.clusters_at(stage)
            nearest = clusters[similarities[:, clusters].argmax(axis=1)]
            assigned = np.where(similarities[texts, nearest] >= threshold, nearest, -1)
            for text in np.flatnonzero(np.isnan(recalls[texts, assigned])).tolist():
                scores = self.weights(assigned[text])[1:] @ test[text].text.paper_values
                recalls[text, assigned[text]] = recall_at_fifth(scores, test[text])
            means.append(recalls[texts, assigned].mean())
        return int(np.argmax(means))


def perplexity(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Compute the perplexity of the distribution along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(np.exp(entr(shares).sum(axis=-1)))
