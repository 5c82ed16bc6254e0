"""Nothing that is open or mapped is moved or deleted. The rule itself guards every test."""

import gc
import sys

import pytest

from nanameyomi.api import snapshots
from nanameyomi.paths import replacing
from nanameyomi.storage import catalog, folders
from tests.commands import lines, succeed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")


def test_the_rule_catches_a_breach(tmp_path, breaches):
    with (
        (tmp_path / "a.csv").open("w"),
        pytest.raises(PermissionError),
        replacing(tmp_path / "a.csv"),
    ):
        pass
    assert "os.rename" in breaches.read_text()
    breaches.unlink()


def test_every_step_works_beside_a_reader_and_its_files_go_once_it_lets_go(
    add, sample_rows, write_jsonl, tmp_path, home
):
    entry = add(sample_rows[:60]).entry
    corpus = snapshots.open_shared(entry)
    names = [corpus.name(node) for node in range(len(corpus.tree))]
    for command in (
        ["import", "news", write_jsonl(sample_rows)],
        ["rebuild", "news"],
        ["rebuild", "news", "--leaf-size", 4],
        ["remove", "news", "--row", 0],
        ["export", "news", tmp_path / "news.nanameyomi"],
        ["delete", "news"],
        ["bin", "--restore", "news"],
        ["delete", "news"],
        ["import", "news", tmp_path / "news.nanameyomi"],
        ["bin", "--empty"],
    ):
        succeed(*command)
    assert len(lines("articles", "news")) == 149
    assert [corpus.name(node) for node in range(len(corpus.tree))] == names
    assert folders.discarded_folders() == [entry.folder]

    del corpus
    snapshots.release_outdated()
    assert [*(home / "corpora").iterdir()] == [catalog.get("news").folder]


def test_a_server_keeps_one_build_of_a_corpus_however_many_batches_come(add, sample_rows):
    add(sample_rows[:50])
    for row in sample_rows[50:56]:
        snapshots.open_shared(entry := add([row]).entry).name(1)
        snapshots.release_outdated()
    gc.collect()
    assert len(folders.index_folders(entry.folder)) <= 2 * len(entry.build.folders.names())
