"""Real kills, a disk that fills, a worker that dies, damaged files, and many hands at once."""

import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from language.tokens import tokenize
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import edits
from nanameyomi.build.importing import rebuild
from nanameyomi.build.repair import open_repaired
from nanameyomi.errors import UserError
from nanameyomi.exports.tree import describe_nodes
from nanameyomi.storage import catalog, index, marks
from nanameyomi.storage.catalog import DamagedIndexError
from nanameyomi.storage.marks import Pick
from segmentation import AnalysedText, default_model
from tests.driving import wait_until
from tests.killing import KILLED, copy_aside, killer, put_back
from tests.opening import reopen, selected

COMMAND = [sys.executable, "-m", "nanameyomi"]


def state():
    """All that a user can see of the corpus. Opening it fails if a file is not whole."""
    if catalog.find("news") is None:
        return None
    corpus = reopen()
    return (
        corpus.articles(range(corpus.entry.build.n_rows)),
        [*describe_nodes(corpus, corpus.tree)],
        corpus.contents.search("台風").top(5).tolist(),
        selected(corpus).marks.picks,
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("change", ["create", "add", "rebuild", "ban"])
def test_a_kill_at_any_moment_leaves_the_old_or_the_new(
    change, add, home, sample_rows, write_jsonl, tmp_path
):
    home.mkdir(exist_ok=True)
    if change != "create":
        marks.set_note(add(sample_rows[::3]).entry.folder, 1, "keep")
    arguments = ["import", "news", write_jsonl(sample_rows[::2], "more.jsonl")]
    if change == "rebuild":
        arguments = ["rebuild", "news", "--leaf-size", "3"]
    elif change == "ban":  # of a word that names a branch, so that the change can be seen
        arguments = ["vocabulary", "news", "--ban", reopen().keywords(1)[0]]
    old, saved = state(), copy_aside(home, tmp_path / "saved")
    with killer() as run_until:

        def run(moment):
            return run_until(moment, *arguments)

        assert run(0) == 0
        new, rng, moment, outcomes = state(), random.Random(0), 0, []
        while True:
            put_back(saved, home)
            if (status := run(moment := moment + rng.randint(1, 50))) == 0:
                break
            assert status == KILLED
            outcomes.append([old, new].index(state()))
            if outcomes[-1] == 0:
                assert (run(0), state()) == (0, new)
    assert old != new and len(outcomes) >= 5 and outcomes == sorted(outcomes)


@pytest.mark.parametrize("n_bytes", [40_000, 150_000])
def test_a_full_disk_changes_nothing(add, sample_rows, write_jsonl, n_bytes):
    resource = pytest.importorskip("resource")
    folder, old = add(sample_rows[:20]).entry.folder, state()
    files = {*folder.glob("index-*")}
    command = [*COMMAND, "import", "news", write_jsonl(sample_rows), "--leaf-size", "5"]
    result = subprocess.run(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, n_bytes)),
        capture_output=True,
        text=True,
    )
    assert "Error: The disk is full" in result.stderr
    assert (state(), {*folder.glob("index-*")}) == (old, files)
    subprocess.run(command, check=True)
    assert len(state()[0]) == 150


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core starts no workers")
def test_a_worker_that_dies_changes_nothing(build, large_file):
    build()
    old = state()
    process = psutil.Popen(
        [*COMMAND, "import", "news", large_file], stderr=subprocess.PIPE, text=True
    )
    workers = wait_until(
        lambda: [child for child in process.children() if "spawn_main" in str(child.cmdline())]
    )
    workers[0].kill()
    assert "Nothing was changed" in process.communicate(timeout=120)[1]
    assert state() == old


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "overwritten": lambda path: path.write_bytes(path.read_bytes()[:-2] + b"\x55\x55"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_any_derived_file_is_missed_and_all_are_made_again(build, damage):
    entry = build().entry
    marks.set_star(entry.folder, 3, True)
    old = state()
    for path in (paths := sorted(entry.folder.glob("index-*/*"))):
        content = path.read_bytes()
        DAMAGE[damage](path)
        with pytest.raises(DamagedIndexError):
            Snapshot.open(entry)
        path.write_bytes(content)
    assert state() == old
    DAMAGE[damage](paths[-1])
    told = []
    open_repaired("news", lambda: told.append(True))
    assert (state(), told) == (old, [True])


@pytest.mark.parametrize("name", ["counts.data", "counts.indptr"])
def test_a_rebuild_finds_rot_that_left_no_trace(build, name):
    entry = build().entry
    old, (path,) = state(), entry.folder.glob(f"index-*/{name}.npy")
    status = path.stat()
    DAMAGE["overwritten"](path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    rebuild("news")
    index.verify(entry.folder, reopen().entry.build, thorough=True)
    assert state() == old


def test_commands_mend_and_damaged_marks_are_named_and_left(build):
    folder = build().entry.folder
    for command in (["search", "news", "台風"], ["remove", "news", "weather-11"]):
        for path in folder.glob("index-*"):
            shutil.rmtree(path)
        subprocess.run([*COMMAND, *command], check=True, capture_output=True)
    (folder / marks.FILE_NAME).write_bytes(b"rubbish" * 100)
    with pytest.raises(UserError, match=r"marks\.sqlite are lost or damaged"):
        state()
    assert (folder / marks.FILE_NAME).read_bytes() == b"rubbish" * 100


def test_two_tabs_keep_each_others_tags_and_notes(build):
    folder = build().entry.folder
    for written, seen in [("a b", ""), ("c", ""), ("b d", "a b")]:
        marks.set_tags(folder, 0, written, seen)
    for written, seen in [("first", ""), ("sec", ""), ("second", "sec"), ("first!", "first")]:
        marks.set_note(folder, 0, written, seen)
    assert state()[3] == {0: Pick(False, ("c", "b", "d"), "first!\nsecond")}
    for written, seen in [("check", ""), ("photo: check", ""), ("done", "check")]:
        marks.set_note(folder, 1, written, seen)
    assert state()[3][1].note == "done\nphoto: check"
    marks.set_note(folder, 0, "", "first!\nsecond")
    assert state()[3][0].note == ""


def test_reading_marking_and_building_at_once(add, sample_rows, write_jsonl):
    folder = add(sample_rows[:50]).entry.folder
    batches = [
        write_jsonl(sample_rows[start : start + 50], f"{start}.jsonl") for start in (50, 100)
    ]
    commands = [["import", "news", path] for path in batches] + [["rebuild", "news"]] * 2
    processes = [subprocess.Popen([*COMMAND, *command]) for command in commands]

    def analysis(text):
        scores = default_model().scores(AnalysedText(text))
        return tokenize([text]).table.tobytes(), scores.tolist()

    texts = [row["text"] for row in sample_rows[:4]]
    expected = [*map(analysis, texts)]

    def work(hand):
        tags = []
        while not tags or any(process.poll() is None for process in processes):
            marks.set_tags(folder, 0, tag := f"{hand}-{len(tags)}")
            tags.append(tag)
            corpus = open_repaired("news", lambda: pytest.fail("a reader saw half a build"))
            assert len(corpus.articles(corpus.tree.order)) in (50, 100, 150)
            assert analysis(texts[hand]) == expected[hand]
            time.sleep(0.05)
        return tags

    with ThreadPoolExecutor(4) as pool:
        tags = {tag for added in pool.map(work, range(4)) for tag in added}
    assert [process.wait() for process in processes] == [0] * 4
    edits.edit_words("news", "ban", ["台風"])
    articles, *_, picks = state()
    assert (len(articles), {*picks[0].tags}) == (150, tags)
