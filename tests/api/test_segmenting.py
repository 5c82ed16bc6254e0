"""Python gets what the Segment page shows and the commands print."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import nanameyomi
from nanameyomi import SegmentationModel, UserError
from nanameyomi.messages import Translator
from nanameyomi.segments import corrections
from nanameyomi.segments.scored_text import score
from nanameyomi.ui.segment.workbench_data import workbench_data
from segmentation import default_model
from segmentation.labelled import LabelledText
from segmentation.thesaurus import BUILT_IN
from tests.commands import lines, run

COLUMNS = nanameyomi.SAMPLE_ESSAYS / "columns.jsonl"
TEXT = "\n　ｶﾞｽを止める。風も吹く。さて、寝る。夢を見る。\r\n朝は来る。 "
START = TEXT.index("さて")


@pytest.fixture
def essays():
    return pd.read_json(COLUMNS, lines=True)


def test_scores_contributions_and_charts_are_the_pages(essays):
    text = "".join(map("".join, essays.sections[0]))
    scored = nanameyomi.score_text(text, fineness=2)
    on_page = score(LabelledText("", "", text), default_model(), BUILT_IN, 2, keep_line_breaks=True)
    shown = workbench_data(on_page, 5, None, Translator("en"))
    assert scored.points().boundary.tolist() == shown["boundaries"]
    assert scored.points().score[5] == shown["point"]["score"]
    totals = {family["name"]: family["amount"] for family in shown["point"]["families"]}
    assert dict(scored.contributions(5).groupby("family").amount.sum()) == pytest.approx(totals)
    assert sum(totals.values()) == pytest.approx(scored.points().score[5], abs=1e-4)
    for kind, chart in shown["charts"].items():
        assert [*scored.plot(kind, point=5).data[0].y] == chart["data"][0]["y"]


def test_a_frame_is_scored_exactly_as_its_texts_are():
    (scored,) = nanameyomi.score_texts(pd.DataFrame({"id": [7], "text": [TEXT]}))
    assert (scored.id, scored.text) == ("7", TEXT)
    assert scored.points().equals(nanameyomi.score_text(TEXT).points())


@pytest.mark.parametrize("text", ["", " \n", "一文だけ。"])
def test_a_text_without_points(text):
    scored = nanameyomi.score_text(text)
    assert scored.points().empty
    assert "".join(paragraph.text for paragraph in scored.paragraphs()) == text


def test_training_on_a_frame_writes_the_commands_file(essays, tmp_path):
    run("train", COLUMNS, "--method", "stepwise", "--out", tmp_path / "command.json")
    model = SegmentationModel.train(essays, method="stepwise", out=tmp_path / "python.json")
    written = (tmp_path / "python.json").read_bytes()
    assert written == (tmp_path / "command.json").read_bytes()
    stored = json.loads(written)
    assert model.steps().drop(columns="step").to_numpy().tolist() == stored["steps"]
    tested = model.weights()[["standard_error", "f", "p"]].dropna()
    assert {cue: [*row] for cue, row in tested.iterrows()} == stored["significance"]


def test_an_evaluation_has_the_commands_figures_and_tables(essays):
    evaluation = nanameyomi.evaluate(essays, methods="regression", models="hand")
    arguments = "evaluate", COLUMNS, "--method", "regression", "--model", "hand"
    assert evaluation.records() == lines(*arguments)
    assert len(evaluation.by_text()) == 6 * len(essays)
    recall = evaluation.summary().set_index(["method", "part"]).recall["regression", "test"]
    ((number, table),) = evaluation.paper_tables().items()
    assert (number, table["Test Recall"][0]) == (3, pytest.approx(recall, abs=1e-6))
    assert "Test Recall" in run(*arguments).stdout
    curves = {curve.name: curve for curve in evaluation.plot().data}
    assert curves.keys() == {"hand (model)", "regression", "chance", "texttiling"}
    assert curves["regression"].x[7] == pytest.approx(recall, abs=1e-6)  # the top fifth


def test_what_is_left_out_gives_a_warning():
    with pytest.warns(UserWarning, match="left out"):
        model = SegmentationModel.train(["雨だ。\n---\n朝だ。昼だ。", "印がない。"], method="hand")
    assert model.counts == {"n_texts": 1, "n_points": 2, "n_boundaries": 1}


def test_an_edited_model_is_saved_for_the_commands_and_deleted():
    hand = SegmentationModel.open("hand")
    hand.with_weights({"next/conjunction/change": np.int64(10)}).save("mine")
    assert nanameyomi.list_models().to_dict("records") == lines("models")
    before, after = (nanameyomi.score_text(TEXT, model=model).points() for model in (hand, "mine"))
    assert (after.score - before.score).tolist() == pytest.approx([0, 4, 0, 0], abs=1e-5)
    nanameyomi.delete_model("mine")
    assert nanameyomi.list_models().name.tolist() == ["default", "hand"]


def test_a_correction_is_the_answer_until_it_is_discarded():
    nanameyomi.save_correction(TEXT, [TEXT.index("夢")])
    nanameyomi.save_correction(TEXT, np.array([START]))
    assert corrections.find(TEXT).answers == {"": (START,)}
    assert nanameyomi.list_corrections().to_dict("records") == [
        json.loads(run("corrections").stdout)
    ]
    scored = nanameyomi.score_text(TEXT, model="hand", boundaries=[])
    assert [part.start for part in scored.paragraphs(follow_answer=True)] == [0, START]
    assert scored.metrics()["own_f1"] == 1
    model = SegmentationModel.train(nanameyomi.list_corrections(), method="hand")
    assert model.counts["n_boundaries"] == 1
    nanameyomi.discard_correction(TEXT)
    assert nanameyomi.list_corrections().empty
    assert "true_boundary" not in nanameyomi.score_text(TEXT).points()


def test_a_thesaurus_is_found_by_its_name(tmp_path):
    (path := tmp_path / "words.csv").write_text("風,眠り\n夢,眠り\n", encoding="utf-8")
    name = nanameyomi.load_thesaurus(path)
    assert nanameyomi.list_thesauri() == [name]
    by_name, by_path, without = (
        nanameyomi.score_text(TEXT, model="hand", thesaurus=given).points().score.tolist()
        for given in (name, path, None)
    )
    assert by_name == by_path != without


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nanameyomi.segment(TEXT, fineness=-1), "fineness must be from"),
        (lambda: nanameyomi.segment(TEXT, thesaurus="absent.csv"), "absent.csv"),
        (lambda: nanameyomi.score_text(TEXT).contributions(-1), "no point -1"),
        (lambda: nanameyomi.score_text(TEXT).metrics(), "true boundaries"),
        (lambda: nanameyomi.save_correction(TEXT, [999]), "whole numbers from 0"),
        (lambda: nanameyomi.evaluate([TEXT], methods="magic"), "method must be one of"),
        (lambda: SegmentationModel.train(nanameyomi.list_corrections()), "No text was given"),
        (lambda: SegmentationModel.read(COLUMNS), "not a segmentation model"),
        (lambda: SegmentationModel.open().with_weights({"next/ha": 1}), "no cue"),
        (lambda: SegmentationModel.open().with_weights({"next/wa": np.nan}), "needs one number"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(UserError, match=message):
        call()


def test_segmenting_loads_none_of_the_slow_libraries():
    script = "import sys, nanameyomi; nanameyomi.segment('雨だ。朝だ。'); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not {*result.stdout.decode().split()} & {"pandas", "plotly", "numba", "scipy"}
