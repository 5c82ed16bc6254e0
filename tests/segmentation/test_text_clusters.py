import itertools

import numpy as np
import pytest

from segmentation.measures import recall_at_fifth
from segmentation.model import profile
from segmentation.text_clusters import Dendrogram, perplexity
from segmentation.training import cluster_model, train
from tests.segmentation.making import example, refused_with

SIMILARITIES = ["inner", "cosine"]


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_merges_are_those_of_average_linkage(examples, similarity):
    means = np.array([labelled.text.paper_values.mean(axis=1) for labelled in examples], float)
    if similarity == "cosine":
        means /= np.linalg.norm(means, axis=1, keepdims=True)
    alike, dendrogram = means @ means.T, Dendrogram(examples, similarity)
    members = {text: [text] for text in range(len(examples))}
    for stage, threshold in enumerate(dendrogram.thresholds):
        pairs = itertools.combinations(members, 2)
        best, one, other = max(
            (alike[np.ix_(members[a], members[b])].mean(), a, b) for a, b in pairs
        )
        members[len(examples) + stage] = members.pop(one) + members.pop(other)
        assert threshold == pytest.approx(best, rel=1e-5)
        assert dendrogram.clusters_at(stage).tolist() == sorted(members)


def test_perplexity():
    assert perplexity(np.array([[5, 5, 5, 5], [9, 0, 0, 0], [2, 1, 1, 0]])) == pytest.approx(
        [4, 1, 2**1.5]
    )


def test_the_ratio_at_each_stage_is_the_mean_over_its_clusters(examples):
    dendrogram, rng = Dendrogram(examples, "cosine"), np.random.default_rng(1)
    counts = dendrogram.sums[:, 0, 1:-1].astype(int)
    tokens = np.repeat(np.arange(23), counts[-1])

    def ratio(of_cluster):
        draws = [
            np.bincount(rng.choice(tokens, of_cluster.sum(), replace=False)) for _ in range(60)
        ]
        return np.mean([perplexity(of_cluster) / perplexity(draw) for draw in draws])

    for stage in (0, 12, 21, 22):
        expected = np.mean([ratio(counts[cluster]) for cluster in dendrogram.clusters_at(stage)])
        assert dendrogram.perplexity_ratios[stage] == pytest.approx(expected, abs=0.01)
    assert (
        dendrogram.perplexity_ratios[dendrogram.stopping_stage()]
        == dendrogram.perplexity_ratios.min()
    )


def test_a_text_gets_its_clusters_weights_or_else_the_overall_ones():
    plain = [example("走る。|また、歩く。寝る。" * n) for n in (8, 9, 10)]
    firm = [example("彼は王だ。また、彼は父だ。|私は子だ。" * n) for n in (8, 9, 10)]
    dendrogram = Dendrogram(plain + firm, "cosine")
    model = cluster_model("cluster-cosine", plain + firm, dendrogram, 3)
    assert len(model.columns) == 3
    cue = "next/conjunction/addition"
    assert model.weight(cue, plain[1].text) > 5 > 0 > model.weight(cue, firm[1].text)
    stranger = example("この本か。あの本が要るか。" * 5).text
    assert (
        max(np.array(model.clusters.centres) @ profile(stranger, "cosine"))
        < model.clusters.threshold
    )
    assert model.scores(stranger) == pytest.approx(
        train("regression", plain + firm).scores(stranger)
    )


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_the_oracle_finds_the_best_stage(examples, similarity):
    training, test = examples[:16], examples[16:]
    dendrogram = Dendrogram(training, similarity)
    models = [cluster_model("", training, dendrogram, stage) for stage in range(15)]
    recalls = [
        np.mean([recall_at_fifth(model.scores(labelled.text), labelled) for labelled in test])
        for model in models
    ]
    assert min(recalls) < max(recalls) == pytest.approx(recalls[dendrogram.best_stage_for(test)])


def test_one_text_cannot_be_clustered(examples):
    with refused_with("too_few_to_cluster"):
        train("cluster-inner", examples[:1])
