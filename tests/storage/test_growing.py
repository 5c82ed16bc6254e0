"""A batch appends to the largest arrays, which must disturb neither readers nor earlier builds."""

import pytest

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build.transaction import BuildTransaction
from nanameyomi.errors import UserError
from nanameyomi.storage import backups, checksums, index
from nanameyomi.storage.writing import rename
from tests.opening import reopen


def arrays(corpus):
    return corpus.terms.counts.toarray().tolist(), corpus.contents.signatures.tolist()


def contents(corpus):
    files = corpus.entry.build.folders.growing
    return {(path := file.path(corpus.entry.folder)): path.read_bytes() for file in files}


def test_a_batch_only_appends_and_the_build_before_it_reads_as_it_did(add, sample_rows):
    before = add(sample_rows[::2])
    old_arrays, old_files = arrays(before), contents(before)
    after = add(sample_rows[1::2])
    assert len(old_files) == 3 and contents(after).keys() == old_files.keys()
    for path, content in contents(after).items():
        assert content.startswith(old_files[path]) and len(content) > len(old_files[path])
    assert arrays(before) == arrays(Snapshot.open(before.entry)) == old_arrays
    n_rows, n_terms = before.terms.counts.shape
    assert after.terms.counts[:n_rows, :n_terms].toarray().tolist() == old_arrays[0]
    for corpus in (before, after):
        index.verify(corpus.entry.folder, corpus.entry.build, thorough=True)


def test_what_a_failed_batch_appended_is_never_read(add, sample_rows, monkeypatch):
    def refuse(self):
        raise UserError("all_erased")

    add(sample_rows[:50])
    expected = arrays(add(sample_rows[140:]))
    rename("news", "undisturbed")
    before = add(sample_rows[:50])
    old_arrays, old_files = arrays(before), contents(before)
    with monkeypatch.context() as patch, pytest.raises(UserError):
        patch.setattr(BuildTransaction, "commit", refuse)
        add(sample_rows[50:140])
    assert all(content != old_files[path] for path, content in contents(before).items())
    assert arrays(reopen()) == old_arrays
    after = add(sample_rows[140:])
    assert arrays(after) == expected
    index.verify(after.entry.folder, after.entry.build, thorough=True)


def test_a_restored_corpus_is_opened_without_reading_its_files_through(
    add, sample_rows, tmp_path, monkeypatch
):
    add(sample_rows[:50])
    original = add(sample_rows[50:])
    backups.save(original.entry, path := tmp_path / "news.nanameyomi")
    entry = backups.read("copy", path.name, path)
    monkeypatch.setattr(checksums, "of", lambda *given: pytest.fail(f"{given} was read"))
    assert arrays(Snapshot.open(entry)) == arrays(original)
