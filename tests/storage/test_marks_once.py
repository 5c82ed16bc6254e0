import sqlite3
from contextlib import closing

import pytest

from nanameyomi import once
from nanameyomi.errors import UserError
from nanameyomi.once import ActionId, AlreadyApplied
from nanameyomi.storage import marks
from nanameyomi.storage.marks import Pick

CHANGES = [
    lambda folder, *action_id: marks.set_read(folder, [0], True, *action_id),
    lambda folder, *action_id: marks.set_star(folder, 0, True, *action_id),
    lambda folder, *action_id: marks.set_tags(folder, 0, "朝刊", "", *action_id),
    lambda folder, *action_id: marks.set_note(folder, 0, "裏を取る", "", *action_id),
]


@pytest.fixture(autouse=True)
def marks_file(tmp_path):
    marks.create(tmp_path)


def is_marked(folder):
    stored = marks.load(folder, 1)
    return bool(stored.picks or stored.is_read.any())


def execute(folder, statement):
    with closing(sqlite3.connect(folder / marks.FILE_NAME)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("change", CHANGES)
def test_a_repeated_action_does_not_undo_what_came_after_it(change, tmp_path):
    change(tmp_path, ActionId("tab", 1))
    assert is_marked(tmp_path)
    for table in ("read", "picks"):
        execute(tmp_path, f"DELETE FROM {table}")
    with pytest.raises(AlreadyApplied):
        change(tmp_path, ActionId("tab", 1))
    assert not is_marked(tmp_path)


def test_an_action_that_fails_is_not_recorded(tmp_path):
    with pytest.raises(ValueError, match="two"):
        marks.set_read(tmp_path, [1, "two"], True, ActionId("tab", 1))
    marks.set_read(tmp_path, [0], True, ActionId("tab", 1))
    assert marks.load(tmp_path, 2).is_read.tolist() == [True, False]


def test_the_sender_that_was_silent_longest_is_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(once, "MAX_SENDERS", 3)
    for number, sender in enumerate("abcaaaad"):
        marks.record(tmp_path, ActionId(sender, number))
    assert sorted(execute(tmp_path, "SELECT * FROM applied_actions")) == [
        ("a", 6),
        ("c", 2),
        ("d", 7),
    ]


def test_a_file_of_format_1_gains_the_table(tmp_path):
    marks.set_star(tmp_path, 0, True)
    execute(tmp_path, "DROP TABLE applied_actions")
    marks.record(tmp_path, ActionId("a", 1))
    assert execute(tmp_path, "SELECT * FROM applied_actions") == [("a", 1)]
    assert marks.load(tmp_path, 1).picks == {0: Pick(is_starred=True)}


@pytest.mark.parametrize("change", CHANGES)
def test_read_only_lets_only_a_private_copy_be_marked(change, tmp_path, monkeypatch):
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "1")
    with pytest.raises(UserError, match="read-only"):
        change(tmp_path)
    private = marks.PrivateCopy(tmp_path)
    change(private.folder)
    assert (is_marked(private.folder), is_marked(tmp_path)) == (True, False)
