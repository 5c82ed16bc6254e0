"""Errors read as sentences, and cross to another process whole."""

import pickle

import pytest

from nanameyomi.errors import UserError
from nanameyomi.messages import Message
from nanameyomi.storage.catalog import DamagedIndexError
from segmentation import SegmentationError, read_model


def test_a_segmentation_error_prints_as_a_sentence():
    with pytest.raises(SegmentationError) as raised:
        read_model("a.json", "[]")
    assert str(raised.value).startswith("a.json is not a segmentation model (")
    assert Message(raised.value.key, raised.value.details).text("ja").startswith("a.json は")


@pytest.mark.parametrize(
    "error",
    [UserError("no_such_corpus", name="朝刊"), SegmentationError("newer_model", file="朝刊.json")],
    ids=["problem", "segmentation"],
)
def test_an_error_survives_pickling(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
    assert "朝刊" in str(copy)


def test_a_problem_with_arguments_of_its_own_survives_pickling(build):
    error = DamagedIndexError(build().entry)
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.entry, str(copy)) == (DamagedIndexError, error.entry, str(error))
