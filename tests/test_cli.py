import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from nanameyomi.cli import main
from nanameyomi.paths import SAMPLE_NEWS


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def lines(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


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
        keywords = [line["keyword"] for line in groups if line["group"] == group]
        assert keywords == [node["name"]] * node["n_articles"]


def test_tree_options_leave_the_stored_tree_alone_and_rebuild_changes_it(imported):
    assert "Cells for Ward's method" in run("tree", "news", "--criterion", "variance").stderr
    assert lines("list") == [
        {"name": "news", "n_articles": 150, "criterion": "topic", "leaf_size": 20}
    ]
    run("rebuild", "news", "--criterion", "variance")
    assert " > " in run("tree", "news", "--depth", 1).stdout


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
        (["serve", "--host", "example.invalid"], "no log-in"),
    ],
)
def test_a_failure_is_a_message(arguments, cause):
    result = subprocess.run(
        [sys.executable, "-m", "nanameyomi", *arguments], capture_output=True, text=True
    )
    assert result.returncode != 0
    assert cause in result.stderr
    assert (result.stdout, "Traceback" in result.stderr) == ("", False)
