import psutil

from nanameyomi.corpus import jobs, library
from nanameyomi.corpus.corpus import Corpus
from nanameyomi.ingest import Reading
from tests.driving import wait_until


def outcome(job):
    wait_until(lambda: job.status().state != "running")
    return job.status()


def start_and_reach_analysis(path):
    job = jobs.start_import("news", [(path.name, path)], Reading(), {})
    wait_until(lambda: job.status().share_done > 0.1)
    assert job.status().stage == "analyse"
    return job


def test_an_upload_is_built_and_then_removed():
    content = "甲,乙\n灯台が完成,港の記事\n".encode()
    reading = Reading(columns={"甲\n乙": {"text": "甲", "title": "乙"}})
    job = jobs.start_import("news", [("../../a.csv", content)], reading, {"leaf_size": 3})
    assert [listed.id for listed in jobs.list_jobs()] == [job.id]
    assert "Added: 1." in outcome(job).messages[0].text()
    assert Corpus.open(library.get("news")).articles([0])[0].text == "灯台が完成"
    assert not (job.folder / "uploads").exists()
    job.dismiss()
    assert jobs.list_jobs() == []


def test_a_bad_file_fails_with_its_cause():
    status = outcome(jobs.start_import("news", [("a.csv", b"")], Reading(), {}))
    assert (status.state, status.messages[0].text("ja")) == ("failed", "a.csv は空です。")


def test_cancel(large_file):
    job = start_and_reach_analysis(large_file)
    job.cancel()
    assert outcome(job).state == "cancelled"
    assert library.find("news") is None


def test_a_killed_build_is_noticed_and_leaves_the_corpus_whole(build, large_file):
    before = build().entry
    job = start_and_reach_analysis(large_file)
    (process,) = (
        child for child in psutil.Process().children() if str(job.folder) in child.cmdline()
    )
    workers = process.children()
    process.kill()
    assert outcome(job).messages[0].key == "worker_died"
    wait_until(lambda: all(map(has_ended, workers)))
    assert library.get("news") == before
    assert outcome(jobs.start_rebuild("news", {})).state == "done"
    assert library.get("news").build.n_articles == 150


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
