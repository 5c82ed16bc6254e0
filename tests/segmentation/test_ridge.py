import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from segmentation import ridge


def test_the_fit_is_scikit_learns_on_the_doubled_table():
    rng = np.random.default_rng(0)
    dense, sparse = rng.normal(size=(600, 4)).astype("f"), (rng.random((600, 6)) < 0.2).astype("f")
    lean, importance, penalties = (
        rng.uniform(-1, 1, 600),
        rng.uniform(0.5, 2, 600),
        rng.uniform(1, 9, 10),
    )
    target = rng.random(600) < expit(dense[:, 0] + lean * dense[:, 1] - 2 * sparse[:, 0])
    points = ridge.TrainingPoints(target * 1.0, importance, np.zeros(600), lean)
    weights = ridge.fit(points, ridge.DesignMatrix(dense, csr_array(sparse), penalties))

    scaled = np.hstack([dense, sparse]) / np.sqrt(penalties)
    peer = LogisticRegression(fit_intercept=False, tol=1e-9)
    peer.fit(np.hstack([scaled, scaled * lean[:, None]]), target, importance)
    assert pytest.approx(peer.coef_.reshape(2, 10) / np.sqrt(penalties), abs=5e-3) == weights.T
