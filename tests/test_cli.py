import json
import subprocess
import sys

import pytest

from nanameyomi import Corpus
from nanameyomi.paths import SAMPLE_NEWS
from tests.commands import lines, run, succeed


@pytest.fixture
def imported():
    return run("import", "news", SAMPLE_NEWS)


def test_import_reports_on_standard_error_and_articles_come_back_whole(imported, sample_rows):
    assert (imported.exit_code, imported.stdout) == (0, "")
    assert "Rows read: 150. Added: 150." in imported.stderr
    assert lines("articles", "news") == sample_rows


def test_columns_can_be_named(write_jsonl):
    path = write_jsonl([{"id": "1", "text": "要約", "原文": "本文だ。"}])
    run("import", "news", path, "--text-column", "原文", "--id-column", "")
    (article,) = lines("articles", "news")
    assert (article["text"], article["text (column)"], article["id (column)"]) == (
        "本文だ。",
        "要約",
        "1",
    )


@pytest.mark.parametrize("criterion", ["topic", "variance"])
def test_tree_and_groups_agree_and_hold_every_article_once(imported, sample_rows, criterion):
    options = ("--criterion", criterion, "--branches", 4)
    nodes, groups = lines("tree", "news", *options), lines("groups", "news", *options)
    ids = [row["id"] for row in sample_rows]
    assert sorted(id_ for node in nodes for id_ in node["articles"]) == sorted(ids)
    assert [line["id"] for line in groups] == ids
    main_branches = [node for node in nodes if node["depth"] == 1]
    assert len(main_branches) == 4
    for group, node in enumerate(main_branches):
        names = [line["name"] for line in groups if line["group"] == group]
        assert names == [node["name"]] * node["n_articles"]
        keywords = {row["keyword"] for row in groups if row["name"] == node["name"]}
        assert keywords == {(node["keywords"] or [node["name"]])[0]}


def test_tree_options_leave_the_stored_tree_alone_and_rebuild_changes_it(imported):
    assert "Cells for Ward's method" in run("tree", "news", "--criterion", "variance").stderr
    assert lines("list") == [
        {
            "name": "news",
            "n_articles": 150,
            "criterion": "topic",
            "leaf_size": 20,
            "lead_only": False,
        }
    ]
    run("rebuild", "news", "--criterion", "variance")
    assert " ≥ " in run("tree", "news", "--depth", 1).stdout


def test_an_article_cannot_drive_the_terminal(write_jsonl):
    title = "\x1b[2J\x9b見出し\u2028"
    run("import", "news", write_jsonl([{"id": "\a", "title": title}]))
    assert run("articles", "news").stdout == " \t\t [2J 見出し\n"
    assert lines("articles", "news")[0]["title"] == title


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tree", "nothing"], 'no corpus named "nothing"'),
        (["import", "news", "missing.csv"], "missing.csv cannot be read"),
        (["groups", "news", "--branches", "0"], "--branches"),
        (["serve", "--host", "example.invalid"], "needs a log-in"),
    ],
)
def test_a_failure_is_a_message(arguments, cause):
    result = subprocess.run(
        [sys.executable, "-m", "nanameyomi", *arguments], capture_output=True, text=True
    )
    assert result.returncode != 0
    assert cause in result.stderr
    assert (result.stdout, "Traceback" in result.stderr) == ("", False)


def test_search_ranks_filters_and_takes_a_leading_minus(imported, sample_rows):
    hits = lines("search", "news", sample_rows[7]["title"], "--top", 3)
    assert [len(hits), hits[0]["id"]] == [3, sample_rows[7]["id"]]
    assert hits[0]["score"] > hits[1]["score"] >= hits[2]["score"]
    filters = ("--since", "2026-07-01", "--where", "source", "北浜新聞", "--top", 999)
    assert {hit["id"] for hit in lines("search", "news", "-台風", *filters)} == {
        row["id"]
        for row in sample_rows
        if row["date"] >= "2026-07-01"
        and row["source"] == "北浜新聞"
        and "台風" not in row["title"] + row["text"]
    }
    assert "no column" in run("search", "news", "台風", "--where", "desk", "x").stderr


@pytest.mark.parametrize("options", [(), ("--by-tree",)])
def test_similar_answers_each_article_of_a_file(imported, sample_rows, write_jsonl, options):
    rows = [*sample_rows[:3], {"id": "none", "text": "qqqq"}]
    found = lines("similar", "news", write_jsonl(rows), "--top", 2, *options)
    assert [(line["id"], len(line["hits"])) for line in found] == [
        (row["id"], 2 * ("title" in row)) for row in rows
    ]
    assert [line["hits"][0]["id"] for line in found[:3]] == [row["id"] for row in rows[:3]]


def test_export_goes_by_the_suffix_and_replaces_nothing_unasked(imported, tmp_path):
    path = tmp_path / "tree.JSON"
    path.write_text("mine")
    assert "--force" in run("export", "news", path).stderr
    assert ".xlsx" in run("export", "news", tmp_path / "x.pdf").stderr
    assert (path.read_text(), (tmp_path / "x.pdf").exists()) == ("mine", False)
    run("export", "news", path, "--force")
    assert json.loads(path.read_bytes())["nodes"] == lines("tree", "news")


def test_removing_restoring_and_the_vocabulary(imported):
    assert ["weather-11", "weather-12"] in [line["ids"] for line in lines("rewrites", "news")]
    assert "Nothing was changed" in run("remove", "news", "weather-11", "nothing").stderr
    run("remove", "news", "weather-11")
    for command in (["articles", "news"], ["groups", "news", "--branches", 3]):
        ids = {line["id"] for line in lines(*command)}
        assert (len(ids), "weather-11" in ids) == (149, False)
    assert "restored: 1." in run("restore", "news").stderr

    run("vocabulary", "news", "--rename", 1, "一面")
    assert [line["kind"] for line in lines("vocabulary", "news", "--ban", "台風")] == [
        "rename",
        "ban",
    ]
    assert lines("tree", "news", "--depth", 1)[1]["name"] == "一面"
    assert [line["words"] for line in lines("vocabulary", "news", "--undo", 1)] == [["台風"]]


def test_reading_options_say_where_articles_part_and_whether_there_is_a_header(tmp_path):
    (notes := tmp_path / "a.txt").write_text("港の灯台\n峠の除雪\n駅の朝市\n", encoding="utf-8")
    (table := tmp_path / "a.csv").write_text("灯台,Light\n除雪車,Plough\n", encoding="utf-8")
    succeed("import", "notes", notes, "--split-at", "<line>")
    succeed(
        "import", "table", table, "--no-header", "--text-column", "#1", "--translation-column", "#2"
    )
    assert [*Corpus.open("notes").to_frame()["text"]] == ["港の灯台", "峠の除雪", "駅の朝市"]
    assert [*Corpus.open("table").to_frame()["translation"]] == ["Light", "Plough"]
