import psutil

from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build.jobs import builds
from nanameyomi.ingest import ReadOptions
from nanameyomi.storage import bin, catalog, writing
from tests.driving import wait_until
from tests.jobs.requests import outcome, process_of


def start_and_reach_analysis(path):
    job = builds.start_import("news", [(path.name, path)], ReadOptions(), {})
    wait_until(lambda: job.status().share_done > 0.1)
    assert job.status().stage == "analyse"
    return job


def test_an_upload_is_built_and_then_removed():
    content = "甲,乙\n灯台が完成,港の記事\n".encode()
    reading = ReadOptions(columns={"甲\n乙": {"text": "甲", "title": "乙"}})
    job = builds.start_import("news", [("../../a.csv", content)], reading, {"leaf_size": 3})
    assert [listed.id for listed in builds.list_builds()] == [job.id]
    assert "Added: 1." in outcome(job).messages[0].text()
    assert Snapshot.open(catalog.get("news")).articles([0])[0].text == "灯台が完成"
    assert not (job.folder / "uploads").exists()
    job.dismiss()
    assert builds.list_builds() == []


def test_a_bad_file_fails_with_its_cause():
    status = outcome(builds.start_import("news", [("a.csv", b"")], ReadOptions(), {}))
    assert (status.state, status.messages[0].text("ja")) == ("failed", "a.csv は空です。")


def test_cancel(large_file):
    job = start_and_reach_analysis(large_file)
    job.cancel()
    assert outcome(job).state == "cancelled"
    assert catalog.find("news") is None


def test_a_killed_build_is_noticed_and_leaves_the_corpus_whole(build, large_file):
    before = build().entry
    job = start_and_reach_analysis(large_file)
    process = process_of(job)
    workers = process.children()
    process.kill()
    assert outcome(job).messages[0].key == "job_stopped"
    wait_until(lambda: all(map(has_ended, workers)))
    assert catalog.get("news") == before
    assert outcome(builds.start_rebuild("news", {})).state == "done"
    assert catalog.get("news").build.n_articles == 150


def test_a_job_follows_its_corpus_and_not_the_name(build):
    entry, upload = build().entry, [("a.txt", "灯台が完成した。".encode())]
    writing.rename("news", "evening")
    build()
    assert outcome(builds.start_import(entry, upload, ReadOptions(), {})).state == "done"
    assert [catalog.get(name).build.n_articles for name in ("evening", "news")] == [151, 150]
    bin.delete("evening")
    assert (
        outcome(builds.start_import(entry, upload, ReadOptions(), {})).messages[0].key
        == "corpus_left"
    )
    assert catalog.get("news").build.n_articles == 150


def test_a_build_that_is_asked_for_twice_runs_once():
    reading = ReadOptions(columns={"本文": {"text": "本文", "title": None}})
    upload = [("a.csv", "本文\n灯台が完成した。\n".encode())]
    with catalog.claiming("news"):
        first, second = (builds.start_import("news", upload, reading, {}) for _ in range(2))
    assert [job.id for job in builds.list_builds()] == [first.id] == [second.id]
    assert outcome(first).state == "done"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
