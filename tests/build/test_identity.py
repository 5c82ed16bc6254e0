"""Which article is which: the rule of docs/identity.md, case by case."""

import csv

import pytest

from nanameyomi.storage import catalog, marks
from tests.commands import fail, lines, succeed
from tests.opening import reopen, selected

FIRE = {
    "id": "W7",
    "title": "工場で火災",
    "text": "北浜市の木材工場で三日未明に火災があり、従業員四人が煙を吸って手当てを受けた。"
    "警察が出火元を調べている。",
    "date": "2026-02-03",
}
CORRECTED = FIRE | {"text": FIRE["text"].replace("四人", "三人")}
FERRY = {
    "title": "連絡船が増便",
    "text": "汐見港と灯島を結ぶ連絡船が、春の観光に合わせて一日二往復増える。"
    "運航会社が三日に発表した。",
    "date": "2026-02-03",
}
PLUM = {
    "title": "梅が見頃",
    "text": "丸森公園の梅林で紅白の花が見頃となり、週末は家族連れでにぎわった。"
    "夜の照明は今月末まで続く。",
    "date": "2026-02-03",
}
REVIEW = {"title": "満足", "text": "また来ます"}
PANELLIST = {"id": "P1", "text": "なし"}
OPINIONS = [
    "駅からの道が暗くて少し不安でした",
    "朝食の焼き魚がとてもおいしかったです",
    "特になし",
    "隣の部屋の話し声が夜遅くまで聞こえた",
    "受付の方が荷物を部屋まで運んでくれた",
    "特になし",
    "大浴場が混んでいて入れませんでした",
    "枕を選べるのがうれしい",
]


@pytest.fixture
def send(tmp_path):
    """Imports each list of rows as a CSV file, all in one command. Returns the receipt."""

    def send(*tables, options=(), name="news", encoding="utf-8"):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            rows = [row if isinstance(row, dict) else {"text": row} for row in table]
            with path.open("w", encoding=encoding, newline="") as file:
                writer = csv.DictWriter(file, dict.fromkeys(key for row in rows for key in row))
                writer.writeheader()
                writer.writerows(rows)
        return succeed("import", name, *paths, *options)

    return send


def texts():
    return [line["text"] for line in lines("articles", "news")]


def numbered(rows, first=1):
    rows = (row if isinstance(row, dict) else {"text": row} for row in rows)
    return [{"No.": number} | row for number, row in enumerate(rows, first)]


def report(firm, profit):
    text = (
        f"{firm}は7日、4〜6月期の決算をまとめた。営業利益は{profit}億円で、会社の計画をやや上回った。"
        "通期の見通しは変えず、下期は海外向けの受注と輸送費の動きを見極めたいと説明している。"
    )
    return {"title": f"{firm}の決算", "text": text, "date": "2026-08-07"}


def at(store, answers, first_id=None):
    rows = [{"text": text, "store": store} for text in answers]
    return rows if first_id is None else numbered(rows, first_id)


@pytest.mark.parametrize("is_one_command", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "n_articles"),
    [
        (["なし", "高い", "なし"], ["なし", "親切", "高い"], 6),
        (["なし", "高い"], ["なし"], 3),
        (["なし"], ["なし", "高い"], 3),
        (numbered(["なし", "高い"]), numbered(["なし", "親切"]), 4),
        (at("東", ["なし", "高い"]), at("西", ["なし", "高い"]), 4),
        (at("東", ["なし", "高い"], 101), at("西", ["なし", "高い"], 101), 4),
        ([REVIEW, REVIEW], [REVIEW], 3),
        # A file that has grown, at either end, and files that overlap.
        (["なし", "高い"], ["なし", "高い", "なし"], 3),
        (["なし", "高い"], ["なし", "なし", "高い"], 3),
        (OPINIONS[:6], OPINIONS[1:], 8),
        (at("未対応", OPINIONS), at("対応済み", OPINIONS), 8),
        (numbered(OPINIONS, 501), numbered(OPINIONS, 501)[2:3], 8),
        # One article is one, whatever its number.
        (numbered([FERRY, PLUM]), numbered([PLUM, report("港南精機", 41)]), 3),
        ([FERRY], [FERRY | {"text": FERRY["text"].replace("。", "。\n")}], 1),
        ([FERRY], [FERRY | {"date": ""}], 1),
        ([FERRY], [FERRY | {"date": "2026-03-03"}], 2),
        ([FERRY | {"source": "北浜新聞"}], [FERRY | {"source": "汐見日報"}], 2),
        # An id alone does not make two articles one.
        (numbered([report("港南精機", 41)]), numbered([report("港北精機", 18)]), 2),
        ([FIRE], [PLUM | {"id": FIRE["id"]}], 2),
        ([PANELLIST | {"date": "2026-01-05"}], [PANELLIST | {"date": "2026-02-05"}], 2),
    ],
)
def test_two_files_give_each_article_once(send, first, second, n_articles, is_one_command):
    if is_one_command:
        send(first, second)
    else:
        send(first)
        send(second)
    stored = lines("articles", "news")
    assert len(stored) == n_articles
    assert not any("earlier_versions" in line for line in stored)
    for again in (first, second):
        assert "Added: 0." in send(again, encoding="cp932")


def test_answers_that_another_program_has_saved_again_add_nothing(send):
    send(at("東", ["なし", "ダメ"]))
    again = [{"TEXT": text, "店": " 東"} for text in ("なし", "タ\u3099メ")]
    assert "Added: 0." in send(again)


def test_a_new_id_makes_no_new_article_unless_both_come_together(send):
    send([FIRE], [FIRE | {"id": "W8"}])
    assert "Added: 0." in send([FIRE | {"id": "W9"}])
    assert [line["id"] for line in lines("articles", "news")] == ["W7", "W8"]


def test_equal_answers_can_be_removed_singly(send):
    send(["なし", "高い", "なし"])
    send(["なし", "親切"])
    ids = [line["id"] for line in lines("articles", "news")]
    assert len({*ids}) == 5
    succeed("remove", "news", ids[3])
    assert texts() == ["なし", "高い", "なし", "親切"]


@pytest.mark.parametrize(
    "correction",
    [
        CORRECTED,
        CORRECTED | {"title": "【訂正】木材置き場焼く、手当ては3人"},
        CORRECTED | {"date": "2026-02-04"},
        FIRE | {"text": FIRE["text"] + "火は約五時間後に消し止められた。" * 9},
        FIRE | {"date": "2026-02-04"},
    ],
)
def test_a_correction_is_the_current_version_and_is_unread(send, correction):
    send([FIRE, FERRY, PLUM])
    folder = catalog.get("news").folder
    marks.set_read(folder, [0], True)
    marks.set_note(folder, 0, "人数を確認")
    assert "new versions" in send([correction])
    for _ in range(2):  # the old file once more changes nothing
        *_, current = stored = lines("articles", "news")
        assert len(stored) == 3
        assert current == correction | {"earlier_versions": [FIRE]}
        selection = selected(reopen(), query="火災")
        assert selection.tree.order.tolist() == [3]
        assert (selection.marks.is_read[3], selection.marks.pick(3).note) == (False, "人数を確認")
        assert selection.snapshot.contents.versions(3) == [0, 3]
        assert "Added: 0." in send([FIRE])


def test_a_corrected_row_of_a_numbered_file_is_a_version(send):
    first = {key: FIRE[key] for key in ("title", "text", "date")}
    send(numbered([FERRY, first]))
    send(numbered([FERRY, first | {"text": CORRECTED["text"]}]))
    assert texts() == [FERRY["text"], CORRECTED["text"]]


def test_a_first_report_that_comes_late_goes_behind_its_correction(send):
    send([CORRECTED | {"date": "2026-02-04"}, FERRY])
    send([FIRE])
    assert texts() == [CORRECTED["text"], FERRY["text"]]


def test_removing_takes_every_version_and_no_stranger(send):
    send([FIRE, FERRY])
    send([CORRECTED])
    send([PLUM | {"id": "W7"}])
    refusal = fail("remove", "news", "W7")
    assert "--row 2 2026-02-03 工場で火災; --row 3 2026-02-03 梅が見頃" in refusal
    assert len(texts()) == 3
    assert "removed: 1." in succeed("remove", "news", "--row", 2)
    assert texts() == [FERRY["text"], PLUM["text"]]
    succeed("restore", "news", "W7")
    assert texts() == [FERRY["text"], CORRECTED["text"], PLUM["text"]]


@pytest.mark.parametrize(
    "again", [FIRE | {"date": "2026-02-09"}, FIRE | {"id": "9", "date": "2026-02-09"}, CORRECTED]
)
def test_a_removed_article_stays_removed_in_any_guise(send, again):
    send([FIRE, FERRY])
    succeed("remove", "news", "W7")
    assert "stay removed" in send([again])
    assert texts() == [FERRY["text"]]


def test_a_corpus_remembers_its_columns_dates_and_encoding(send):
    def rows(*articles):
        return [
            {
                "題": article["title"],
                "text": "社内限り",
                "中身": article["text"],
                "date": "03/02/26",
            }
            for article in articles
        ]

    options = ["--title-column", "題", "--text-column", "中身", "--date-order", "dmy"]
    send(rows(FIRE, FERRY), options=[*options, "--encoding", "cp932"], encoding="cp932")
    send([row | {"面": "社会"} for row in rows(FERRY, PLUM)], encoding="cp932")
    send([report("港南精機", 41)])  # in UTF-8, and with other columns
    stored = [(line["title"], line["text"], line["date"]) for line in lines("articles", "news")]
    expected = FIRE, FERRY, PLUM, report("港南精機", 41)
    assert stored == [(article["title"], article["text"], article["date"]) for article in expected]


def test_undoing_a_batch_gives_back_the_corpus_from_before_it(send, sample_rows):
    def state():
        facets = reopen().contents.facets
        return lines("articles", "news"), lines("tree", "news"), facets.names

    send([FIRE, *sample_rows[:30]], options=["--leaf-size", 4])
    before = state()
    batch = [CORRECTED | {"備考": "x"}, FERRY | {"備考": "y"}]
    send(batch[1:], options=["--text-column", "備考"])
    send(batch[:1], options=["--text-column", "text"])
    assert [line["n_articles"] for line in lines("batches", "news")] == [31, 1, 1]
    for _ in range(2):
        succeed("batches", "news", "--undo")
    assert state() == before
    assert "delete it" in fail("batches", "news", "--undo")
    assert "Added: 2." in send(batch)  # and the wrong column has been forgotten
    assert texts()[-2:] == [CORRECTED["text"], FERRY["text"]]
