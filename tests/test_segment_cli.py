import json
import shutil
from pathlib import Path

import pytest

from nanameyomi.cli import segment_commands
from nanameyomi.paths import SAMPLE_ESSAYS
from segmentation import methods
from tests.commands import lines, run

COLUMNS = SAMPLE_ESSAYS / "columns.jsonl"
MARKED = "雨が降る。風も吹く。\n---\nさて、寝る。夢を見る。\n# 朝\n朝は来る。顔を洗う。\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def test_the_commands_offer_the_packages_methods():
    assert segment_commands.TRAINING_METHODS == methods.TRAINING_METHODS


def test_offsets_count_code_points_of_the_text_as_given(write_jsonl):
    text = "　𠮷田さんがｶﾞｽを止めた。\r\n\r\n---\n 「寒い。」と言う。Ｂ君も来た。"
    first, second = lines(
        "segment", write_jsonl([{"id": 7, "text": text}, {"id": "b", "text": "一文。"}])
    )
    assert (first["id"], [text[point["offset"]] for point in first["points"]]) == (
        "7",
        ["「", "Ｂ"],
    )
    assert first["points"][0].keys() == {"offset", "score", "boundary"}
    assert second == {"id": "b", "points": []}


def test_what_segment_prints_can_be_trained_on():
    essay = json.loads(COLUMNS.read_text(encoding="utf-8").split("\n")[0])
    write("essay.txt", "\r\n".join(map("".join, essay["sections"])).replace("\r\n", ""), "cp932")
    (row,) = lines("segment", "essay.txt", "--fineness", 2, "--paragraphs")
    n_cuts = sum(point["boundary"] for point in row["points"])
    assert n_cuts == len(row["paragraphs"]) - 1 > 0 and row["paragraphs"][0]["keywords"]
    write("cut.md", run("segment", "essay.txt", "--fineness", 2).stdout)
    assert f"Boundaries: {n_cuts}." in run("train", "cut.md", "--out", "m.json").stderr


def test_train_then_segment_and_evaluate_with_the_model():
    result = run("train", COLUMNS, "--method", "stepwise", "--out", "mine.json")
    assert "standard error" in result.stdout and "Steps" in result.stdout
    assert lines("segment", COLUMNS, "--model", "mine.json") != lines("segment", COLUMNS)
    rows = lines("evaluate", SAMPLE_ESSAYS, "--model", "mine.json")
    assert [(row["part"], row["n_texts"]) for row in rows if row["is_model"]] == [
        ("training", 12),
        ("test", 12),
    ]


def test_one_command_prints_the_papers_tables():
    printed = run("evaluate", SAMPLE_ESSAYS).stdout
    assert [line[:7] for line in printed.splitlines() if line.startswith("Table")] == [
        f"Table {number}" for number in range(2, 7)
    ]
    assert "An oracle" in printed and "texttiling" in printed
    assert len(lines("evaluate", COLUMNS, "--model", "hand", "--per-text")) == 4 * 12


def test_answer_sets_and_their_majority(write_jsonl):
    answers = {"book": [4], "A": [4, 8], "B": [8], "C": [8, 12]}
    path = write_jsonl([{"text": "雨が降。雪が降。風が吹。夜が来。", "boundaries": answers}])
    rows = lines(
        "evaluate",
        path,
        "--model",
        "hand",
        "--per-text",
        *["--voter", "A", "--voter", "B", "--voter", "C"],
    )
    counts = {row["answers"]: row["n_boundaries"] for row in rows}
    assert counts == {"book": 1, "A": 2, "B": 1, "C": 2, "majority": 1}
    assert 'no answer set "D"' in run("train", path, "--answers", "D", "--out", "m.json").stderr


def test_too_few_texts_still_test_what_needs_no_training():
    result = run("evaluate", write("a.txt", MARKED), write("b.txt", "印のない文だ。二文目だ。"))
    assert result.exit_code == 0 and "default" in result.stdout and "Table 3" not in result.stdout
    assert "needs at least 3 texts with a boundary; found 1" in result.stderr
    assert 'no marker line, heading or "sections": 1' in result.stderr
    assert run("evaluate", "a.txt", "--method", "regression").exit_code == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "一だ。二だ。"}, "None of the texts has its boundaries marked"),
        ({"sections": [["一だ。二だ。"]]}, "nothing to learn"),
        ({"sections": [["一文だけ。"]]}, "no point to cut at"),
        ({"sections": [[1], [2]]}, 'line 1: "sections" should be'),
        ({"text": "一だ。二だ。", "boundaries": [99]}, 'line 1: "boundaries" should be'),
    ],
)
def test_texts_that_cannot_be_trained_on(write_jsonl, row, message):
    result = run("train", write_jsonl([row]), "--out", "m.json")
    assert result.exit_code == 1 and message in result.stderr and not Path("m.json").exists()


def test_a_model_never_overwrites_another_kind_of_file():
    result = run("train", write("a.txt", MARKED), "--out", "a.txt")
    assert "left as it is" in result.stderr and Path("a.txt").read_text(encoding="utf-8") == MARKED


def test_models_are_imported_listed_exported_and_deleted():
    run("train", COLUMNS, "--method", "cluster-cosine", "--out", "in.json")
    assert run("models", "../私の", "--import", "in.json").exit_code == 0
    assert "already exists" in run("models", "../私の", "--import", "in.json").stderr
    assert [row["name"] for row in lines("models")] == ["default", "hand", "../私の"]
    assert lines("segment", COLUMNS, "--model", "../私の") == lines(
        "segment", COLUMNS, "--model", "in.json"
    )
    run("models", "../私の", "--export", "out.json")
    assert Path("out.json").read_bytes() == Path("in.json").read_bytes()
    run("models", "../私の", "--delete")
    assert "no model or file" in run("segment", COLUMNS, "--model", "../私の").stderr
    assert "not a segmentation model" in run("segment", COLUMNS, "--model", COLUMNS).stderr


def test_a_model_finds_its_thesaurus_again_or_says_which_it_needs(home):
    write("words.csv", "雨,天気\n風,天気\n夢,眠り\n", "cp932")
    run(
        "train",
        write("a.txt", MARKED),
        "--method",
        "hand",
        "--thesaurus",
        "words.csv",
        "--out",
        "m.json",
    )
    with_thesaurus = lines("segment", "a.txt", "--model", "m.json")
    assert with_thesaurus != lines("segment", "a.txt", "--model", "hand")
    shutil.rmtree(home)
    assert (
        "trained with the thesaurus words.csv"
        in run("segment", "a.txt", "--model", "m.json").stderr
    )
    assert (
        lines("segment", "a.txt", "--model", "m.json", "--thesaurus", "words.csv") == with_thesaurus
    )


def test_stepwise_that_selects_no_cue_fails_and_writes_nothing():
    result = run(
        "train",
        write("a.txt", MARKED),
        "--method",
        "stepwise",
        "--alpha",
        "1e-9",
        "--out",
        "m.json",
    )
    assert result.exit_code == 1 and "No cue is significant" in result.stderr
    assert not Path("m.json").exists()
