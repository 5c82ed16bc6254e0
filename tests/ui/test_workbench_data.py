import csv
import io
import json

import plotly.graph_objects as go
import pytest

from nanameyomi.exports.spreadsheets import to_csv
from nanameyomi.messages import LANGUAGES, Translator
from nanameyomi.segments.scored_text import ScoredText
from nanameyomi.ui.segment.labels import cue_label
from nanameyomi.ui.segment.sources import samples
from nanameyomi.ui.segment.weights import weight_table
from nanameyomi.ui.segment.workbench_data import workbench_data
from segmentation import default_model
from segmentation.cues.catalogue import PLAIN_NAMES
from segmentation.presets import HAND_MODEL
from segmentation.training import train
from tests.segmentation.making import example


def view(labelled, model, language="en", *, has_answer=True):
    scores = model.scores(labelled.text)
    scored = ScoredText(
        labelled.text, model, scores, model.cuts(scores), labelled if has_answer else None, False
    )
    return json.loads(
        json.dumps(workbench_data(scored, None, None, Translator(language)), allow_nan=False)
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("model", [default_model(), HAND_MODEL], ids=["default", "hand"])
def test_the_rows_shown_add_up_to_the_score(model, language):
    shown = view(example(samples()[0].text.replace("\n", "\n|", 2)), model, language)
    point = shown["point"]
    amounts = [cue["amount"] for family in point["families"] for cue in family["cues"]]
    assert sum(amounts) == pytest.approx(point["score"], abs=1e-4)
    assert "".join(text for text, _ in shown["sentences"]) == samples()[0].text.replace("\n", "")
    assert all(go.Figure(chart).data for chart in shown["charts"].values())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_cue_has_a_label_of_its_own(language):
    assert len({cue_label(cue, Translator(language)) for cue in PLAIN_NAMES}) == len(PLAIN_NAMES)
    assert len(weight_table(default_model(), Translator(language))) == len(default_model().weights)


def test_training_figures_are_called_so():
    labelled = example("雨が降る。風も吹く。|さて、寝る。夢を見る。")
    assert "not trained on this text" in view(labelled, default_model())["figures"]["caption"]
    assert (
        "Training figures" in view(labelled, train("regression", [labelled]))["figures"]["caption"]
    )


def test_the_weight_table_has_each_cues_test_or_why_it_has_none():
    labelled = example("雨が降る。風も吹く。|さて、寝る。夢を見る。朝は来る。|さて、起きる。" * 4)
    table = weight_table(train("stepwise", [labelled]), Translator("en"))
    assert table.loc["next/conjunction/change", ["weight 0", "verdict"]].tolist() == [11, "***"]
    assert table.loc["next/demonstrative/a", "verdict"] == "never varies"


def test_one_sentence_and_no_boundary():
    assert view(example("一文だ。"), default_model())["point"] is None
    assert "has no recall" in view(example("一だ。二だ。"), default_model())["figures"]["caption"]
    assert (
        view(example("一だ。二だ。"), default_model(), has_answer=False)["tools"][0]["action"]
        == "accept"
    )


def test_users_text_stays_text_in_charts_and_spreadsheets():
    shown = view(example("<b>猫</b>だ。<a href=x>猫</a>だ。"), HAND_MODEL)
    assert "<a" not in json.dumps(shown["charts"]) and "&lt;a" in json.dumps(shown["charts"])
    table = to_csv([{"title": "=1+1", "id": " @a", "recall": -0.5}]).decode("utf-8-sig")
    assert [*csv.reader(io.StringIO(table))][1] == ["'=1+1", "' @a", "-0.5"]
