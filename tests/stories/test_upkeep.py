import json
import shutil

import pytest
from click.testing import CliRunner

from nanameyomi import Corpus, read_only
from nanameyomi.analysis.stories import membership
from nanameyomi.api import snapshots
from nanameyomi.cli.app import main
from nanameyomi.errors import UserError
from tests.storage.test_formats import FORMATS
from tests.stories.reading import stories_of, story_of

MEASLES = ["health-03", "health-04", "health-05"]


@pytest.fixture
def early(sample_rows):
    """The sample up to the first two reports of the measles."""
    (day,) = (row["date"] for row in sample_rows if row["id"] == "health-05")
    late = [row for row in sample_rows if row["date"] >= day and row["id"] not in MEASLES[:2]]
    return Corpus.create("news", [row for row in sample_rows if row not in late], progress=False)


def test_a_batch_extends_stories_and_neither_merges_nor_splits_them(early, sample_rows):
    before = stories_of(early)
    old = {id_ for ids in before for id_ in ids}
    early.add(sample_rows)
    kept = ([id_ for id_ in ids if id_ in old] for ids in stories_of(early))
    assert sorted(filter(None, kept)) == sorted(before)
    assert story_of(early, "health-03") == MEASLES
    early.undo_batch()
    assert sorted(stories_of(early)) == sorted(before)


def test_stories_are_threaded_once_and_survive_rebuilds_and_backups(news, monkeypatch, tmp_path):
    before = sorted(stories_of(news))
    monkeypatch.delattr(membership, "thread")
    news.rebuild(leaf_size=5)
    assert sorted(stories_of(news)) == before
    news.export(backup := tmp_path / "copy.nanameyomi")
    assert sorted(stories_of(Corpus.create("copy", paths=backup, progress=False))) == before


def test_a_corpus_of_format_1_has_stories_that_can_be_followed(home):
    shutil.unpack_archive(FORMATS / "1.zip", home / "corpora" / "a")
    stored = Corpus.open("stored")
    stored.marks.follow("weather-11")
    (story,) = stories_of(stored, only="followed")
    assert {"weather-09", "weather-11", "weather-12"} <= {*story}


def test_a_story_stays_followed_when_the_article_it_was_followed_from_is_taken_out(news):
    news.marks.follow(MEASLES[0])
    edit = news.story_edits.take_out(MEASLES[0])
    assert stories_of(news, only="followed") == [MEASLES[1:]]
    news.story_edits.undo(edit)
    assert stories_of(news, only="followed") == [MEASLES]


def test_a_read_only_server_has_stories_and_stores_nothing(news, monkeypatch):
    monkeypatch.setenv(read_only.VARIABLE, "1")
    assert story_of(news, "health-03") == MEASLES
    assert not len(membership.story_marks.load_labels(news.entry.folder))
    with pytest.raises(UserError):
        news.story_edits.join("health-03", "crime-01")


def test_of_two_processes_that_thread_at_once_the_first_decides(news, monkeypatch):
    thread = membership.thread

    def overtaken(evidence, known):
        labels = thread(evidence, known)
        membership.story_marks.save_labels(news.entry.folder, labels * 0, 0)
        return labels

    monkeypatch.setattr(membership, "thread", overtaken)
    assert [*map(len, stories_of(news))] == [len(news)]


def test_stories_follow_removal_correction_and_erasure(news, sample_rows):
    stories_of(news)
    news.remove("health-03")
    assert story_of(news, "health-04") == MEASLES[1:]
    news.restore()
    (article,) = (row for row in sample_rows if row["id"] == "health-05")
    news.add([article | {"text": "訂正します。接種の会場は二つでした。"}])
    assert story_of(news, "health-04") == MEASLES
    news.erase("health-03")
    assert story_of(news, "health-04") == MEASLES[1:]
    assert sum(map(len, stories_of(news))) == len(news) == 149


def test_joining_and_taking_out_outlast_batches_and_rebuilds_and_can_be_undone(early, sample_rows):
    taken_id = "science-06"
    early.add([row for row in sample_rows if row["id"] == taken_id])
    joined = early.story_edits.join("health-03", "crime-01")
    taken = early.story_edits.take_out(taken_id)
    early.add(sample_rows)
    early.rebuild()
    snapshots._opened.clear()
    assert {*MEASLES, "crime-01"} <= {*story_of(early, "crime-01")}
    assert story_of(early, taken_id) == [taken_id]
    assert early.story_edits.list() == (joined, taken)
    early.story_edits.undo(joined)
    assert story_of(early, "health-03") == MEASLES
    assert story_of(early, taken_id) == [taken_id]
    early.story_edits.undo(taken)
    assert len(story_of(early, taken_id)) > 1


def test_changes_that_change_nothing_are_refused(news):
    with pytest.raises(UserError, match="already in one story"):
        news.story_edits.join(*MEASLES[:2])
    news.story_edits.take_out("crime-03")
    with pytest.raises(UserError, match="story of its own"):
        news.story_edits.take_out("crime-03")
    with pytest.raises(UserError):
        news.story_edits.join(rows=(0, 150))


def test_a_followed_story_shows_what_the_next_batch_brings(early, sample_rows):
    early.marks.follow("health-04")
    assert early.stories(only="followed")["new_ids"].tolist() == [[]]
    early.add(sample_rows)
    (story,) = early.stories(only="followed").itertuples()
    assert (story.ids, story.new_ids, story.is_followed) == (MEASLES, ["health-05"], True)
    early.marks.follow("health-05", False)
    assert early.stories(only="followed").empty


def test_the_command_prints_what_the_api_gives(news):
    arguments = ["stories", "news", "--json", "--since", "2026-09-01", "--top", "4"]
    lines = CliRunner().invoke(main, arguments).stdout.splitlines()
    assert [*map(json.loads, lines)] == news.stories(4, since="2026-09-01").to_dict("records")
    assert len(lines) == 4
