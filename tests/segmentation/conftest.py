import pytest

from nanameyomi.ui.segment.sources import samples
from segmentation.labelled import MAJORITY, analyse, examples_of
from segmentation.thesaurus import BUILT_IN


@pytest.fixture(scope="session")
def examples():
    """The sample essays, without their line breaks."""
    texts = [(sample, analyse(sample, BUILT_IN, keep_line_breaks=False)) for sample in samples()]
    return examples_of(texts, MAJORITY)
