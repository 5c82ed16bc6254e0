import json
import random
import unicodedata

import numpy as np
import pytest

from segmentation import (
    AnalysedText,
    default_model,
    describe_paragraphs,
    read_model,
    write_model,
)
from segmentation.cues import layout
from segmentation.cues.catalogue import family, is_language_neutral
from segmentation.explanation import CueWords, explain
from segmentation.methods import TRAINING_METHODS
from segmentation.model_file import DEFAULT_FILE
from segmentation.presets import HAND_MODEL
from segmentation.training import train
from tests.segmentation.making import example, refused_with

ENGLISH = " ".join(
    ["The cats chase mice in the barn.", "Mice fear the cats.", "The barn shelters cats and mice."]
    * 4
    + [
        "Trains cross the bridge to the station.",
        "The station serves trains.",
        "The bridge carries trains.",
    ]
    * 4
)


def cuts_of(content, fineness=1):
    model = default_model()
    return np.flatnonzero(model.cuts(model.scores(AnalysedText(content)), fineness)).tolist()


@pytest.mark.parametrize("method", TRAINING_METHODS)
def test_a_model_survives_its_file_and_its_contributions_add_up(examples, method):
    trained = train(method, examples[:6])
    model = read_model("m", write_model(trained))
    assert vars(model) == {field: getattr(trained, field) for field in vars(model)}
    for text in (AnalysedText(examples[7].source.text), AnalysedText(ENGLISH)):
        scores = model.scores(text)
        for point in (0, 11, text.n_points - 1):
            assert sum(part.amount for part in explain(model, text, point)) == pytest.approx(
                scores[point], abs=1e-4
            )


def test_contributions_name_their_words():
    text = AnalysedText("猫は眠る。猫が鳴く。ところで、電車は走る。電車が止まる。")
    words = {part.cue: CueWords(text, 1).of(part.cue) for part in explain(default_model(), text, 1)}
    assert words["next/conjunction/change"] == ["ところで"]
    assert words["previous/ga"] == ["猫が"]
    assert words["previous/chain_end"] == words["previous/retires/words"] == ["猫"]
    assert words["next/chain_start"] == words["next/introduces/words"] == ["電車"]


def test_the_default_file_is_small_and_in_the_form_that_train_writes():
    stored = DEFAULT_FILE.read_text(encoding="utf-8")
    assert write_model(default_model()) == stored and len(stored.encode()) < 300_000


@pytest.mark.parametrize("content", ["", " \n", "一文だけだ。", "……"])
def test_a_text_without_a_point(content):
    text = AnalysedText(content)
    assert cuts_of(content) == [] and len(default_model().scores(text)) == 0
    assert len(describe_paragraphs(text, np.zeros(0, bool))) == bool(content.strip())


def test_a_text_scores_alike_however_it_was_saved(examples):
    text = examples[3].source.text + "\n「来る。」が合図だ。"
    saved = AnalysedText("\r\n" + unicodedata.normalize("NFD", text).replace("\n", " \r\n"))
    assert saved.fingerprint == AnalysedText(text).fingerprint
    expected = default_model().scores(AnalysedText(text))
    assert default_model().scores(saved) == pytest.approx(expected, abs=0.05)


def test_finer_cuts_include_the_coarser_ones(examples):
    coarse, usual, fine = (
        set(cuts_of(examples[0].text.text, fineness)) for fineness in (0.4, 1, 3)
    )
    assert coarse < usual < fine


def test_cuts_fall_at_line_breaks_where_there_are_any(examples):
    for labelled in examples:
        cuts = cuts_of(labelled.source.text)
        assert cuts and AnalysedText(labelled.source.text).n_line_breaks[cuts].all()


def test_a_title_line_does_not_stop_a_long_block_from_being_cut(examples):
    assert (
        len([cut for cut in cuts_of("題\n" + examples[0].text.text + examples[1].text.text) if cut])
        > 1
    )


def test_a_heading_starts_a_paragraph(examples):
    first, second = examples[0].source.text, examples[1].source.text
    cuts, point = cuts_of(f"{first}\n■次の話題\n{second}"), AnalysedText(first).n_points
    assert point in cuts and point + 1 not in cuts


def test_english_is_cut_by_the_neutral_cues():
    model, text = default_model(), AnalysedText(ENGLISH)
    assert model.scores(text).argmax() == 11
    used = [cue for cue in model.weights if model.weight(cue, text)]
    assert used and all(is_language_neutral(cue) and family(cue) != "products" for cue in used)


def test_an_edited_weight_moves_the_scores_by_the_cues_value(examples):
    model, text = train("regression", examples), examples[0].text
    edited = model.with_weight_for(text, "next/wa", model.weight("next/wa", text) + 2)
    assert edited.scores(text) - model.scores(text) == pytest.approx(
        2 * text.paper_values[0], abs=1e-5
    )
    assert not edited.statistics.significance
    assert default_model().with_weight_for(text, "next/wa", 3).weight(
        "next/wa", text
    ) == pytest.approx(3)


@pytest.mark.parametrize("method", ["adapted", "logistic"])
@pytest.mark.parametrize("n_texts", [12, 100])
def test_training_learns_a_writers_own_habit(examples, method, n_texts):
    rng = random.Random(0)
    pool = [labelled.text.sentence_text(number) for labelled in examples for number in range(30)]

    def write():
        sections = ["".join(rng.sample(pool, rng.randint(2, 5))) for _ in range(4)]
        return example("|ペンギン曰く、".join(sections))

    model = train(method, [write() for _ in range(n_texts)])
    assert model.weights["next/opens/ペンギン"][0] > 0.1
    hits = [
        labelled.truth[np.argsort(-model.scores(labelled.text))[:3]].mean()
        for labelled in (write() for _ in range(10))
    ]
    assert np.mean(hits) > 0.85


def test_training_leaves_the_weights_of_headings_alone():
    texts = [example(f"{n}の雨だ。\n■見出し\n雪だ。\n\n風だ。\n|晴れだ。") for n in range(30)]
    model = train("adapted", texts)
    assert all(model.weights[cue] == (weight,) * 6 for cue, weight in layout.FIXED.items())


def test_nothing_is_learnt_from_texts_without_a_boundary():
    with refused_with("no_boundaries"):
        train("adapted", [example("雨だ。雪だ。")])


def test_keywords_and_key_sentences():
    text = AnalysedText(
        "今日は話がある。日米首脳会談で関税を協議した。関税は日米首脳会談の焦点だ。"
        "九州の台風\n台風が九州に上陸した。しかし台風は九州で弱まった。"
    )
    first, second = describe_paragraphs(text, np.arange(5) == 2)
    assert set(first.keywords[:2]) == {"日米首脳会談", "関税"} and first.key_sentence in (1, 2)
    assert set(second.keywords[:2]) == {"台風", "九州"} and second.key_sentence == 4
    assert text.text[second.start : second.stop].startswith("九州の")


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"format": "other"}, "not_a_model"),
        ({"version": 3}, "newer_model"),
        ({"weights": {"next/wo": [1]}}, "unknown_cue"),
        ({"weights": {"next/wa": [1, 2]}}, "not_a_model"),
        ({"weights": {"next/wa": "1"}}, "not_a_model"),
        ({"weights": {"next/wa": float("nan")}}, "not_a_model"),
        ({"weights": []}, "not_a_model"),
        ({"columns": ["a", "b"]}, "not_a_model"),
        ({"boundary_share": 7}, "not_a_model"),
        ({"clusters": {"similarity": "cosine"}}, "not_a_model"),
        ({"kinds": {"polite": 1}, "paragraphs": {}}, "not_a_model"),
        ({"left_out": {"next/wa": "why not"}}, "not_a_model"),
    ],
)
def test_a_bad_file_is_refused(change, key):
    with refused_with(key):
        read_model("m", json.dumps(json.loads(write_model(HAND_MODEL)) | change))


def test_a_weight_typed_as_a_bare_number_holds_for_all_columns():
    document = json.loads(write_model(default_model())) | {"weights": {"next/opens/さて": 5}}
    model = read_model("m", json.dumps(document))
    assert model.scores(AnalysedText("雨だ。雪だ。さて寝る。")) == pytest.approx([0, 5])
