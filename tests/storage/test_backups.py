import gc
import io
import json
import sqlite3
import zipfile
from datetime import date

import pytest

from nanameyomi import Library
from nanameyomi.build import edits, removal
from nanameyomi.errors import UserError
from nanameyomi.storage import backups, bin, catalog, folders, marks, writing
from tests.commands import run, succeed
from tests.making import as_zip
from tests.opening import reopen
from tests.storage.test_mishaps import state


@pytest.fixture
def lived_in(add, sample_rows):
    add(sample_rows[::2], leaf_size=5)
    corpus = add(sample_rows)
    marks.set_note(corpus.entry.folder, 140, "確認")
    edits.edit_words("news", "ban", ["台風"])
    edits.rename_branch(reopen(), 1, "一面")
    removal.remove("news", [5])
    return catalog.get("news")


@pytest.fixture
def members(lived_in):
    backups.write(catalog.get("news"), file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_backup_opens_whole_in_another_data_folder(lived_in, tmp_path, monkeypatch):
    old, path = state(), tmp_path / "news.nanameyomi"
    assert run("export", "news", path).exit_code == 0
    assert "already a corpus" in run("import", "news", path).stderr
    assert "no corpus" in run("export", "other", path, "--force").stderr  # and the file stays
    monkeypatch.setenv("NANAMEYOMI_HOME", str(tmp_path / "elsewhere"))
    assert "Added: 149." in run("import", "news", path).stderr
    entry = catalog.get("news")
    assert (state(), entry.id, entry.build) == (old, lived_in.id, lived_in.build)
    run("import", "copy", path)
    assert catalog.get("copy").id != entry.id


def test_a_newer_or_broken_backup_is_refused(members, tmp_path):
    newer = members | {"nanameyomi.json": json.dumps({"format": 99, "id": "x"})}
    for content, cause in [
        (as_zip(newer), "newer Nanameyomi"),
        (as_zip(members)[:-100], "not a whole backup"),
        (as_zip(members | {"corpus.sqlite": b"rubbish" * 99}), "not a whole backup"),
    ]:
        (path := tmp_path / "a.nanameyomi").write_bytes(content)
        assert cause in run("import", "other", path).stderr
    assert [listed.name for listed in catalog.list_corpora().entries] == ["news"]


def test_nothing_in_a_backup_becomes_a_path(members, tmp_path, home):
    label = json.dumps({"format": 1, "id": "../../escaped"})
    strays = dict.fromkeys(["../escaped", "index-0/../../escaped.npy"], "x")
    (path := tmp_path / "a.nanameyomi").write_bytes(
        as_zip(members | strays | {"nanameyomi.json": label})
    )
    assert backups.read("other", path.name, path).folder.parent == home / "corpora"
    assert not [*tmp_path.rglob("escaped*")]

    (file := tmp_path / "corpus.sqlite").write_bytes(members["corpus.sqlite"])
    connection = sqlite3.connect(file, isolation_level=None)
    connection.execute("UPDATE properties SET value = replace(value, 'index-', '../index-')")
    connection.close()
    path.write_bytes(as_zip(members | {"corpus.sqlite": file.read_bytes()}))
    with pytest.raises(UserError, match="foreign name"):
        backups.read("third", path.name, path)


def test_a_deleted_corpus_comes_back_until_the_bin_is_emptied(lived_in, build, home):
    old = state()
    run("delete", "news")
    assert state() is None
    assert run("bin").stdout.startswith(f"{lived_in.id}\tnews\t149\t{date.today()}T")
    run("bin", "--restore", "news")
    assert (state(), catalog.get("news").id, bin.entries()) == (old, lived_in.id, [])

    run("delete", "news")
    build()
    assert '"news (2)"' in run("bin", "--restore", lived_in.id).stderr
    for name in ("news", "news (2)"):
        run("delete", name)
    run("bin", "--empty")
    assert "has no corpus" in run("bin", "--restore", "news").stderr
    gc.collect()  # this process has them mapped, as a server would
    folders.sweep()
    assert not [path for path in home.rglob("*") if path.is_file() and path.stat().st_size > 100]


def test_a_stale_page_neither_acts_on_a_namesake_nor_empties_what_it_never_showed(build):
    entry = build().entry
    writing.rename("news", "yesterday")
    build()
    assert catalog.get(entry).name == "yesterday"
    bin.delete("yesterday")
    with pytest.raises(UserError, match="has been deleted"):
        catalog.get(entry)
    shown = bin.entries()
    bin.delete("news")
    bin.delete_for_good(shown)
    assert [listed.name for listed in bin.entries()] == ["news"]


def test_tree_options_apply_to_a_backup_too(lived_in, tmp_path):
    run("export", "news", path := tmp_path / "news.nanameyomi")
    run("import", "copy", path, "--criterion", "variance")
    assert (reopen().criterion, reopen("copy").criterion) == ("topic", "variance")


def test_a_backup_may_be_larger_than_any_other_archive(lived_in, tmp_path, monkeypatch):
    run("export", "news", path := tmp_path / "news.nanameyomi")
    monkeypatch.setattr("nanameyomi.ingest.limits.MAX_UNPACKED_MEGABYTES", 0)
    assert run("import", "copy", path).exit_code == 0


def test_links_open_a_restored_backup_only_while_the_original_is_away(add, sample_rows, tmp_path):
    def linked():
        return Library().by_link(Library().corpora())[original.id].entry

    original = add(sample_rows[:20]).entry
    succeed("export", "news", path := tmp_path / "older.nanameyomi")
    add(sample_rows[:30])
    succeed("delete", "news")
    succeed("import", "news", path)
    assert linked().build.n_articles == 20
    succeed("bin", "--restore", "news")
    assert (linked().name, linked().build.n_articles) == ("news (2)", 30)


def test_one_corpus_is_deleted_for_good_and_the_others_stay(build):
    for name in ("a", "b"):
        build(name=name)
        succeed("delete", name)
    succeed("bin", "--delete", "a")
    assert [corpus.name for corpus in bin.entries()] == ["b"]
