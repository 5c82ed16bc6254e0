"""A legal takedown: the text is in no file afterwards, and does not come back."""

import os
import random

import pytest

from clustering import CRITERIA, route
from nanameyomi.segments import corrections
from nanameyomi.storage import catalog, marks
from nanameyomi.storage.catalog import DamagedIndexError
from segmentation.labelled import LabelledText
from tests.commands import fail, lines, succeed
from tests.killing import KILLED, copy_aside, killer, put_back
from tests.opening import files_with, reopen

NAME = "ヴォルグシュタイン"
LIBEL = {
    "id": "L1",
    "title": f"{NAME}氏に横領の疑い",
    "text": f"会社役員の{NAME}氏が、客から預かった資金を私的に使った疑いがあることが分かった。\n"
    f"{NAME}氏は取材に対し、身に覚えがないと話している。",
    "date": "2026-09-10",
    "備考": f"{NAME}の件",
}
CORRECTED = LIBEL | {"text": LIBEL["text"].replace("役員", "顧問")}
TRACES = (NAME, "預かった資金を私的に")


def traces(folder):
    return [path for words in TRACES for path in files_with(words, folder)]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_text_leaves_every_file_and_the_rest_stays(
    add, sample_rows, home, tmp_path, write_jsonl, criterion
):
    add([*sample_rows[:20], LIBEL, *sample_rows[20:40]], criterion=criterion, leaf_size=3)
    held = add([CORRECTED])  # as a running server has it mapped
    marks.set_note(held.entry.folder, 20, f"{NAME}氏に再確認")
    marks.set_note(held.entry.folder, 3, "残すメモ")
    corrections.amend(LabelledText("L1", "", CORRECTED["text"]), [], {}, None)
    succeed("export", "news", earlier := tmp_path / "earlier.nanameyomi")
    for name in ("copy", "deleted"):
        succeed("import", name, earlier)
    succeed("delete", "deleted")
    others = [line for line in lines("articles", "news") if line["id"] != "L1"]
    assert traces(home)

    told = succeed("remove", "news", "L1", "--erase")
    assert '"copy" had the same text' in told and '"deleted" had the same text' in told
    assert traces(home) == []
    with pytest.raises(DamagedIndexError):  # which makes a page open the corpus again
        held.articles([0])

    again = [LIBEL, CORRECTED, LIBEL | {"id": "new", "title": "別の見出し", "date": "2026-09-11"}]
    for name in ("news", "copy"):
        assert "erased earlier" in succeed("import", name, write_jsonl(again))
    assert "erased earlier" in fail("import", "fresh", write_jsonl(again))
    succeed("import", "restored", earlier)
    succeed("restore", "news")
    (later := tmp_path / "later").mkdir()
    for name in ("news", "copy", "restored"):
        assert lines("articles", name) == others
        succeed("export", name, later / f"{name}.nanameyomi")
    assert traces(home) == traces(later) == []

    corpus = reopen()
    routed = route(corpus.tree, criterion, corpus.terms.counts)
    assert routed[corpus.tree.order].tolist() == corpus.tree.leaves().tolist()
    assert lines("search", "news", others[25]["title"])[0]["id"] == others[25]["id"]
    assert marks.load(corpus.entry.folder, 42).picks[3].note == "残すメモ"
    succeed("rebuild", "news")
    assert lines("articles", "news") == others


def test_a_word_of_an_erased_article_counts_again_in_a_later_one(add, sample_rows):
    add([*sample_rows[:20], LIBEL])
    succeed("remove", "news", "L1", "--erase")
    corpus = add([{"text": f"{NAME}が演奏会を開いた。"}])
    assert NAME in [corpus.terms.vocabulary[term] for term in corpus.terms.counts[[21]].indices]


def test_the_text_of_an_undone_batch_can_be_erased(add, sample_rows, home):
    add(sample_rows[:20])
    add([LIBEL])
    succeed("batches", "news", "--undo")
    succeed("remove", "news", "L1", "--erase")
    assert traces(home) == []


def test_erasing_a_stock_answer_leaves_other_peoples(add, write_jsonl):
    answers = [{"text": text} for text in ("特になし", "値段が高い", "特になし")]
    add(answers)
    succeed("remove", "news", lines("articles", "news")[0]["id"], "--erase")
    add(answers)
    add([{"text": "特になし"}, {"text": "店員が親切"}])
    texts = [line["text"] for line in lines("articles", "news")]
    assert texts == ["値段が高い", "特になし", "特になし", "店員が親切"]


def test_a_corpus_that_could_not_be_reached_is_named(add, build, sample_rows):
    add([*sample_rows[:20], LIBEL])
    (build(name="broken").entry.folder / "corpus.sqlite").write_bytes(b"rubbish" * 99)
    assert 'may remain in "broken"' in fail("remove", "news", "L1", "--erase")
    assert catalog.get("news").build.n_articles == 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_an_erasure_that_is_killed_is_finished_by_running_it_again(
    add, sample_rows, home, tmp_path
):
    add([*sample_rows[:20], LIBEL])
    saved, rng, moment, n_kills = copy_aside(home, tmp_path / "saved"), random.Random(0), 0, 0
    command = ("remove", "news", "L1", "--erase")
    with killer() as run:
        while run(moment := moment + rng.randint(1, 90), *command) == KILLED:
            n_kills += 1
            assert catalog.get("news").build.n_articles in (20, 21)
            run(0, *command)
            assert (traces(home), len(lines("articles", "news"))) == ([], 20)
            put_back(saved, home)
    assert n_kills >= 5
