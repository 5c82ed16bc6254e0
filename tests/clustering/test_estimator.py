import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from clustering import CRITERIA, KeywordTree
from nanameyomi import settings

TABLE = np.random.default_rng(0).poisson(0.6, (60, 15))


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "convert", [np.ndarray.tolist, np.float64, np.uint8, sparse.csr_matrix, sparse.csc_array]
)
def test_every_form_of_a_table_gives_one_tree(criterion, convert):
    expected = KeywordTree(criterion, 5).fit(TABLE).apply(TABLE)
    assert np.array_equal(KeywordTree(criterion, 5).fit(convert(TABLE)).apply(TABLE), expected)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_an_untidy_read_only_matrix_is_left_as_it_was(criterion):
    data, indices = np.array([1, 0, 2, 1, 4], np.int32), np.array([1, 0, 1, 0, 0], np.int32)
    data.flags.writeable = indices.flags.writeable = False
    untidy = sparse.csr_array((data, indices, [0, 3, 4, 5]), shape=(3, 2))
    expected = KeywordTree(criterion, 1).fit_predict([[0, 3], [1, 0], [4, 0]])
    assert np.array_equal(KeywordTree(criterion, 1).fit_predict(untidy), expected)
    assert untidy.nnz == 5


def test_it_works_with_scikit_learns_tools():
    model = clone(KeywordTree().set_params(criterion="variance", leaf_size=2))
    pipeline = make_pipeline(CountVectorizer(), model).fit(
        ["rain rain", "rain rain", "goal", "goal"]
    )
    assert pipeline.predict(["rain and rain", "goal"]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("parameters", "table", "cause"),
    [
        ({"criterion": "ward"}, TABLE, "choose one of"),
        ({"leaf_size": 0}, TABLE, "leaf_size"),
        ({"max_branches": 2.5}, TABLE, "max_branches"),
        ({}, [1, 2], "two-dimensional"),
        ({}, [["a"]], "two-dimensional"),
        ({}, np.empty((0, 3)), "no rows"),
        ({}, [[0.5]], "fractions"),
        ({}, [[np.nan]], "NaN"),
        ({}, [[-1]], "negative"),
        ({"criterion": "variance"}, [[2**60]], "between"),
    ],
)
def test_bad_input_is_named(parameters, table, cause):
    with pytest.raises(ValueError, match=cause):
        KeywordTree(**parameters).fit(table)


def test_apply_needs_a_fit_and_the_same_columns():
    with pytest.raises(ValueError, match="not fitted"):
        KeywordTree().apply(TABLE)
    with pytest.raises(ValueError, match="3 columns"):
        KeywordTree().fit(TABLE).apply(TABLE[:, :3])


@pytest.mark.parametrize(("fitted", "other"), [CRITERIA, CRITERIA[::-1]])
def test_a_new_criterion_takes_effect_at_the_next_fit(fitted, other):
    model = KeywordTree(fitted, 5).fit(TABLE)
    leaves = model.apply(TABLE)
    assert np.array_equal(model.set_params(criterion=other).apply(TABLE), leaves)
    assert np.array_equal(model.predict(TABLE), model.labels_)
    expected = KeywordTree(other, 5).fit(TABLE).apply(TABLE)
    assert np.array_equal(model.fit(TABLE).apply(TABLE), expected)


def test_the_application_offers_every_criterion():
    assert settings.CRITERIA == CRITERIA
