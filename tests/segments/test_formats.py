"""What a released version stored must keep opening. formats/N.zip holds a database of format N,
with three models, a thesaurus and one correction, and each model's scores for the corrected text.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from nanameyomi.messages import Problem
from nanameyomi.segments import corrections, database, models, thesauri
from segmentation import AnalysedText


@pytest.mark.parametrize("version", range(1, database.FORMAT_VERSION + 1))
def test_stored_models_give_the_scores_that_they_gave(version, home):
    folder = home / "segmentation"
    shutil.unpack_archive(Path(__file__).with_name("formats") / f"{version}.zip", folder)
    (corrected,) = corrections.all_texts()
    assert len(corrected.answers[""]) == 2 and corrections.find(corrected.text) == corrected
    expected = json.loads((folder / "scores.json").read_bytes())
    assert models.names() == [*models.BUILT_IN, *expected]
    # Fails if a cue is renamed or changes its meaning, which would spoil users' weights.
    for name, scores in expected.items():
        model = models.get(name)
        text = AnalysedText(corrected.text, thesauri.get(model.thesaurus))
        assert model.scores(text) == pytest.approx(scores, abs=0.005)


def test_a_newer_database_is_refused_untouched(home):
    models.names()
    path = home / "segmentation" / database.FILE_NAME
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(Problem, match="newer"):
        models.save("mine", models.get("hand"))
    assert path.read_bytes() == before
