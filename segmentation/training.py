"""Trains a model on examples, by any of the methods."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from segmentation import logistic, regression
from segmentation.cues import Values
from segmentation.errors import SegmentationError
from segmentation.labelled import Example
from segmentation.methods import CLUSTER_METHODS, DEFAULT_ALPHA
from segmentation.model import ALL_TEXTS, FINGERPRINT_LENGTH, Model
from segmentation.model_file import default_model
from segmentation.presets import HAND_MODEL
from segmentation.text_clusters import Dendrogram


def train(
    method: str,
    examples: Sequence[Example],
    *,
    alpha: float = DEFAULT_ALPHA,
    on_progress: Callable[[float], None] = lambda share_done: None,
) -> Model:
    """Train by one of `TRAINING_METHODS`. `alpha` is for `stepwise`, and `hand` learns nothing."""
    if not examples:
        raise SegmentationError("no_labelled_texts")
    if method == "hand":
        return replace(HAND_MODEL, thesaurus=examples[0].text.thesaurus.name)
    if not any(example.truth.any() for example in examples):
        raise SegmentationError("no_boundaries")
    if method in CLUSTER_METHODS:
        dendrogram = Dendrogram(examples, CLUSTER_METHODS[method])
        return cluster_model(method, examples, dendrogram, dendrogram.stopping_stage())
    if method in ("adapted", "logistic"):
        start = default_model() if method == "adapted" else logistic.UNTRAINED
        return _with_provenance(logistic.train(start, examples, on_progress), method, examples)
    sums = np.sum([regression.sums_of(example) for example in examples], axis=0)
    fit = (
        regression.stepwise(sums, alpha) if method == "stepwise" else regression.least_squares(sums)
    )
    return _paper_model(method, examples, [fit.weights], fit)


def cluster_model(
    method: str, examples: Sequence[Example], dendrogram: Dendrogram, stage: int
) -> Model:
    """Make a model with a column for all texts, and one for each cluster at this stage."""
    clusters = dendrogram.clusters_at(stage).tolist()
    overall = regression.least_squares(dendrogram.sums[-1])
    model = _paper_model(
        method, examples, [overall.weights, *map(dendrogram.weights, clusters)], overall
    )
    names = [f"cluster {number}" for number in range(1, len(clusters) + 1)]
    return replace(model, columns=(*ALL_TEXTS, *names), clusters=dendrogram.describe(stage))


def _paper_model(
    method: str, examples: Sequence[Example], columns: list[Values], fit: regression.RegressionFit
) -> Model:
    rows = map(tuple, (np.array(columns).T.round(6) + 0.0).tolist())
    share = float(np.concatenate([example.truth for example in examples]).mean())
    weights = dict(zip(regression.NAMES, rows, strict=True))
    return _with_provenance(
        Model(method, weights, boundary_share=share, statistics=fit.statistics), method, examples
    )


def _with_provenance(model: Model, method: str, examples: Sequence[Example]) -> Model:
    """Record in a model its method, its thesaurus and the texts that it was trained on."""
    texts = {example.text.fingerprint[:FINGERPRINT_LENGTH] for example in examples}
    thesaurus = examples[0].text.thesaurus.name
    return replace(
        model, method=method, thesaurus=thesaurus, trained_on=model.trained_on | texts, note=""
    )
