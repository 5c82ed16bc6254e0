import pytest

from nanameyomi import Corpus


@pytest.fixture
def news(sample_rows):
    return Corpus.create("news", sample_rows, progress=False)
