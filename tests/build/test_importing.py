import sqlite3
from contextlib import closing

import pytest

from language import batches, spool
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import indexing
from nanameyomi.build.importing import import_files, rebuild
from nanameyomi.errors import UserError
from nanameyomi.storage import catalog, database


def stored_articles(name="news"):
    with database.connect(catalog.get(name).folder) as stored:
        return [article for _, article in stored.articles.in_order()]


def add(path, name="news", **options):
    return import_files(name, [(path.name, path)], **options)


def test_articles_are_stored_untouched(write_jsonl):
    text = " ﾃﾞｼﾞﾀﾙ庁\r\n\0'); DROP TABLE articles; -- 😀 "
    add(write_jsonl([{"id": "007", "title": "=A1", "text": text, "desk": {"n": 1}}]))
    (article,) = stored_articles()
    assert (article.id, article.title, article.text) == ("007", "=A1", text)
    assert article.fields == {"desk": {"n": 1}}


def test_extending_adds_only_what_is_new_and_keeps_the_settings(sample_rows, write_jsonl):
    add(write_jsonl(sample_rows[:100]), changes={"leaf_size": 5})
    receipt = add(write_jsonl(sample_rows[50:]))
    assert (receipt.n_added, receipt.n_known) == (50, 50)
    assert [article.id for article in stored_articles()] == [row["id"] for row in sample_rows]
    entry = catalog.get("news")
    assert (entry.build.settings.leaf_size, Snapshot.open(entry).tree.size(0)) == (5, 150)
    assert add(write_jsonl(sample_rows)).n_added == 0
    assert catalog.get("news") == entry


def test_new_settings_for_the_same_articles_skip_the_analysis(sample_rows, write_jsonl):
    path, stages = write_jsonl(sample_rows), set()
    add(path)
    add(path, changes={"leaf_size": 5}, on_progress=lambda stage, share_done: stages.add(stage))
    assert "analyse" not in stages
    assert catalog.get("news").build.settings.leaf_size == 5


def test_two_articles_with_one_id_are_both_kept_and_reported(write_jsonl):
    add(write_jsonl([{"id": "1", "text": "初版"}]))
    receipt = add(write_jsonl([{"id": "1", "text": "別の記事"}]))
    assert [article.text for article in stored_articles()] == ["初版", "別の記事"]
    assert [note.key for note in receipt.notes] == ["shared_ids"]


def test_a_bad_file_after_a_good_one_changes_nothing(sample_rows, write_jsonl, tmp_path):
    add(write_jsonl(sample_rows[:10]))
    before = catalog.list_corpora()
    files = [("good.jsonl", write_jsonl(sample_rows)), ("missing.csv", tmp_path / "missing.csv")]
    for name in ("news", "another"):
        with pytest.raises(UserError, match=r"missing\.csv cannot be read"):
            import_files(name, files)
    assert catalog.list_corpora() == before
    assert len(stored_articles()) == 10


@pytest.mark.parametrize("last_stage", ["read", "analyse", "tree", "save"])
def test_stopping_at_any_stage_changes_nothing(sample_rows, write_jsonl, last_stage):
    def stop(stage, share_done):
        if stage == last_stage:
            raise KeyboardInterrupt

    add(write_jsonl(sample_rows[:10]))
    with pytest.raises(KeyboardInterrupt):
        add(write_jsonl(sample_rows), on_progress=stop)
    assert len(stored_articles()) == Snapshot.open(catalog.get("news")).tree.size(0) == 10


def test_progress_only_moves_forward(large_file):
    shares = []
    add(large_file, on_progress=lambda stage, share_done: shares.append(share_done))
    assert shares == sorted(shares)
    assert len(set(shares)) > 20
    assert (shares[0], round(shares[-1])) == (0, 1)


def test_small_batches_and_parts_give_the_same_index(sample_rows, write_jsonl, monkeypatch):
    footed = [row | {"text": row["text"] + "\n売れ筋の通販はこちら"} for row in sample_rows]
    add(path := write_jsonl(footed), "whole")
    monkeypatch.setattr(batches, "CHARACTERS_PER_BATCH", 3000)
    monkeypatch.setattr(batches, "_MAX_WORKERS", 1)
    monkeypatch.setattr(indexing, "SHARD_LENGTH", 10_000)
    monkeypatch.setattr(spool, "_MAX_BYTES_IN_MEMORY", 5000)
    add(path, "parted")
    whole, parted = (Snapshot.open(catalog.get(name)).contents for name in ("whole", "parted"))
    assert len(parted.search_index.shards) > 3
    assert (whole.terms.counts != parted.terms.counts).nnz == 0
    assert whole.rewrite_groups.tolist() == parted.rewrite_groups.tolist()
    assert whole.search('県 "を受け"').scores == pytest.approx(parted.search('県 "を受け"').scores)


def test_rebuilding_changes_the_tree_and_keeps_no_pile_of_indexes(build):
    entry = build().entry
    for leaf_size in (3, 4, 5):
        rebuild("news", {"criterion": "variance", "leaf_size": leaf_size})
    corpus = Snapshot.open(catalog.get("news"))
    assert (corpus.criterion, corpus.entry.id) == ("variance", entry.id)
    assert corpus.entry.build.effort.n_articles == 150
    # They are the terms, the rewrites, a search shard, two trees and three growing files.
    assert len(list(entry.folder.glob("index-*"))) == 8


def test_a_newer_format_is_refused_untouched(build, write_jsonl):
    file = build().entry.folder / database.FILE_NAME
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    before = file.read_bytes()
    with pytest.raises(UserError, match="newer Nanameyomi"):
        add(write_jsonl([{"text": "記事"}]))
    assert file.read_bytes() == before
