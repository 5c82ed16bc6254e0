import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from clustering import refinement
from clustering.embedding import unit_rows
from clustering.kmeans import cluster


@pytest.mark.parametrize("seed", range(3))
def test_likelihoods_are_those_of_clusters_counted_again_without_the_row(seed):
    rng = np.random.default_rng(seed)
    shares = rng.random((30, 12)) * (rng.random((30, 12)) < 0.3)
    shares[np.arange(30), np.arange(30) % 12] += 1
    shares /= shares.sum(axis=1, keepdims=True)
    labels = rng.integers(3, size=30)

    def slowly(row, group):
        others = shares[(labels == group) & (np.arange(30) != row)]
        counted = others.sum(axis=0) + refinement._PRIOR_ARTICLES * shares.mean(axis=0)
        return shares[row] @ np.log(counted / counted.sum())

    expected = [[slowly(row, group) for group in range(3)] for row in range(30)]
    found = refinement.log_likelihoods(csr_array(shares), labels, 3)
    assert found == pytest.approx(np.array(expected), abs=1e-4)


def test_words_bring_back_the_articles_that_their_points_mislead():
    rng, subjects = np.random.default_rng(0), np.arange(600) % 3
    points = unit_rows(np.eye(3, 10)[subjects] + 0.6 * rng.standard_normal((600, 10)))
    chances = 0.05 + 0.4 * (np.arange(300) % 3 == subjects[:, None])
    vectors = csr_array(unit_rows((rng.random(chances.shape) < chances).astype(np.float32)))
    rough = cluster(points, 3, 10, rng)
    refined = refinement.refine_clusters(points, vectors, rough)
    assert adjusted_rand_score(subjects, rough) < 0.6
    assert adjusted_rand_score(subjects, refined) > adjusted_rand_score(subjects, rough) + 0.2
