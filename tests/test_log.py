import re
import subprocess
import sys

import pytest

from nanameyomi import log
from nanameyomi.errors import UserError
from nanameyomi.paths import SITE
from nanameyomi.storage import catalog
from tests.commands import run


def logged():
    return log.path().read_text(encoding="utf-8")


@pytest.fixture
def faulty_list(monkeypatch):
    def divide_by_nothing():
        return 1 / 0

    monkeypatch.setattr(catalog, "list_corpora", divide_by_nothing)


def test_a_command_names_the_log_and_prints_the_traceback_only_if_asked(faulty_list, monkeypatch):
    result = run("list")
    assert result.exit_code == 1 and str(log.path()) in result.stderr
    assert "divide_by_nothing" in logged() and "divide_by_nothing" not in result.stderr
    assert "divide_by_nothing" in run("--debug", "list").stderr
    monkeypatch.setenv("NANAMEYOMI_DEBUG", "1")
    assert "divide_by_nothing" in run("list").stderr


def test_an_error_is_told_when_the_log_cannot_be_written(faulty_list, home):
    home.write_text("a file where the data folder should be")
    result = run("list")
    assert result.exit_code == 1
    assert "cannot be written" in result.stderr and "divide_by_nothing" in result.stderr


def test_a_problem_is_logged_only_if_the_system_caused_it():
    assert run("tree", "nowhere").exit_code == 1
    assert not log.path().exists()
    problem = UserError("read_only")
    problem.__cause__ = OSError(5, "Input/output error")
    assert log.explain(problem, "Test") == problem.message
    assert "Input/output error" in logged()


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (KeyError("title"), "KeyError: 'title'"),
        (KeyError("合併 talks"), "KeyError: ..."),
        (KeyError("The firm's merger"), "KeyError: ..."),
        (KeyError("合併".encode()), "KeyError: ..."),
        (ValueError("can't read 合併交渉 or 'the merger'"), "ValueError: can't read ... or ..."),
    ],
)
def test_text_that_an_error_quotes_is_left_out(error, line):
    log.record("Test", error)
    assert logged().strip().splitlines()[-1] == line


def test_several_processes_write_whole_entries_and_the_log_stays_small():
    writer = (
        "import sys; from nanameyomi import log\n"
        "for number in range(60): log.record(sys.argv[1] * 9000 + f' {number}')"
    )
    log.record("the oldest entry")
    inode = log.path().stat().st_ino
    writers = [subprocess.Popen([sys.executable, "-c", writer, name], cwd=SITE) for name in "abc"]
    assert [process.wait() for process in writers] == [0, 0, 0]
    entries = logged().strip().split("\n\n")
    assert all(re.search(r"\] (a{9000}|b{9000}|c{9000}) \d+$", entry) for entry in entries)
    assert entries[-1].endswith(" 59")
    assert log.MAX_BYTES // 3 < log.path().stat().st_size <= log.MAX_BYTES
    assert log.path().stat().st_ino == inode
