"""What a released version stored must keep opening. formats/N.zip is a corpus folder of format N:
the sample's `crime.jsonl` and `weather.jsonl`, imported under the name "stored" with leaves of 5.
"""

import shutil
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pytest

from nanameyomi.corpus import library
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.corpus.database import FORMAT_VERSION
from nanameyomi.corpus.index import analysed_text
from nanameyomi.corpus.reasons import explain


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_corpus_opens_whole(version, home, sample_rows):
    shutil.unpack_archive(
        Path(__file__).with_name("formats") / f"{version}.zip", home / "corpora" / "a"
    )
    corpus = Corpus.open(library.get("stored"))
    rows = [row for row in sample_rows if row["id"].startswith(("crime", "weather"))]
    for number, (row, article) in enumerate(zip(rows, corpus.articles(range(30)), strict=True)):
        assert asdict(article) | article.fields == row | {"fields": article.fields}
        assert explain(corpus, number)[0].evidence
        # Fails if the analysis changes, which would put highlights at odds with stored counts.
        mentions = corpus.terms.vocabulary.mentions(analysed_text(article.title, article.text))
        counts = corpus.terms.counts[[number]]
        assert Counter(term for *_, term in mentions) == dict(
            zip(counts.indices, counts.data, strict=True)
        )
