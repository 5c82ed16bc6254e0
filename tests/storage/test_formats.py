"""What a released version stored must keep opening. No file in formats/ is ever made again.

N.zip is a corpus folder of format N: the sample's `crime.jsonl` and `weather.jsonl`, imported under
the name "stored" with leaves of 5. 1-data-folder.zip is a data folder that had been lived in, with
a backup, and with what the commands printed of its corpora at the time. 1-lookalikes is a
backup of six sentences, some with radicals for kanji or hiragana in katakana words.
"""

import csv
import json
import os
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from nanameyomi.analysis.explanations import explain
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import analysed_text
from nanameyomi.storage import catalog, database
from nanameyomi.storage.database import FORMAT_VERSION
from tests.commands import fail, lines, succeed
from tests.killing import KILLED, copy_aside, killer, put_back

FORMATS = Path(__file__).with_name("formats")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_corpus_opens_whole(version, home, sample_rows):
    shutil.unpack_archive(FORMATS / f"{version}.zip", home / "corpora" / "a")
    corpus = Snapshot.open(catalog.get("stored"))
    rows = [row for row in sample_rows if row["id"].startswith(("crime", "weather"))]
    for number, (row, article) in enumerate(zip(rows, corpus.articles(range(30)), strict=True)):
        assert asdict(article) | article.fields == row | {"fields": article.fields}
        step = explain(corpus, number)[0]
        assert step.evidence or (version > 1 and corpus.tree.is_rest(step.branch))
        # Fails if the analysis changes, which would put highlights at odds with stored counts.
        mentions = corpus.terms.vocabulary.mentions(analysed_text(article.title, article.text))
        counts = corpus.terms.counts[[number]]
        assert Counter(term for *_, term in mentions) == dict(
            zip(counts.indices, counts.data, strict=True)
        )
    succeed("check", "stored")


@pytest.fixture
def printed(tmp_path):
    """Unpacks the data folder of format 1 as this test's own."""
    shutil.unpack_archive(FORMATS / "1-data-folder.zip", tmp_path)
    return json.loads((tmp_path / "printed.json").read_bytes())


def assert_whole(name, expected, folder):
    assert lines("articles", name) == expected["articles"]
    assert lines("vocabulary", name) == expected["vocabulary"]
    nodes = zip(lines("tree", name), expected["tree"], strict=True)
    assert all(now.items() >= then.items() for now, then in nodes)
    succeed("export", name, path := folder / "marks.csv", "--force")
    with path.open(encoding="utf-8-sig", newline="") as file:
        keys = ("id", "read", "starred", "tags", "note")
        assert [[row[key] for key in keys] for row in csv.DictReader(file)] == expected["marks"]


def test_corpora_marks_edits_the_bin_backups_and_links_survive(printed, tmp_path):
    for name in ("news", "answers"):
        assert catalog.get(name).id == printed[name]["id"]
        assert_whole(name, printed[name], tmp_path)
    assert sorted(line["name"] for line in lines("bin")) == ["news", "old"]
    succeed("bin", "--restore", "old")
    assert catalog.get("old").id == printed["old"]["id"]
    assert_whole("old", printed["old"], tmp_path)
    succeed("bin", "--restore", "news")
    succeed("import", "copy", tmp_path / "news.nanameyomi")
    for name in ("news (2)", "copy"):
        assert_whole(name, printed["news"], tmp_path)
    assert "restored: 1." in succeed("restore", "copy")


def test_lookalikes_that_format_1_stored_are_found_in_either_spelling():
    succeed("import", "old", FORMATS / "1-lookalikes.nanameyomi")
    wanted = {
        "市⻑ 市長 住⺠": "a0",
        "エレべーター エレベーター ドクターへリ": "a1",
        "神⼾ 神戸 ⿊い": "a2",
    }
    for queries, id_ in wanted.items():
        for query in queries.split():
            assert [line["id"] for line in lines("search", "old", query)] == [id_], query
    succeed("check", "old")


def test_a_migrated_corpus_follows_the_new_rules(printed, write_jsonl):
    folded = [line["ids"] for line in printed["news"]["rewrites"]]
    folded.remove(["R0", "R1", "R2"])  # three firms' results
    assert [line["ids"] for line in lines("rewrites", "news")] == folded
    assert "Added: 0." in succeed("import", "news", write_jsonl(printed["news"]["articles"]))
    assert "removed: 2." in succeed("remove", "news", "crime-01")  # a report and its update

    for answers, n_added in [(["朝食がよい", "部屋が狭い"], 0), (["特になし", "静かだった"], 2)]:
        path = write_jsonl([{"text": text} for text in answers])
        assert f"Added: {n_added}." in succeed("import", "answers", path)
    for _ in range(2):
        succeed("batches", "answers", "--undo")
    assert len(lines("articles", "answers")) == 3


def test_a_corpus_of_format_1_counts_as_it_did_until_it_is_rebuilt(printed, write_jsonl):
    def terms(name):
        return {*Snapshot.open(catalog.get(name)).terms.vocabulary}

    succeed("import", "answers", write_jsonl([{"text": "汐見新報によると、風呂が熱かった。"}]))
    assert {"汐見新報", "風呂"} <= terms("answers") and "風呂が熱かった" not in terms("answers")
    succeed("rebuild", "answers")
    assert "風呂が熱かった" in terms("answers") and "汐見新報" not in terms("answers")


def test_a_rebuild_analyses_a_corpus_of_format_1_again_though_nothing_was_added(home):
    shutil.unpack_archive(FORMATS / "1.zip", home / "corpora" / "a")
    assert not Snapshot.open(catalog.get("stored")).terms.vocabulary.rules.skips_credits
    succeed("rebuild", "stored")
    assert Snapshot.open(catalog.get("stored")).terms.vocabulary.rules.skips_credits


def test_a_migrated_database_has_the_tables_of_a_new_one(printed, build):
    def schema(entry):
        with closing(sqlite3.connect(entry.folder / "corpus.sqlite")) as connection:
            return {*connection.execute("SELECT name, sql FROM sqlite_master")}

    assert schema(catalog.get("news")) == schema(build(name="new").entry)


def test_a_damaged_corpus_of_format_1_is_named_and_left_as_it_is(printed, home, write_jsonl):
    path = home / "corpora" / printed["news"]["id"] / "corpus.sqlite"
    path.write_bytes(damaged := path.read_bytes().replace("北浜".encode(), "南浜".encode(), 9))
    assert '"news" cannot be opened' in fail("import", "news", write_jsonl([{"text": "灯台"}]))
    assert path.read_bytes() == damaged


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_migration_that_is_killed_at_any_moment_loses_nothing(printed, home, tmp_path):
    saved, rng, moment, n_kills = copy_aside(home, tmp_path / "saved"), random.Random(0), 0, 0
    with killer() as run:
        while run(moment := moment + rng.randint(1, 40), "list") == KILLED:
            n_kills += 1
            assert_whole("news", printed["news"], tmp_path)
            assert [len(lines(command)) for command in ("list", "bin")] == [2, 2]
            put_back(saved, home)
    assert n_kills >= 8


def test_a_new_corpus_has_the_files_and_keys_of_the_current_format(build, home):
    def names(entry):
        with database.connect(entry.folder) as stored:
            manifest = stored.get("build")
        keys = [{*manifest}, {*manifest["folders"]}, {*manifest["settings"]}]
        return keys, {path.name for path in entry.folder.glob("index-*/*")}

    shutil.unpack_archive(FORMATS / f"{FORMAT_VERSION}.zip", home / "corpora" / "a")
    assert names(build().entry) == names(catalog.get("stored"))
