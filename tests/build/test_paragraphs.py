"""A long text as a corpus of its paragraphs, and Skim's paragraphs of an article."""

import pytest

import nanameyomi
from nanameyomi import Corpus
from nanameyomi.analysis.documents import paragraphs_around
from nanameyomi.messages import Translator
from nanameyomi.ui.segment.sources import samples
from nanameyomi.ui.skim.article import open_article
from tests.commands import lines, succeed
from tests.opening import selected
from tests.segmentation.test_summaries import SPEECH

SECTIONS = ["".join(section) for section in SPEECH]
TEXT, STARTS = "".join(SECTIONS), [len(SECTIONS[0]), len(SECTIONS[0] + SECTIONS[1])]


def create(rows):
    return Corpus.create("minutes", rows, by_paragraph=True, progress=False)


def around(corpus, row):
    return [paragraph.row for paragraph in paragraphs_around(corpus.snapshot().contents, row)]


def test_each_paragraph_is_the_slice_that_its_columns_name(write_jsonl):
    rows = [
        {"id": f"day-{day}", "title": essay.title, "text": essay.text, "date": f"2026-06-0{day}"}
        | {"speaker": "森", "notes": "注" * 400}
        for day, essay in enumerate(samples()[:3], 1)
    ]
    told = succeed("import", "minutes", write_jsonl(rows), "--by-paragraph")
    articles = lines("articles", "minutes")
    assert f"3 texts were cut into {len(articles)} paragraphs" in told
    for row in rows:
        parts = [article for article in articles if article["document_id"] == row["id"]]
        expected = nanameyomi.segment(row["text"])
        assert [(part["title"], part["text"]) for part in parts] == [
            (paragraph.heading, paragraph.text) for paragraph in expected
        ]
        for number, part in enumerate(parts, 1):
            assert row["text"][part["document_start"] : part["document_stop"]] == part["text"]
            assert (part["id"], part["document"]) == (f"{row['id']}#{number}", row["title"])
            assert (part["date"], part["speaker"]) == (row["date"], "森")
            assert ("notes" in part) == (number == 1)


def test_later_batches_are_cut_too_and_the_same_text_adds_nothing():
    corpus = create([{"text": TEXT, "boundaries": STARTS}])
    assert corpus.add([{"text": TEXT, "boundaries": STARTS}]).n_added == 0
    assert corpus.add([samples()[0].text]).n_added == len(nanameyomi.segment(samples()[0].text))
    assert corpus.add([samples()[1].text], by_paragraph=False).n_added == 1


def test_a_correction_is_followed_and_a_short_text_stays_whole():
    nanameyomi.save_correction(TEXT.replace("。", "。\n"), [len(SPEECH[0][0]) + 1])
    frame = create([{"id": "a", "text": TEXT}, {"id": "b", "text": "散会します。"}]).to_frame()
    assert [*frame["id"]] == ["a#1", "a#2", "b"] and frame["text"][0] == SPEECH[0][0]


def test_files_that_number_their_rows_do_not_correct_each_other():
    row = {"id": 1, "date": "2026-06-01", "text": TEXT, "boundaries": STARTS}
    corpus = create([row])
    corpus.add([row | {"text": TEXT.replace("市長", "知事").replace("北口", "南口")}])
    assert len(corpus) == 5  # the middle paragraph is the same in both


def test_a_document_is_its_own_paragraphs_without_those_that_are_gone():
    other = samples()[0].text
    corpus = create([{"id": "a", "title": "六月", "text": TEXT, "boundaries": STARTS}])
    corpus.add([{"id": "a", "title": "九月", "text": other, "boundaries": [other.index("。") + 1]}])
    assert (around(corpus, 1), around(corpus, 3)) == ([0, 1, 2], [3, 4])
    corpus.erase("a#3")
    assert around(corpus, 1) == [0, 1]


def test_an_export_comes_back_as_the_same_paragraphs(tmp_path):
    create([{"id": "a", "text": TEXT, "boundaries": STARTS}]).export(tmp_path / "out.csv")
    again = Corpus.create("again", paths=tmp_path / "out.csv", by_paragraph=True, progress=False)
    assert sorted(around(again, 0)) == [0, 1, 2]


@pytest.mark.parametrize("translation", ["One.\nTwo.", "All of it."])
def test_skim_follows_a_short_articles_correction_beside_its_translation_too(add, translation):
    text = f"{SECTIONS[0]}\n　{SECTIONS[1]}{SECTIONS[2]}"
    snapshot = add([{"text": text, "translation": translation}])

    def article():
        return open_article(selected(snapshot), 0, Translator("en"))

    assert [paragraph["heading"] for paragraph in article()["paragraphs"]] == [""]
    nanameyomi.save_correction(TEXT, STARTS)
    headings = ["駅前の駐輪場", "学校給食の無償化", "河川の堤防"]
    assert [paragraph["heading"] for paragraph in article()["paragraphs"]] == headings
    assert [
        (heading, "".join(piece for piece, _ in part).strip())
        for line in article()["parallel"]
        for heading, part in line["parts"]
    ] == [*zip(headings, SECTIONS, strict=True)]
