import pytest

from nanameyomi.errors import UserError
from nanameyomi.storage import bin, catalog, folders, writing


def names():
    return [entry.name for entry in catalog.list_corpora().entries]


def test_rename_keeps_the_id_and_never_overwrites(build):
    first, _ = build(name="a"), build(name="b")
    with pytest.raises(UserError, match="already"):
        writing.rename("a", "b")
    writing.rename("a", " 朝刊 ")
    assert names() == ["b", "朝刊"]
    assert catalog.get("朝刊").id == first.entry.id


def test_a_name_is_never_a_path(build, home):
    entry = build(name="../../outside/CON?").entry
    assert entry.folder.parent == home / "corpora"
    assert [path.name for path in home.parent.iterdir()] == ["home"]


def test_a_name_is_found_however_its_accents_are_written(build):
    assert build(name="テ\u3099スク").entry == catalog.get("デスク")


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "長" * 101])
def test_bad_names(name):
    with pytest.raises(UserError, match="needs a name"):
        catalog.find(name)


def test_a_corpus_being_built_cannot_be_changed(build, monkeypatch):
    monkeypatch.setattr(folders, "_PATIENCE_SECONDS", 0.01)
    with writing.writing(build().entry):
        for change in (lambda: bin.delete("news"), lambda: writing.rename("news", "b")):
            with pytest.raises(UserError, match="being built"):
                change()


def test_one_damaged_corpus_does_not_hide_the_others(build):
    (build(name="a").entry.folder / "corpus.sqlite").write_bytes(b"not a database" * 100)
    build(name="b")
    assert names() == ["b"]
    assert len(catalog.list_corpora().unreadable) == 1
