from contextlib import contextmanager

import pytest

from segmentation import AnalysedText, SegmentationError
from segmentation.labelled import UNNAMED, LabelledText, make_example


def example(marked, author=""):
    """From a text with | at its boundaries."""
    text = marked.replace("|", "")
    offsets = [len(marked[:at].replace("|", "")) for at, char in enumerate(marked) if char == "|"]
    source = LabelledText("", "", text, {UNNAMED: tuple(offsets)}, author)
    return make_example(source, AnalysedText(text), offsets)


@contextmanager
def refused_with(key):
    """Expect a `SegmentationError` with this key."""
    with pytest.raises(SegmentationError) as raised:
        yield
    assert raised.value.key == key
