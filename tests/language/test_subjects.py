import numpy as np
import pytest

from language.counting import count_terms
from language.normalize import fold
from language.subjects import WORD_LISTS, subject_words
from language.vectors import term_vectors


def subjects_of(word, text, *, opinions=False):
    vocabulary = count_terms([text], opinions=opinions).vocabulary
    is_wanted = np.ones(len(vocabulary), np.bool_)
    broader = subject_words(vocabulary, term_vectors(vocabulary), is_wanted).broader
    return {*vocabulary.spellings(broader[[vocabulary.find(word)]].indices)}


NEWS = "交通、鉄道、新幹線、東京メトロ、五輪、オリンピック、金メダル、宇宙、地理、山本、発売。"


@pytest.mark.parametrize(
    ("word", "subjects"),
    [
        ("新幹線", {"鉄道", "交通"}),
        ("鉄道", {"鉄道", "交通"}),
        ("東京メトロ", {"鉄道", "交通"}),  # It is not listed, but its vector is near 地下鉄.
        ("金メダル", {"五輪", "オリンピック"}),
        ("山本", set()),  # Its vector is near that of 平野, which is listed as a plain.
        ("発売", set()),
    ],
)
def test_a_word_implies_every_subject_above_it(word, subjects):
    assert subjects_of(word, NEWS) == subjects


def test_english_is_looked_up_in_any_case_and_number():
    text = "Trains and locomotives, the railway, aviation."
    assert subjects_of("locomotives", text) == subjects_of("train", text) == {"railway"}


def test_answers_are_sorted_by_what_surveys_ask_about():
    text = "食事と朝食とホテルと旅行と温泉と風呂。"
    assert subjects_of("朝食", text, opinions=True) == {"食事"}
    assert subjects_of("温泉", text, opinions=True) == {"風呂"}
    assert subjects_of("温泉", text) == {"旅行"}
    assert subjects_of("ホテル", text, opinions=True) == set()


def test_having_no_complaint_does_not_imply_regret():
    assert subjects_of("不満", "不満はない。残念だ。", opinions=True) == set()


def test_words_that_any_headline_could_have_are_vague():
    vocabulary = count_terms([NEWS]).vocabulary
    known = subject_words(vocabulary, term_vectors(vocabulary), np.zeros(len(vocabulary), bool))
    assert vocabulary.spellings(np.flatnonzero(known.is_vague)) == ["発売"]


@pytest.mark.parametrize("name", ["subjects", "aspects", "vague-subjects", "vague-aspects"])
def test_the_lists_are_spelt_as_texts_are_after_normalising(name):
    lines = (WORD_LISTS / f"{name}.txt").read_text("utf-8").splitlines()
    for line in (line for line in lines if line and not line.startswith("#")):
        assert fold(line) == line
        assert line.count(":") == ("vague" not in name and not line.startswith(" "))
