import random
import re

import pytest

from nanameyomi.search.differences import differences
from tests.search.templated import KINDS, reports


def rewrite_groups(snapshot):
    return snapshot.contents.rewrite_groups.tolist()


@pytest.fixture
def originals(sample_rows):
    return [{"title": row["title"], "text": row["text"]} for row in sample_rows[::5]]


def test_an_edited_copy_joins_its_story_also_in_a_later_batch(add, originals, sample_rows):
    def edited(row, number):
        sentences = row["text"].split("。")
        sentences[-2] = sample_rows[5 * number + 2]["text"].split("。")[1]
        return {"title": "【改稿】", "text": "。".join(sentences)}

    copies = [edited(row, number) for number, row in enumerate(originals)]
    add(originals + copies[:15])
    assert rewrite_groups(add(copies[15:])) == [*range(30)] * 2


def test_one_footer_or_one_form_does_not_make_a_story(add, originals, sample_rows):
    footer = "\n" + sample_rows[1]["text"]
    briefs = [
        {"title": row["title"], "text": row["text"][:90] + "。" + footer} for row in originals
    ]
    forms = [
        {
            "title": f"{name}を回収",
            "text": f"{name}を回収する。{sample_rows[2]['text']}{name}は返金する。",
        }
        for name in ("炊飯器", "扇風機")
    ]
    assert rewrite_groups(add(briefs + forms)) == [*range(32)]


def test_a_very_short_article_is_a_version_only_of_its_exact_copy(add):
    texts = ["雨が降る。", "雨が降らない。", "雨が降る。", "123", "456"]
    assert rewrite_groups(add([{"text": text} for text in texts])) == [0, 1, 0, 3, 4]


def test_differences_spell_both_versions(sample_rows):
    rng = random.Random(0)
    for row in sample_rows[::3]:
        old = new = row["text"]
        for _ in range(rng.randrange(5)):
            at = rng.randrange(len(new))
            new = (
                new[:at] + rng.choice(["", "\n", "三日後に", "。"]) + new[at + rng.randrange(30) :]
            )
        changes = differences(old, new)
        assert "".join(text for kind, text in changes if kind != "added") == old
        assert "".join(text for kind, text in changes if kind != "removed") == new


def test_a_changed_figure_is_the_whole_difference():
    changes = differences(
        "火事があった。けが人は12人だった。", "火事があった。けが人は15人だった。"
    )
    assert [change for change in changes if change.kind != "same"] == [
        ("removed", "12"),
        ("added", "15"),
    ]


def test_two_days_market_reports_stay_apart_and_a_corrected_one_folds(add):
    form = (
        "{}日の東京株式市場で日経平均株価は続伸し、終値は前日比{}円高の{}円だった。"
        "東証プライムの売買代金は概算で{}兆円、売買高は{}億株だった。"
    )
    figures = [(4, 500, 33000, 3, 15), (5, 451, 33451, 7, 40), (4, 502, 33002, 3, 15)]
    snapshot = add([{"text": form.format(*filled)} for filled in figures])
    assert snapshot.contents.rewrite_groups.tolist() == [0, 1, 0]


def test_weeks_later_only_a_rerun_is_the_same_story(add, sample_rows):
    first = sample_rows[0] | {"date": "2026-04-01"}
    edited = {"text": first["text"] + sample_rows[40]["text"][:70]}
    for number, (changes, is_folded) in enumerate([(edited, False), ({}, True)], 1):
        snapshot = add([first, first | changes | {"id": "later", "date": "2026-06-01"}])
        assert (snapshot.contents.rewrite_groups[number] == 0) == is_folded
    assert (
        add([first | edited | {"id": "next", "date": "2026-04-02"}]).contents.rewrite_groups[3] == 0
    )


@pytest.mark.parametrize("has_headlines", [True, False])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [3, 300])
def test_reports_that_fill_in_one_template_stay_apart(add, kind, has_headlines, n):
    rows = [row if has_headlines else row | {"title": ""} for row in reports(kind, n)]
    assert rewrite_groups(add(rows)) == [*range(n)]


@pytest.mark.parametrize("kind", ["results", "weather", "scores", "english"])
def test_among_templated_reports_a_correction_finds_its_own(add, kind):
    rows = [*reports(kind, 300)]
    last_figure = re.compile(r"\d+(?=億円の|度の|で破| million dollars)")
    corrected = [row | {"text": last_figure.sub("777", row["text"])} for row in rows[::10]]
    assert not any(row in rows for row in corrected)
    add(rows + corrected[:15])
    assert rewrite_groups(add(corrected[15:])) == [*range(300), *range(0, 300, 10)]


def test_one_subject_on_another_day_is_another_story(add):
    _, form, _ = KINDS["weather"]
    texts = [
        form.format(subject="青葉市", sky="晴れ", high=high, small=8).replace("10日", day)
        for day, high in [("10日", 20), ("11日", 23), ("10日", 21)]
    ]
    assert rewrite_groups(add([{"text": text} for text in texts])) == [0, 1, 0]


def test_wire_copies_fold_whatever_their_headlines_credits_and_times(add, originals):
    def copy(row, headline, outlet, dateline):
        return {"title": f"{headline}（{outlet}）", "text": f"{dateline}{row['text']}"}

    first = [copy(row, row["title"], "山梨日報", "5月10日 12:30【東京共同】") for row in originals]
    second = [
        copy(row, row["text"].split("。")[1][:20], "信濃新聞", "5月10日 13:45【大阪時事】")
        for row in originals
    ]
    second = [
        row | {"text": re.sub(r"\d+(?=[人円件%])", "777", row["text"], count=1)} for row in second
    ]
    assert rewrite_groups(add(first + second)) == [*range(30)] * 2
