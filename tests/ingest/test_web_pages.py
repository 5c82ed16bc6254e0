"""Saved pages and other markup. All the texts here are model-written."""

# A layout is easiest to read on one line.
# ruff: noqa: E501

import json

import pytest

from nanameyomi.ingest.markup import markup_to_text

PARAGRAPHS = [
    "汐見港に新しい灯台が完成し、九日に点灯式が開かれた。式には漁師や近くの小学生ら約二百人が集まった。",
    "主な寄港地は次のとおり。",
    "北：岬町",
    "南：浜町、磯町",
    "市長は「海の目印として、長く親しまれてほしい」と話した。内部は来月から週末に公開される予定だ。",
]
STORY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS).replace(
    "北：岬町", "<a href='/north'>北</a>：<a href='/cape'>岬町</a>"
)
RANKING = "".join(f"<li><a href='/{n}'>よく読まれた別の記事の見出し、その{n}</a>" for n in range(6))


def test_a_page_gives_its_article_without_what_stands_around_it(read):
    page = f"""<title>港に新しい灯台｜汐見日報</title><h1><a href="/">汐見日報</a></h1>
    <div>2026年1月1日</div><ul>{RANKING}</ul><main><h1>港に<br>新しい灯台</h1>
    <div class="when">2025年3月9日 12時00分</div><div class="share"><a href="/s">共有する</a></div>
    <div class="story">{STORY}</div><section><h2>ランキング</h2><ul>{RANKING}</ul></section></main>"""
    (article,) = read("a.html", page)
    assert (article.title, article.date) == ("港に 新しい灯台", "2025-03-09")
    assert article.text.split("\n") == PARAGRAPHS


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="date" content="20250309T063000+0900">',
        '<meta name="publisher" content="1999-01-01"><meta name="pubdate" content="2025-03-09">',
        '<script type="application/ld+json">{"datePublished": "2025-03-09T06:30"}</script>',
    ],
)
def test_the_date_that_a_page_states(read, head):
    assert read("a.html", f"{head}<article><h1>灯台</h1>{STORY}</article>")[0].date == "2025-03-09"


@pytest.mark.parametrize("wrapper", ["main", "article", "div"])
@pytest.mark.parametrize("stamp", ["<time>1{}:05</time>", ""])
def test_a_live_blog_keeps_every_entry(read, wrapper, stamp):
    entries = [f"第{n}報。" + PARAGRAPHS[0] * (1 + 5 * (n == 2)) for n in range(4)]
    posts = "".join(
        f"<article>{stamp.format(n)}<p>{text}</p></article>" for n, text in enumerate(entries)
    )
    teasers = "<article class=card><h3><a href='/x'>別件</a></h3><p>これは別の記事の要約だ。</p></article>"
    page = f"<{wrapper}><h1>台風の速報</h1>{posts}</{wrapper}><div>{teasers * 2}</div>"
    (article,) = read("a.html", page)
    assert [line for line in article.text.split("\n") if "報。" in line] == entries
    assert article.title == "台風の速報"
    assert "別の記事" not in article.text


def test_a_long_page_of_ruby(read):
    word = "<ruby>灯台<rp>(</rp><rt>とうだい</rt><rp>)</rp></ruby>だ。"
    assert read("a.html", f"<p>{word * 32_000}</p>")[0].text == "灯台だ。" * 32_000


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('[caption id="a" width="3"]<img src="b">朝の港[/caption]完成した。', "朝の港\n完成した。"),
        ('前[gallery][audio http://a.example/b.mp3][contact-form-7 id="1"]後', "前後"),
        ("[embed]https://a.example/v[/embed][box]要点[/box][su_divider]", "要点"),
        ("He [the mayor] said it [sic] in [1] and [速報].", None),
    ],
)
def test_shortcodes_are_not_text(read, written, text):
    assert markup_to_text(written) == (text or written)
    post = {"title": {"rendered": "港"}, "content": {"rendered": written}}
    assert read("a.json", json.dumps([post]))[0].text == (text or written)


LISTED = "".join(f"<li><a href='/{n}'>別の記事</a> 2026年1月{n}日" for n in (1, 2, 3))
STATED = '<meta property="article:published_time" content="{}">'


@pytest.mark.parametrize(
    ("page", "day"),
    [
        (f"<body><header><a href=/>汐見日報</a><p>2026年1月1日</p></header><h1>灯台</h1><div>{STORY}</div><p>2025年3月9日12時03分", "2025-03-09"),
        (f"<header><p>2025年3月9日</p><h1>灯台</h1></header><div>{STORY}</div>", "2025-03-09"),
        (f"<title>灯台</title><header><p>2025年3月9日</p></header><h1>灯台</h1>{STORY}", "2025-03-09"),
        (f"<h1>灯台</h1><article>{STORY}</article><ul>{LISTED}</ul>", None),
        (STATED.format("2025-03-08T20:00:00Z") + f"<h1>灯台</h1><p>2025年3月9日 5時</p>{STORY}", "2025-03-09"),
        (STATED.format("2025-03-08T10:00:00Z") + f"<h1>灯台</h1><p>2025年3月9日 更新</p>{STORY}", "2025-03-08"),
    ],
)  # fmt: skip
def test_the_date_is_the_day_that_the_page_shows_for_its_article(read, page, day):
    assert read("a.html", page)[0].date == day


@pytest.mark.parametrize(
    "top",
    [
        "<title>港日記｜港に新しい灯台</title><h1><a href=/>港日記</a></h1><h2>港に新しい灯台</h2>",
        "<title>港日記 - 港に新しい灯台</title><b>港に新しい灯台</b>",
        "<title>港に新しい灯台｜汐見の港から毎日届ける日記</title><h1>汐見の港から毎日届ける日記</h1><h2>港に新しい灯台</h2>",
    ],
)
def test_a_headline_is_found_on_either_side_of_the_sites_name(read, top):
    (article,) = read("a.html", f"{top}<div>{STORY}</div>")
    assert (article.title, article.text.split("\n")) == ("港に新しい灯台", PARAGRAPHS)


def test_a_first_paragraph_with_a_widget_in_it_is_kept(read):
    story = STORY.replace("九日", "<time>九日</time>").replace(
        "漁師", "<span class=share>漁師</span>"
    )
    assert (
        read("a.html", f"<article><h1>灯台</h1>{story}</article>")[0].text.split("\n") == PARAGRAPHS
    )


def test_a_page_without_a_body_tag(read):
    page = f"<title>港に灯台 - 港日記</title><article><h1>港に灯台</h1>{STORY}</article>"
    (article,) = read("a.html", page)
    assert (article.title, article.text.split("\n")) == ("港に灯台", PARAGRAPHS)


@pytest.mark.parametrize("ending", [["日時：九日", "場所：汐見港"], []])
def test_linked_sentences_and_a_closing_list_stay_and_an_advert_label_goes(read, ending):
    first, last, linked = PARAGRAPHS[0], PARAGRAPHS[-1], "市は設計図も公開している。"
    items = "".join(f"<li>{item}</li>" for item in ending)
    page = f"""<article><h1>灯台</h1><div class=story><p>{first * 3}</p><p>広告</p>
    <p><a href=/plan>{linked}</a></p><p><a href=/other>【関連】峠の道が開通</a></p><p>{last * 3}</p>
    <p>{first}</p><ul>{items}</ul></div></article><ul><li>印刷する</ul><ul>{RANKING}</ul>"""
    lines = [line for line in read("a.html", page)[0].text.split("\n") if "関連" not in line]
    assert lines == [first * 3, linked, last * 3, first, *ending]
