"""Damage is named and stops writes, a full disk is called so, and a good backup stays."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from nanameyomi import Library
from nanameyomi.errors import UserError
from nanameyomi.paths import replacing
from nanameyomi.storage import backups, catalog, marks, sqlite_files
from tests.commands import fail, lines, succeed
from tests.making import as_zip

PAGE = 16384


def overwrite(path, start, content):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


def change_a_word(path):
    overwrite(path, path.read_bytes().rindex("台風".encode()), "颱風".encode())


DAMAGE = {
    "emptied": lambda path: os.truncate(path, 0),
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "deleted": lambda path: path.unlink(),
    "a page of zeros": lambda path: overwrite(path, path.stat().st_size - 4096, bytes(4096)),
    "a changed word": change_a_word,
}


@pytest.fixture
def backup(add, sample_rows, tmp_path):
    folder = add(sample_rows).entry.folder
    marks.set_note(folder, 7, "台風の続報を待つ")
    succeed("export", "news", path := tmp_path / "news.nanameyomi")
    return path


@pytest.mark.parametrize(
    ("file", "damage"),
    [("corpus.sqlite", damage) for damage in DAMAGE]
    + [("marks.sqlite", damage) for damage in ("emptied", "cut", "deleted")],
)
def test_a_nightly_job_stops_at_damage_and_the_backup_restores_all(
    backup, write_jsonl, file, damage
):
    entry, good, articles = catalog.get("news"), backup.read_bytes(), lines("articles", "news")
    DAMAGE[damage](entry.folder / file)
    for command in (
        ["import", "news", write_jsonl([{"text": "灯台が完成した。"}])],
        ["remove", "news", "--row", 0],
        ["rebuild", "news"],
        ["export", "news", backup, "--force"],
        ["check", "news"],
    ):
        told = fail(*command)
        assert str(entry.folder / file) in told and "damaged" in told
    assert backup.read_bytes() == good
    assert [corpus.id for corpus in catalog.list_corpora()] == [entry.id]

    succeed("delete", "news")
    succeed("import", "news", backup)
    restored = Library().by_link(Library().corpora())[entry.id].entry
    assert lines("articles", "news") == articles
    assert marks.load(restored.folder, 150).picks[7].note == "台風の続報を待つ"


def test_rot_that_left_no_trace_stops_the_backup_and_then_every_write(backup):
    path = catalog.get("news").folder / "corpus.sqlite"
    status = path.stat()
    change_a_word(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "has changed" in fail("export", "news", backup, "--force")
    assert "has changed" in fail("remove", "news", "--row", 0)


def test_a_corpus_whose_name_is_lost_is_not_silently_made_anew(backup, write_jsonl):
    entry = catalog.get("news")
    for name in ("corpus.sqlite", "name.txt"):
        os.truncate(entry.folder / name, 0)
    path = write_jsonl([{"text": "灯台"}])
    assert entry.id in fail("import", "news", path)
    succeed("delete", entry.id)
    succeed("import", "news", path)


def test_lost_marks_are_replaced_only_on_request(backup, tmp_path):
    succeed("check", "news", "--new-marks")
    folder = catalog.get("news").folder
    assert marks.load(folder, 150).picks
    (folder / marks.FILE_NAME).unlink()
    assert "lost or damaged" in fail("export", "news", tmp_path / "a.csv")
    succeed("check", "news", "--new-marks")
    succeed("export", "news", tmp_path / "a.csv")


@pytest.mark.parametrize("damage", ["a page of zeros", "a changed word", "no marks", "lost rows"])
def test_a_backup_of_damaged_files_is_refused(backup, tmp_path, home, damage):
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    (file := tmp_path / "corpus.sqlite").write_bytes(members["corpus.sqlite"])
    if damage == "no marks":
        del members["marks.sqlite"]
    elif damage == "lost rows":
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute("DELETE FROM articles WHERE row BETWEEN 20 AND 90")
    else:
        DAMAGE[damage](file)
    backup.write_bytes(as_zip(members | {"corpus.sqlite": file.read_bytes()}))
    assert "not a whole backup" in fail("import", "copy", backup)
    assert len([*(home / "corpora").iterdir()]) == 1


def test_a_backup_that_the_disk_garbles_does_not_take_its_name(backup, monkeypatch):
    def garble(source, target):
        content = bytearray(source.read())
        content[len(content) // 3] ^= 0xFF
        target.write(content)

    good = backup.read_bytes()
    monkeypatch.setattr("nanameyomi.paths.shutil", type("Disk", (), {"copyfileobj": garble}))
    with pytest.raises(UserError, match="not a whole backup"):
        backups.save(catalog.get("news"), backup)
    assert backup.read_bytes() == good
    assert [*backup.parent.glob(".*")] == []


def test_a_killed_export_leaves_nothing(tmp_path):
    (folder := tmp_path / "exports").mkdir()
    script = """if True:
        import os, pathlib, sys
        from nanameyomi.paths import replacing
        with replacing(pathlib.Path(sys.argv[1])) as file:
            file.write(b"half")
            os._exit(9)"""
    assert subprocess.call([sys.executable, "-c", script, folder / "a.csv"]) == 9
    assert [*folder.iterdir()] == []


def test_an_export_is_made_in_its_own_folder_and_so_gets_its_rights(tmp_path):
    (tmp_path / ".a.csv.partial").write_bytes(b"left by a kill")
    os.utime(tmp_path / ".a.csv.partial", (0, 0))
    places = []
    with replacing(tmp_path / "a.csv", verify=lambda file: places.append(file.name)) as file:
        file.write(b"whole")
    assert [os.path.dirname(place) for place in places] == [str(tmp_path)]  # noqa: PTH120
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.csv", b"whole")]


@pytest.fixture
def small_disk(home):
    home.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", home]
    if not shutil.which("mount") or subprocess.call(mount, stderr=subprocess.DEVNULL):
        pytest.skip("needs the right to mount a small disk")

    def fill(but=0):
        (home / "filler").unlink(missing_ok=True)
        (home / "filler").write_bytes(bytes(shutil.disk_usage(home).free - but))

    yield fill
    subprocess.call(["umount", "--lazy", home])


def test_a_full_disk_is_called_a_full_disk(small_disk, sample_rows, write_jsonl, tmp_path):
    for name in ("news", "old"):
        succeed("import", name, write_jsonl(sample_rows[:50]))
    succeed("delete", "old")
    before, batch = lines("articles", "news"), write_jsonl(sample_rows)
    for room in (0, 40_000, 300_000):
        small_disk(but=room)
        assert lines("articles", "news") == before
        assert lines("search", "news", sample_rows[3]["title"])
        for name in ("news", "another"):
            told = fail("import", name, batch)
            assert "The disk is full" in told and "damaged" not in told
    small_disk()
    succeed("bin", "--empty")
    assert "Added: 1." in succeed("import", "news", write_jsonl(sample_rows[:51]))


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b\c.sqlite"), "file:////server/share/a%20b/c.sqlite"),
        (PureWindowsPath(r"C:\表\#1\c.sqlite"), "file:///C:/%E8%A1%A8/%231/c.sqlite"),
        (PurePosixPath("/a?/c.sqlite"), "file:///a%3F/c.sqlite"),
    ],
)
def test_a_database_on_a_network_share_has_an_address_without_a_host(path, uri):
    assert sqlite_files.uri_of(path) == f"{uri}?mode=rw"
