from datetime import date, timedelta

import pytest

from nanameyomi import Corpus
from nanameyomi.analysis.stories.sentences import quotable_sentences
from tests.stories.reading import stories_of


def test_the_most_covered_stories_come_first_with_a_headline_of_their_own(news, sample_rows):
    by_id = {row["id"]: row for row in sample_rows}
    stories = news.stories()
    assert stories["importance"].is_monotonic_decreasing
    assert stories["n_articles"].head(5).min() >= 3
    for story in stories.itertuples():
        articles = [by_id[id_] for id_ in story.ids]
        assert story.title in [article["title"] for article in articles]
        assert story.n_sources == len({article["source"] for article in articles})
        assert bool(story.words) == (len(articles) > 1)
    (measles,) = (story for story in stories.itertuples() if "health-03" in story.ids)
    assert "はしか" in measles.words


def test_filters_narrow_the_stories_and_a_search_orders_them(news):
    assert ["culture-13", "culture-14"] in stories_of(news, since="2026-09-16")
    best = news.search("ワクチン OR 屏風", top=1).iloc[0]
    first = news.stories(query="ワクチン OR 屏風").iloc[0]
    assert best["id"] in first["ids"]
    assert first["title"] == best["title"]


@pytest.mark.parametrize("has_misdated_article", [False, True])
def test_a_lone_report_to_which_later_articles_return_leads(sample_rows, has_misdated_article):
    start = date(2026, 1, 1)
    rows = [row | {"date": start + timedelta(3 * n)} for n, row in enumerate(sample_rows[::-1])]
    if has_misdated_article:
        rows[85] |= {
            "title": "ヤマセ大噴火から一年",
            "text": "ヤマセ大噴火を振り返る式典があった。",
        }
    for row in rows[102:130]:
        row["text"] = row["text"].replace("、", "、ヤマセ大噴火の後、", 1)
    eruption = {
        "id": "eruption",
        "title": "ヤマセ大噴火、火山灰が降る",
        "text": "ヤマセ大噴火が起きた。ヤマセ大噴火の噴煙は高く上がった。",
        "date": rows[100]["date"],
    }
    since, until = rows[90]["date"], rows[101]["date"]
    corpus = Corpus.create("news", [*rows, eruption], progress=False)
    (story,) = (
        row
        for row in corpus.stories(since=since, until=until).itertuples()
        if row.ids == ["eruption"]
    )
    assert story.importance > 4
    assert story.Index < 2


def test_a_timeline_quotes_what_each_report_adds(sample_rows):
    lead = "ヤマセ山の噴火で、ふもとのカザミ温泉に火山灰が積もった。"
    reports = [
        {
            "id": "1",
            "title": "ヤマセ山が噴火",
            "text": lead + "噴煙は高く上がり、遠くからも見えた。",
        },
        {
            "id": "2",
            "title": "ヤマセ山の噴火で避難指示",
            "text": lead
            + "町は住民に避難指示を出し、体育館に避難所を開いた。旅館は休業し、道路も閉鎖された。",
        },
    ]
    dated = [report | {"date": f"2026-05-0{report['id']}"} for report in reports[::-1]]
    timeline = Corpus.create("news", sample_rows + dated, progress=False).timeline("2")
    assert timeline["id"].tolist() == ["1", "2"]
    assert timeline["sentence"].tolist() == [
        lead,
        "町は住民に避難指示を出し、体育館に避難所を開いた。",
    ]


@pytest.mark.parametrize(
    ("before", "news"),
    [
        ("ウィキペディアに台風第12号に関する記事があります。", ""),
        ("関連記事:台風の被害まとめ。", ""),
        (
            "鉄道ニュース一覧紀勢本線が全線で運行再開、3カ月ぶり新幹線が来春引退へ県内は朝から晴れた。",
            "",
        ),
        ("読売新聞と朝日新聞が報じた。", ""),
        ("Click here to sign up for our railway newsletter. ", ""),
        ("トップ > 社会 > 鉄道と交通のニュース\n", ""),
        ("読売新聞・朝日新聞によると、", ""),
        ("読売新聞や朝日新聞など各社の報道によれば、", ""),
        ("2026年3月25日付『汐見新聞』朝刊によると、", ""),
        ("4月22日の汐見日報、ならびに4月29日の北浜通信等によると、", ""),
        ("フランスのAFP通信とスポーツナビが報じたところによると、", ""),
        ("ファイル:Map.png県内の地図を示す。", ""),
        ("", "警察によると、"),
        ("あの人気路線がついに帰ってきた！\u3000\r\n\r\n", ""),
        ("", "汐見新聞の調査によると、"),
        ("○山田議員\u3000次に、鉄道の復旧について伺います。", ""),
        ("司会：それでは定例の記者会見を始めます。", ""),
        ("", "住民が犠牲者の冥福を祈るなか、"),
        ("", "スポーツ庁によると、"),
        ("", "汐見新聞と警察によると、"),
    ],
)
def test_navigation_and_credits_are_never_quoted(before, news):
    news += "不通だった区間で列車の運転が始まった。"
    article = {"title": "紀勢本線が全線で運行再開、3カ月ぶり", "text": before + news}
    contents = Corpus.create("news", [article], progress=False).snapshot().contents
    (stored,) = contents.articles([0])
    (found,) = quotable_sentences(contents, stored)
    assert found.text == news == stored.text[found.start : found.stop]
