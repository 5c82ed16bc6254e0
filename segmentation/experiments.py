"""Compares methods under the paper's protocol, with training and test figures kept apart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from segmentation import measures
from segmentation.baselines import text_tiling
from segmentation.errors import SegmentationError
from segmentation.folds import make_folds
from segmentation.labelled import Example
from segmentation.measures import Metrics
from segmentation.methods import BASELINES, CLUSTER_METHODS, DEFAULT_ALPHA
from segmentation.model import Cuts, Model, Scores, top
from segmentation.text_clusters import Dendrogram
from segmentation.training import cluster_model, train

# The parts of an evaluation. These values are printed as `part`.
TEST, TRAINING = "test", "training"
ORACLE = "oracle"  # test texts, after their answers chose the clustering's stage
ORACLE_TRAINING = "oracle-training"
N_FOLDS = 3
_N_CHANCE_DRAWS = 20  # random orders, whose mean is the `chance` baseline


class Prediction(NamedTuple):
    """The scores and cuts that one run of a method gave one text."""

    example: Example
    scores: Scores
    cuts: Cuts


@dataclass(frozen=True)
class MethodResult:
    """One method's predictions on one part, such as the test texts.

    A text appears once in a test, and in training once for each fold that trained on it.
    """

    method: str  # or a model's name
    part: str  # `TEST`, `TRAINING`, `ORACLE` or `ORACLE_TRAINING`
    predictions: list[Prediction]
    is_model: bool = False

    @property
    def has_ranking(self) -> bool:
        """Whether its scores put the points in any order."""
        return self.is_model or self.method != "no-boundaries"

    def split_by_text(self) -> dict[Example, Self]:
        groups: dict[Example, list[Prediction]] = {}
        for prediction in self.predictions:
            groups.setdefault(prediction.example, []).append(prediction)
        return {example: replace(self, predictions=group) for example, group in groups.items()}

    @cached_property
    def by_text(self) -> dict[Example, Metrics]:
        """Each text's metrics, averaged over its predictions."""
        rows: dict[Example, list[Metrics]] = {}
        for example, scores, cuts in self.predictions:
            rows.setdefault(example, []).append(measures.measure(scores, cuts, example))
        means = {
            example: _mean(runs) if len(runs) > 1 else runs[0] for example, runs in rows.items()
        }
        if not self.has_ranking:
            unranked = dict.fromkeys(measures.RANKED_METRICS, np.nan)
            return {example: mean._replace(**unranked) for example, mean in means.items()}
        return means

    @cached_property
    def metrics(self) -> Metrics:
        """The means over the texts, without those for which a metric does not exist."""
        return _mean(list(self.by_text.values()))

    @cached_property
    def curve(self) -> NDArray[np.float64]:
        """Mean recall and precision at each of `CURVE_SHARES`, as (2, n_shares)."""
        curves = [
            measures.curve(scores, text)
            for text, scores, _ in self.predictions
            if text.n_boundaries
        ]
        return np.asarray(np.mean(curves, axis=0)) if curves else np.zeros((2, 0))


def _mean(rows: list[Metrics]) -> Metrics:
    table = np.array(rows)
    counts = np.count_nonzero(~np.isnan(table), axis=0)
    means = np.where(counts > 0, np.nansum(table, axis=0) / np.maximum(counts, 1), np.nan)
    return Metrics._make(means.tolist())


@dataclass(frozen=True)
class CrossValidation:
    """How texts are dealt into folds, and the significance level for `stepwise`."""

    n_folds: int = N_FOLDS
    by_author: bool = False  # no author has texts on both sides of a fold
    alpha: float = DEFAULT_ALPHA


def apply_model(name: str, model: Model, examples: Sequence[Example]) -> list[MethodResult]:
    """Test a model as it is. Texts that it was trained on give training figures."""
    return [replace(result, is_model=True) for result in _results(name, _apply(model, examples))]


def run_method(
    method: str,
    examples: Sequence[Example],
    validation: CrossValidation,
    on_progress: Callable[[float], None] = lambda share_done: None,
) -> list[MethodResult]:
    """Run a baseline, or cross-validate a training method."""
    if method in BASELINES:
        return [MethodResult(method, TEST, [*_baseline(method, examples)])]
    if method == "hand":
        return _results(method, _apply(train(method, examples), examples))
    predictions: list[tuple[str, Prediction]] = []
    folds = make_folds(examples, validation.n_folds, by_author=validation.by_author)
    if (n_found := sum(any(example.truth.any() for example in fold) for fold in folds)) < len(
        folds
    ):
        key = "too_few_authors" if validation.by_author else "too_few_texts"
        raise SegmentationError(key, n_found=n_found, n_folds=len(folds))
    for n_done, test in enumerate(folds):
        on_progress(n_done / len(folds))
        training = [example for other in folds if other is not test for example in other]
        if method in CLUSTER_METHODS:
            predictions += _cluster_fold(method, training, test)
        else:
            predictions += _apply(
                train(method, training, alpha=validation.alpha), [*training, *test]
            )
    return _results(method, predictions)


def _cluster_fold(
    method: str, training: list[Example], test: list[Example]
) -> Iterator[tuple[str, Prediction]]:
    """Test the clustering at the stage where it stops, and at the best stage for Table 6."""
    dendrogram = Dendrogram(training, CLUSTER_METHODS[method])
    stopped, best = (
        cluster_model(method, training, dendrogram, stage)
        for stage in (dendrogram.stopping_stage(), dendrogram.best_stage_for(test))
    )
    yield from _apply(stopped, [*training, *test])
    for part, prediction in _apply(best, [*training, *test]):
        yield ORACLE if part == TEST else ORACLE_TRAINING, prediction


def _apply(model: Model, examples: Sequence[Example]) -> list[tuple[str, Prediction]]:
    scored = [(example, model.scores(example.text)) for example in examples]
    return [
        (
            TRAINING if model.was_trained_on(example.text) else TEST,
            Prediction(example, scores, model.cuts(scores)),
        )
        for example, scores in scored
    ]


def _results(method: str, predictions: list[tuple[str, Prediction]]) -> list[MethodResult]:
    results = [
        MethodResult(
            method, part, [prediction for its_part, prediction in predictions if its_part == part]
        )
        for part in (TRAINING, TEST, ORACLE_TRAINING, ORACLE)
    ]
    return [result for result in results if result.predictions]


def _baseline(method: str, examples: Sequence[Example]) -> Iterator[Prediction]:
    for example in examples:
        n_points = example.text.n_points
        if method == "texttiling":
            yield Prediction(example, *text_tiling(example.text))
        elif method == "no-boundaries":
            yield Prediction(example, np.zeros(n_points), np.zeros(n_points, np.bool_))
        else:  # chance is told the true number of boundaries
            random = np.random.default_rng(int(example.text.fingerprint, 16))
            for scores in random.random((_N_CHANCE_DRAWS, n_points)):
                yield Prediction(example, scores, top(scores, example.n_boundaries))
