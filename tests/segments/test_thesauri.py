import json

import pytest

import nanameyomi
from nanameyomi import SegmentationModel, UserError
from nanameyomi.messages import Translator
from nanameyomi.segments import thesauri
from tests.commands import fail, lines, succeed

TEXT = "りんごを買った。自動車で帰った。\n---\nバナナも食べた。バスは来ない。眠る。"


@pytest.fixture
def load(tmp_path):
    def load(table):
        (tmp_path / "words.csv").write_text(table, encoding="utf-8")
        return nanameyomi.load_thesaurus(tmp_path / "words.csv")

    return load


@pytest.mark.parametrize(
    "table",
    [
        "id,date\n1,2026-01-05\n2,2026-01-05\n",
        "id,source\nA01,北海新聞\nA02,北海新聞\n",
        "見出し,媒体,本文\n台風,北海新聞,台風が来た。\n地震,北海新聞,揺れた。\n",
        "氏名,住所\n森,札幌\n林,仙台\n",
    ],
)
def test_a_table_of_something_else_is_refused_and_not_kept(load, table):
    with pytest.raises(UserError, match="is not a thesaurus"):
        load(table)
    assert nanameyomi.list_thesauri() == []


def test_a_thesaurus_is_deleted_once_no_model_needs_it(load):
    name = load("りんご,果物\nバナナ,果物\n")
    SegmentationModel.train([TEXT], method="hand", thesaurus=name).save("mine")
    assert "mine" in fail("thesauri", "--delete", name) and lines("thesauri") == [{"name": name}]
    nanameyomi.delete_model("mine")
    succeed("thesauri", "--delete", name)
    assert lines("thesauri") == [] and "No thesaurus" in fail("thesauri", "--delete", name)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_missing_thesaurus_points_to_where_the_page_loads_one(language):
    with pytest.raises(UserError) as raised:
        thesauri.get("words.csv 00000000")
    assert Translator(language)("reading_options") in raised.value.message.text(language)


def test_a_model_keeps_the_matching_that_it_was_trained_with(load, tmp_path):
    name, path = load("りんご,果物\nバナナ,果物\n自動車,車\nバス,車\n"), tmp_path / "model.json"

    def scores(**options):
        return [*nanameyomi.score_text(TEXT, **options).points()["score"]]

    SegmentationModel.train([TEXT], method="hand", thesaurus=name).export(path)
    assert scores(model=path) == scores(model="hand", thesaurus=name) != scores(model="hand")
    document = json.loads(path.read_bytes())
    del document["thesaurus_spellings"]
    path.write_text(json.dumps(document))
    assert scores(model=path) == scores(model="hand")
