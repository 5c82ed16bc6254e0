import math

import numpy as np
import pytest
import segeval
from nltk.metrics import segmentation as nltk
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from segmentation.measures import CURVE_SHARES, count_near_hits, curve, measure, window_errors
from segmentation.model import top
from tests.segmentation.making import example


def random_pairs():
    rng = np.random.default_rng(0)
    return [rng.random((2, rng.integers(4, 60))) < rng.uniform(0.05, 0.4) for _ in range(200)]


def test_pk_and_window_diff_are_those_of_segeval_and_nltk():
    for cuts, truth in random_pairs():
        found, true = (
            np.diff([-1, *np.flatnonzero(marks), len(marks)]).tolist() for marks in (cuts, truth)
        )
        errors = window_errors(cuts, truth)
        assert errors == pytest.approx(
            (float(segeval.pk(found, true)), float(segeval.window_diff(found, true)))
        )
        width = segeval.compute_window_size(true)
        strings = ["".join(map(str, marks * 1)) for marks in (truth, cuts)]
        assert errors == pytest.approx((nltk.pk(*strings, width), nltk.windowdiff(*strings, width)))


def test_near_hits_are_a_maximum_matching():
    for cuts, truth in random_pairs():
        is_near = abs(np.flatnonzero(cuts)[:, None] - np.flatnonzero(truth)) <= 1
        assert (
            count_near_hits(cuts, truth)
            == (maximum_bipartite_matching(csr_array(is_near)) >= 0).sum()
        )


def test_figures_by_hand():
    labelled = example(
        "あ。" * 3 + "|" + "あ。" * 4 + "|" + "あ。" * 3 + "|あ。"
    )  # points 2, 6 and 9 of 10
    scores = np.array([0, 0, 9, 0, 0, 8, 7, 0, 0, 0.0])
    figures = measure(scores, top(scores, 1), labelled)
    assert figures[:9] == pytest.approx((1 / 3, 1 / 2, 0.4, 2 / 3, 1, 2 / 3, 1 / 3, 1, 0.5))
    assert curve(scores, labelled)[:, CURVE_SHARES.index(0.2)] == pytest.approx(figures[:2])
    assert curve(scores, labelled)[:, -1] == pytest.approx((1, 0.3))


def test_a_boundary_inside_a_sentence_is_a_miss():
    scores = np.array([1.0, 0, 0])
    assert (
        measure(scores, top(scores, 1), example("雨だ。|雪と|風だ。晴れだ。夜だ。")).recall == 0.5
    )


def test_a_text_with_no_boundary_has_no_recall_and_its_cuts_are_errors():
    scores = np.arange(5.0)
    figures = measure(scores, top(scores, 1), example("あ。" * 6))
    assert math.isnan(figures.recall) and figures.pk > 0
