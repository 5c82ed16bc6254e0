import numpy as np
import pytest

from segmentation import SegmentationError, default_model
from segmentation.experiments import (
    ORACLE,
    TEST,
    TRAINING,
    CrossValidation,
    apply_model,
    run_method,
)
from segmentation.folds import make_folds
from segmentation.training import train
from tests.segmentation.making import example


def by_part(results):
    return {result.part: result for result in results}


def test_every_text_is_tested_once_by_weights_that_have_not_seen_it(examples):
    results = by_part(run_method("regression", examples, CrossValidation()))
    assert (len(results[TEST].predictions), len(results[TRAINING].predictions)) == (24, 48)
    scores = {prediction.example: prediction.scores for prediction in results[TEST].predictions}
    for fold in make_folds(examples, 3, by_author=False):
        model = train("regression", [labelled for labelled in examples if labelled not in fold])
        assert len(fold) == 8
        assert all(
            scores[labelled] == pytest.approx(model.scores(labelled.text), abs=1e-4)
            for labelled in fold
        )
    recalls = [figures.recall for figures in results[TEST].by_text.values()]
    assert results[TEST].metrics.recall == pytest.approx(np.mean(recalls))


def test_folds_keep_authors_together_and_ignore_the_order():
    texts = [example(f"{number}だ。|終わり。", author=f"作者{number % 5}") for number in range(20)]
    folds = make_folds(texts, 3, by_author=True)
    assert sum(len({labelled.source.author for labelled in fold}) for fold in folds) == 5
    assert make_folds(texts[::-1], 3, by_author=True) == folds


def test_a_models_own_texts_never_count_as_a_test(examples):
    results = by_part(apply_model("mine", train("stepwise", examples[:5]), examples))
    assert [*results[TRAINING].by_text] == examples[:5] and [*results[TEST].by_text] == examples[5:]


def test_the_oracle_is_kept_apart_and_is_an_upper_bound(examples):
    results = by_part(run_method("cluster-cosine", examples, CrossValidation()))
    assert results[ORACLE].metrics.recall >= results[TEST].metrics.recall


def test_the_default_model_beats_the_baselines_on_the_samples(examples):
    chance, nothing, tiling = (
        run_method(method, examples, CrossValidation())[0].metrics
        for method in ("chance", "no-boundaries", "texttiling")
    )
    default = by_part(apply_model("", default_model(), examples))[TEST].metrics
    assert chance.recall == pytest.approx(0.2, abs=0.03)
    assert default.f_at_true_count > 1.5 * tiling.f_at_true_count > 1.5 * chance.f_at_true_count
    assert default.pk < min(nothing.pk, tiling.pk)


def test_too_few_texts_for_the_folds(examples):
    with pytest.raises(SegmentationError) as raised:
        run_method("regression", [*examples[:2], example("雨だ。雪だ。")], CrossValidation())
    assert (raised.value.key, raised.value.details) == (
        "too_few_texts",
        {"n_found": 2, "n_folds": 3},
    )
