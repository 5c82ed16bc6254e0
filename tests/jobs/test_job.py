"""What holds for a job of any kind."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nanameyomi import log
from nanameyomi.build.jobs import folders
from nanameyomi.build.jobs.job import clear_ended, list_jobs, run_in_background, start
from nanameyomi.paths import SITE
from tests.driving import wait_until
from tests.jobs.requests import Endless, Faulty, Measuring, outcome, process_of

SECRET = "未発表の合併交渉".encode()


def holds_secret(folder):
    with folders.exclusive(folder / "jobs"):
        return any(SECRET in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def at_work(job):
    wait_until(lambda: job.status().share_done)
    return job


@pytest.fixture(autouse=True)
def end_the_endless(home):
    yield
    for job in list_jobs(Endless):
        job.cancel()
        outcome(job)


def test_a_result_is_kept_and_the_input_is_not(home):
    job = start(Measuring(), [SECRET])
    assert (outcome(job).state, job.result()) == ("done", {"size": len(SECRET)})
    assert not holds_secret(home)
    assert (list_jobs(Measuring), list_jobs(Faulty)) == ([job], [])
    job.dismiss()
    assert list_jobs(Measuring) == []
    wait_until(lambda: not job.folder.exists())


def test_the_same_request_joins_the_running_job():
    with ThreadPoolExecutor(4) as clicks:
        (only_id,) = {job.id for job in clicks.map(lambda _: start(Endless(), [b"a"]), range(4))}
    other = start(Endless(), [b"b"])
    other.cancel()
    assert len({only_id, other.id, start(Endless(), [b"b"]).id}) == 3


def test_the_status_is_always_whole_and_its_file_is_never_replaced():
    job = at_work(start(Endless(), [b""]))
    stages = set()
    with (job.folder / folders.STATUS).open("rb", buffering=0) as held_open:
        while len(stages) < 30:
            status = job.status()
            assert (status.state, status.share_done) == ("running", 0.5)
            stages.add(status.stage)
        job.cancel()
        assert outcome(job).state == "cancelled"
        assert b"cancelled" in held_open.read()


def test_nothing_is_deleted_under_a_job_that_is_at_work():
    job = at_work(start(Endless(), [SECRET]))
    job.dismiss()
    clear_ended()
    assert job.input_path(0).read_bytes() == SECRET
    process_of(job).kill()
    wait_until(lambda: not job.folder.exists())


def test_a_killed_job_loses_its_input_with_nobody_watching(home):
    job = at_work(start(Endless(), [SECRET]))
    assert holds_secret(home)
    process_of(job).kill()
    wait_until(lambda: not holds_secret(home))
    assert job.status().messages[0].key == "job_stopped"
    assert "ended with code" in log.path().read_text(encoding="utf-8")


def test_a_job_outlives_its_starter_and_is_cleared_when_found_dead(home):
    starter = (
        "from tests.jobs.test_job import Endless, SECRET, at_work, start;"
        "at_work(start(Endless(), [SECRET]))"
    )
    subprocess.run([sys.executable, "-c", starter], cwd=SITE, check=True)
    (job,) = list_jobs(Endless)
    assert job.status().state == "running" and holds_secret(home)
    process_of(job).kill()
    wait_until(lambda: clear_ended() or not holds_secret(home))
    assert job.status().state == "failed"


def test_the_upload_of_a_job_killed_under_the_first_release_is_cleared(home):
    (folder := home / "jobs" / "jobab12cd34" / "uploads").mkdir(parents=True)
    (folder / "0").write_bytes(SECRET)
    (folder.parent / "request.json").write_text("{}")
    (folder.parent / "lock").touch()
    clear_ended()
    assert not folder.parent.exists()


def test_a_job_that_cannot_start_leaves_nothing(home, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(home / "no such program"))
    with pytest.raises(FileNotFoundError):
        start(Measuring(), [SECRET])
    assert [*(home / "jobs").glob("job*")] == []


def test_an_unexpected_error_names_the_log_which_has_the_traceback(home):
    status = outcome(start(Faulty(), [SECRET]))
    told = status.messages[0].text()
    assert status.state == "failed" and "memory" not in told
    assert "KeyError" in told and str(log.path()) in told
    assert "return {}[input_path(0)" in log.path().read_text(encoding="utf-8")
    assert not holds_secret(home)


def test_a_background_process_finds_the_packages_without_an_install(monkeypatch, capfd):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    ended = threading.Event()
    script = (
        "from importlib.util import find_spec\n"
        "print(*(bool(find_spec(name)) for name in ('nanameyomi', 'clustering', 'storage')))"
    )
    run_in_background("-S", "-c", script, then=ended.set)  # -S hides whatever is installed
    assert ended.wait(60)
    assert capfd.readouterr().out.split() == ["True", "True", "False"]
