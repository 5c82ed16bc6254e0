"""The API gives what the commands give, in the forms that an analyst expects."""

import os
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest

import nanameyomi
from nanameyomi import Corpus, Library, UserError
from tests.commands import lines, succeed


@pytest.fixture
def frame(sample_rows):
    return pd.DataFrame(sample_rows)


@pytest.fixture
def corpus(frame):
    return Corpus.create("news", frame, leaf_size=5, progress=False)


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def test_a_frame_gives_the_corpus_that_its_file_gives(corpus, sample_rows, write_jsonl):
    succeed("import", "file", write_jsonl(sample_rows), "--leaf-size", 5)
    assert lines("articles", "news") == lines("articles", "file")
    assert records(corpus.branches()) == lines("tree", "file")
    assert records(corpus.groups(4)) == lines("groups", "file", "--branches", 4)
    assert records(corpus.rewrites()) == lines("rewrites", "file")
    found = corpus.search("台風 OR 地震", top=5, since=date(2020, 1, 1))
    assert records(found) == lines("search", "file", "台風 OR 地震", "--top", 5)
    draft = write_jsonl([{"text": sample_rows[3]["text"]}], "draft.jsonl")
    near = corpus.similar(sample_rows[3]["text"], top=3).drop(columns="shared_keywords")
    assert records(near) == lines("similar", "file", draft, "--top", 3)[0]["hits"]


def test_pandas_own_types_are_read_as_a_person_would_write_them():
    frame = pd.DataFrame(
        {
            "本文": ["灯台が完成した。", "港が開いた。", None],
            "日付": pd.to_datetime(["2026-01-05 00:00", "2026-01-06 09:30", None]),
            "views": pd.array([3, None, 1], dtype="Int64"),
            "kind": pd.Categorical(["a", "b", "a"]),
            "note": [np.array([1, 2]), np.nan, np.nan],
        },
        pd.Index([7, 8, 9], name="id"),
    )
    corpus = Corpus.create("news", frame, progress=False)
    assert (corpus.receipt.n_added, corpus.receipt.n_skipped) == (2, 1)
    assert "item 3: skipped" in repr(corpus.receipt)
    first, second = lines("articles", "news")
    assert first == {
        "id": "7",
        "title": "",
        "text": "灯台が完成した。",
        "date": "2026-01-05",
        "views": 3,
        "kind": "a",
        "note": [1, 2],
    }
    assert (second["date"], "views" in second) == ("2026-01-06", False)
    assert corpus.to_frame().loc[0, ["note (column)", "note"]].tolist() == [[1, 2], ""]


def test_classifying_routes_as_adding_would_and_stores_nothing(frame):
    corpus = Corpus.create("news", frame[::2], leaf_size=5, progress=False)
    new = frame[1::2]
    placed = corpus.classify(new)
    assert (len(corpus), placed.index.tolist()) == (75, new.index.tolist())
    assert corpus.add(new).n_added == 75
    stored = corpus.to_frame().set_index("id").loc[new["id"], ["branch", "path", "node"]]
    assert records(placed) == records(stored)
    assert len(corpus.classify(["台風が上陸した。", "", None])) == 3


def test_marks_and_changes_are_seen_by_every_other_user_of_the_corpus(corpus, tmp_path):
    other, (first, second) = Corpus.open("news"), corpus.search("台風", top=2)["id"]
    corpus.marks.star([first, second])
    corpus.marks.set_tags(first, ["朝刊", "要確認"])
    for note in ("古いメモ", "裏を取る"):
        corpus.marks.set_note(first, note)
    corpus.marks.set_read(first)
    shown = other.to_frame(tag="朝刊")[["id", "read", "starred", "tags", "note"]]
    assert shown.to_numpy().tolist() == [[first, True, True, ["朝刊", "要確認"], "裏を取る"]]
    other.export(tmp_path / "picks.md", only="starred")
    assert "裏を取る" in (tmp_path / "picks.md").read_text(encoding="utf-8")

    succeed("remove", "news", second)
    assert (len(other), other.removed()["id"].tolist()) == (149, [second])
    assert other.restore(second) == 1
    change = corpus.vocabulary.rename(1, "一面")
    assert "一面" in {*other.to_frame()["branch"]}
    other.vocabulary.undo(change)
    corpus.rename("朝刊")
    assert (len(other), other.name, other.vocabulary.changes()) == (150, "朝刊", [])
    other.delete()
    with pytest.raises(UserError, match="has been deleted"):
        corpus.to_frame()
    Library().undelete("朝刊")
    assert len(corpus) == 150


def test_an_explanation_follows_the_articles_path_in_its_own_words(corpus):
    article = corpus.to_frame().iloc[40]
    steps = corpus.explain(article["id"])
    assert " > ".join(steps.drop_duplicates("depth")["name"]) == article["path"]
    assert steps["term"].iloc[0] in article["title"] + article["text"]


def test_filters_give_a_tree_of_their_own(corpus):
    tree = corpus.branches(where={"category": corpus.to_frame()["category"].unique()[:2]})
    assert tree.loc[0, "n_articles"] == 30
    assert corpus.branches(depth=0)["n_articles"].tolist() == [150]


def test_an_empty_result_keeps_its_columns(corpus):
    assert [*corpus.search("どこにもない語句ゑ").columns[:2]] == ["id", "score"]
    assert {"id", "branch", "starred"} <= {*corpus.to_frame(only="starred").columns}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda corpus: Corpus.create("news", ["雨"]), "already a corpus"),
        (lambda corpus: Corpus.open("other"), "no corpus named"),
        (lambda corpus: corpus.add("today.csv"), "paths="),
        (lambda corpus: corpus.add([3]), "list of strings"),
        (lambda corpus: corpus.add([]), "No articles"),
        (lambda corpus: corpus.add(["雨"], text_column="本文"), 'no column "本文"'),
        (lambda corpus: corpus.rebuild(leaf_size=0), "from 1 to"),
        (lambda corpus: corpus.rebuild(criterion="ward"), "topic, variance"),
        (lambda corpus: corpus.to_frame(since="1/2/3"), "not clearly one day"),
        (lambda corpus: corpus.to_frame(where={"媒体": "a"}), 'no column "媒体"'),
        (lambda corpus: corpus.search("台風", sinse="2026-01-01"), "no option 'sinse'"),
        (lambda corpus: corpus.marks.star("nobody"), "No article has the id"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(corpus, call, cause):
    entry = corpus.refresh()
    with pytest.raises((UserError, TypeError), match=cause):
        call(corpus)
    assert corpus.refresh() == entry


def test_a_notebook_shows_the_main_branches_as_text(frame):
    frame["title"] = "<b>" + frame["title"]
    corpus = Corpus.create("<i>", frame, progress=False)
    html = corpus._repr_html_()
    assert all(name in html for name in corpus.branches(depth=1)["name"][1:])
    assert html.count("&lt;b&gt;") >= 2 and "<i>" not in html
    assert repr(corpus).startswith("<Corpus '<i>': 150 articles")


@pytest.mark.parametrize("text", ["", " \n", "一文だけ", "\n\n{essay}\n "])
def test_paragraphs_join_to_their_text(text, sample_rows):
    text = text.format(essay="\n".join(row["text"] for row in sample_rows[::20]))
    paragraphs = nanameyomi.segment(text)
    assert "".join(paragraph.text for paragraph in paragraphs) == text
    assert len(text) < 10 or len(paragraphs) > 2


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core starts no workers")
def test_a_script_needs_no_main_guard(large_file, tmp_path):
    script = tmp_path / "analysis.py"
    script.write_text(
        "import sys, nanameyomi\n"
        "print('started')\n"
        "print(len(nanameyomi.Corpus.create('large', paths=sys.argv[1], leaf_size=5000)))\n"
    )
    result = subprocess.run([sys.executable, script, large_file], capture_output=True, text=True)
    assert result.stdout.split() == ["started", "18000"], result.stderr


def test_help_loads_no_heavy_library():
    script = (
        "import sys, nanameyomi.cli\n"
        "print({'numpy', 'pandas', 'rich', 'streamlit'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
