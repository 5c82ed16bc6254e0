"""What a released version stored must keep opening. formats/N.zip holds a database of format N,
with three models, a thesaurus and one correction, and each model's scores for the corrected text.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from nanameyomi.errors import UserError
from nanameyomi.segments import corrections, models, thesauri
from nanameyomi.storage import segmentation_database
from segmentation import AnalysedText, write_model


@pytest.mark.parametrize("version", range(1, segmentation_database.FORMAT_VERSION + 1))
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
        text = AnalysedText(corrected.text, thesauri.for_model(model, thesauri.get("")))
        assert model.scores(text) == pytest.approx(scores, abs=0.005)


def test_a_newer_database_is_refused_untouched(home):
    models.names()
    path = home / "segmentation" / segmentation_database.FILE_NAME
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {segmentation_database.FORMAT_VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer"):
        models.save("mine", models.get("hand"))
    assert path.read_bytes() == before


def test_a_migration_that_is_killed_leaves_format_1_whole(home):
    shutil.unpack_archive(Path(__file__).with_name("formats") / "1.zip", home / "segmentation")
    assert subprocess.run([sys.executable, "-c", _KILLED_AT_COMMIT]).returncode == 9
    assert _format(home) == (1, False)
    (corrected,) = corrections.all_texts()
    assert _format(home) == (2, True) and len(corrected.answers[""]) == 2


def test_a_read_only_server_reads_format_1_as_it_is(home, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("formats") / "1.zip", home / "segmentation")
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "1")
    assert len(corrections.all_texts()) == 1 and _format(home) == (1, False)


_KILLED_AT_COMMIT = """
import os, sqlite3
from nanameyomi.storage import segmentation_database

def connect(*arguments, connect=sqlite3.connect, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda statement: "COMMIT" in statement and os._exit(9))
    return connection

sqlite3.connect = connect
with segmentation_database.connect():
    pass
"""


def _format(home):
    """The version, and whether the table of format 2 is there."""
    with closing(
        sqlite3.connect(home / "segmentation" / segmentation_database.FILE_NAME)
    ) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        return version, bool(connection.execute("PRAGMA table_info(applied_actions)").fetchall())


def test_stored_models_are_written_again_with_the_same_keys_and_values(home):
    shutil.unpack_archive(Path(__file__).with_name("formats") / "1.zip", home / "segmentation")
    keys = set()
    for name in segmentation_database.document_names("models"):
        document = segmentation_database.read_document("models", name)
        assert write_model(models.get(name)) == document
        keys |= json.loads(document).keys()
    assert keys >= {"clusters", "significance", "steps"}
