import numpy as np
import pytest
import statsmodels.api as sm

from segmentation import regression
from segmentation.regression import NAMES
from segmentation.training import train
from tests.segmentation.making import example


def design(examples):
    cues = np.hstack([labelled.text.paper_values for labelled in examples]).T.astype(float)
    target = np.where(np.concatenate([labelled.truth for labelled in examples]), 10.0, -1.0)
    return np.insert(cues, 0, 1, axis=1), target


def sums(cues, target):
    rows = np.column_stack([cues, target])
    return rows.T @ rows


def test_weights_and_tests_are_those_of_statsmodels(examples):
    model = train("regression", examples)
    cues, target = design(examples)
    used = [place for place, name in enumerate(NAMES) if name not in model.statistics.left_out]
    assert len(used) > 20
    fit = sm.OLS(target, cues[:, used]).fit()
    errors, f, p = np.array([model.statistics.significance[NAMES[place]] for place in used]).T
    assert [model.weights[NAMES[place]][0] for place in used] == pytest.approx(fit.params, abs=1e-6)
    assert (errors, f, p) == (
        pytest.approx(fit.bse),
        pytest.approx(fit.tvalues**2),
        pytest.approx(fit.pvalues),
    )
    scores = np.concatenate([model.scores(labelled.text) for labelled in examples])
    assert scores == pytest.approx(fit.fittedvalues, abs=1e-4)


def stepwise_by_statsmodels(cues, target, alpha):
    def p_values(columns):
        return dict(zip(columns, sm.OLS(target, cues[:, columns]).fit().pvalues, strict=True))

    chosen, steps = [0], []
    while True:
        rest = [
            place for place in range(len(NAMES)) if place not in chosen and cues[:, place].any()
        ]
        p, best = min((p_values([*chosen, place])[place], place) for place in rest)
        if p >= alpha:
            return steps
        chosen.append(best)
        steps.append(("add", NAMES[best]))
        while (worst := max((p, place) for place, p in p_values(chosen).items() if place))[
            0
        ] >= alpha:
            chosen.remove(worst[1])
            steps.append(("remove", NAMES[worst[1]]))


def test_stepwise_takes_the_steps_of_a_plain_implementation(examples):
    model = train("stepwise", examples, alpha=0.25)
    expected = stepwise_by_statsmodels(*design(examples), 0.25)
    assert len(expected) > 3 and [step[:2] for step in model.statistics.steps] == expected
    assert all(model.weights[cue] == (0,) for cue in model.statistics.left_out)


def test_stepwise_removes_a_cue_that_later_ones_make_needless():
    rng = np.random.default_rng(0)
    cues = np.insert(rng.normal(size=(300, 23)), 0, 1, axis=1)
    cues[:, 1] = cues[:, 2] + cues[:, 3] + 0.7 * cues[:, 1]
    target = cues[:, 2] + cues[:, 3] + rng.normal(size=300) / 2
    steps = [step[:2] for step in regression.stepwise(sums(cues, target), 0.01).statistics.steps]
    assert ("remove", NAMES[1]) in steps and steps == stepwise_by_statsmodels(cues, target, 0.01)


@pytest.mark.parametrize("fit", [regression.least_squares, regression.stepwise])
def test_constant_and_collinear_cues_are_named_and_left_out(fit):
    rng = np.random.default_rng(0)
    cues = np.insert(rng.integers(3, size=(200, 23)), 0, 1, axis=1).astype(float)
    cues[:, 1], cues[:, 2], cues[:, 5] = 0, 2, cues[:, 3] - cues[:, 4]
    weights, statistics = fit(sums(cues, 3 * cues[:, 3] + rng.normal(size=200)))
    assert [statistics.left_out[NAMES[place]] for place in (1, 2, 5)] == [
        "constant",
        "constant",
        "collinear",
    ]
    assert weights[[1, 2, 5]].tolist() == [0, 0, 0] and weights[3] == pytest.approx(3, abs=0.3)


@pytest.mark.parametrize("method", ["regression", "stepwise"])
def test_a_perfect_cue_gets_the_gap_between_the_targets(method):
    labelled = example(
        "雨が降る。風も吹く。|さて、寝る。夢を見る。朝は来る。|さて、起きる。顔を洗う。" * 4
    )
    weights = {cue: row[0] for cue, row in train(method, [labelled]).weights.items() if row[0]}
    assert weights == {"constant": -1, "next/conjunction/change": 11}


def test_a_single_point_gives_weights_and_no_tests():
    model = train("regression", [example("雨だ。|晴れだ。")])
    assert model.weights["constant"] == (10,) and not model.statistics.significance
