import io
import re
import textwrap
from html.parser import HTMLParser

import docx
import pytest
from markdown_it import MarkdownIt

from nanameyomi import Corpus
from nanameyomi.analysis.conditions import Condition
from nanameyomi.analysis.selection import Scope
from nanameyomi.errors import UserError
from nanameyomi.exports.files import BRIEFING_SUFFIXES, export_briefing
from nanameyomi.once import ActionId, AlreadyApplied
from tests.commands import succeed
from tests.language.test_transcripts import BARE
from tests.opening import files_with

MARKUP = "1. ![x](http://a.invalid/x) <img src=x> **b** `c` | &amp; ~~d~~ _e_ # \\"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def news(build):
    build(leaf_size=5)
    return Corpus.open("news")


def draft(corpus, language="en", settings=None, **scope):
    return corpus.briefings.draft(corpus.select(Scope(**scope)), 0, language, **settings or {})


def read(suffix, content):
    """Give a file's text and the addresses that it links to."""
    if suffix == ".docx":
        paragraphs = docx.Document(io.BytesIO(content)).paragraphs
        links = [link.url for paragraph in paragraphs for link in paragraph.hyperlinks]
        return "\n".join(paragraph.text for paragraph in paragraphs), links
    to_html = MarkdownIt().enable(["table", "strikethrough"]).render
    page = Page(to_html(content.decode()) if suffix == ".md" else content.decode())
    assert not page.tags & {"img", "script", "link", "code", "em", "s", "ol"}
    return page.text, page.links


def text_of(briefing, suffix=".md"):
    return read(suffix, export_briefing(suffix, briefing))[0]


def test_without_picks_it_has_the_top_stories_in_quoted_sentences(news, sample_rows):
    briefing = draft(news, since="2026-08-01", until="2026-08-31")
    titles = [*news.stories(since="2026-08-01", until="2026-08-31")["title"]]
    assert len(briefing.items) >= 5 and briefing.n_pages == 1
    assert [item.headline for item in briefing.items] == titles[: len(briefing.items)]
    for item in briefing.items:
        assert 1 <= len(item.lines) <= 2
        for line in item.lines:
            quoted = sample_rows[line.row]
            assert line.text in quoted["text"] and quoted["date"].startswith("2026-08")
            assert line.citation == f"{quoted['date']} · {quoted['source']} · ID {quoted['id']}"
    n_articles = sum(row["date"].startswith("2026-08") for row in sample_rows)
    assert briefing.covers.startswith(f"Covers news · 2026-08 · articles: {n_articles},")
    assert not re.search("filed under|Unread", text_of(briefing))


@pytest.mark.parametrize("suffix", BRIEFING_SUFFIXES)
def test_picks_are_always_in_with_their_notes_and_tags(news, sample_rows, suffix):
    news.marks.star(rows=[140])
    news.marks.set_tags(tags="朝刊", rows=[70])
    news.marks.set_note(note="裏を取る", rows=[30])
    for settings in ({}, {"length": 0}, {"length": 3}):
        briefing = draft(news, settings=settings)
        assert {item.row for item in briefing.items[:3]} == {30, 70, 140}
        assert not settings or len(briefing.items) == 3 + settings["length"]
        written = text_of(briefing, suffix)
        assert all(part in written for part in ("#朝刊", "裏を取る", sample_rows[140]["title"]))
        assert briefing.covers in written
    assert [item.row for item in draft(news, tag="朝刊").items] == [70]
    news.marks.set_read(rows=[140])
    assert 140 in [item.row for item in draft(news, only="unread").items]


def test_paths_and_the_unread_table_come_when_asked_for(news, tmp_path):
    snapshot = news.snapshot()
    main = next(filter(snapshot.tree.branches, snapshot.tree.branches(0)))
    read_branch, *unopened = snapshot.tree.branches(main)
    news.marks.set_read(rows=snapshot.tree.rows(read_branch), rewrites=False)
    briefing = draft(news, settings={"paths": True, "unread": True})
    (first,) = (branch for branch in briefing.unread.branches if branch.node == main)
    assert first.n_unread == sum(map(snapshot.tree.size, unopened))
    assert snapshot.name(max(unopened, key=snapshot.tree.size)) in first.unopened
    item = briefing.items[0]
    assert " › ".join(snapshot.path_names(snapshot.tree.leaf_of(item.row))) in item.facts
    for suffix in BRIEFING_SUFFIXES:
        succeed("export", "news", path := tmp_path / f"b{suffix}", "--paths", "--unread")
        written = read(suffix, path.read_bytes())[0]
        assert f"Unread: {150 - snapshot.tree.size(read_branch)} of 150." in written
        assert item.facts in written


def test_changes_are_kept_told_from_quotations_and_carried_by_a_backup(news, tmp_path):
    before = draft(news)
    one, two, three, *_ = before.items
    change, key, line = news.briefings.change, before.key, one.lines[0]
    change(key, "title", "部長へ")
    change(key, "heading", "今週の焦点", [three.row])
    change(key, "headline", "書き直した見出し", [three.row])
    change(key, line.part, "書き直した文。", [line.row])
    change(key, "dropped", True, [two.row])
    change(key, "order", [three.row, one.row], [three.row])
    news.export(backup := tmp_path / "copy.nanameyomi")
    Corpus.create("copy", paths=backup).export(path := tmp_path / "b.docx")
    title, _, heading, headline, *rest = read(".docx", path.read_bytes())[0].splitlines()
    assert (title, heading) == ("部長へ", "今週の焦点")
    assert headline.startswith("書き直した見出し") and headline.endswith("headline edited")
    assert [text for text in rest if "edited" in text] == [
        f"書き直した文。 [edited · {line.citation}]"
    ]
    assert one.headline in "".join(rest) and two.headline not in "".join(rest)
    assert not draft(news, since="2026-05-01").is_changed
    news.briefings.reset(key)
    assert draft(news) == before


def test_a_changed_story_stays_in_a_shorter_draft(news):
    briefing = draft(news)
    news.briefings.change(briefing.key, "headline", "残す", [briefing.items[5].row])
    shorter = draft(news, settings={"length": 2})
    assert [item.headline for item in shorter.items] == [briefing.items[0].headline, "残す"]


def test_a_change_is_stored_once_and_keeps_another_tabs_text(news):
    key, usual = draft(news).key, draft(news).title
    news.briefings.change(key, "title", "甲", seen=usual, action_id=ActionId("a", 1))
    news.briefings.change(key, "title", "乙", seen=usual, action_id=ActionId("b", 1))
    news.briefings.change(key, "title", "乙丙", seen="乙", action_id=ActionId("b", 2))
    with pytest.raises(AlreadyApplied):
        news.briefings.change(key, "title", "乙", seen=usual, action_id=ActionId("b", 1))
    assert draft(news).title == "甲 / 乙丙"


@pytest.mark.parametrize("first", ["部長へ\u3000", " 部長へ", "\n"])
def test_a_title_typed_in_two_goes_is_not_taken_for_two_peoples(news, first):
    for typed in (first, "部長へ週報"):
        news.briefings.change(draft(news).key, "title", typed, seen=draft(news).title)
    assert draft(news).title == "部長へ週報"


def test_a_reworded_item_stays_in_a_briefing_of_the_unread_once_it_is_read(news):
    before = draft(news, only="unread")
    line = before.items[0].lines[0]
    news.briefings.change(before.key, line.part, "書き直した文。", [line.row])
    news.marks.set_read(rows=[line.row])
    assert "書き直した文。" in text_of(draft(news, only="unread"))


def test_dropping_a_pick_keeps_the_reworded_rest_of_its_story(news):
    briefing = draft(news)
    first, latest = next(item.lines for item in briefing.items if len(item.lines) == 2)
    news.briefings.change(briefing.key, first.part, "書き直した文。", [first.row])
    news.marks.star(rows=[latest.row])
    news.briefings.change(briefing.key, "dropped", True, [latest.row])
    written = text_of(draft(news))
    assert "書き直した文。" in written and latest.text not in written


@pytest.mark.parametrize("part", ["headline", "heading", "line-0"])
def test_joined_stories_keep_the_wording_of_both(news, part):
    briefing = draft(news)
    rows = [item.row for item in briefing.items[:2]]
    for row, text in zip(rows, ("甲の言葉", "乙の言葉"), strict=True):
        news.briefings.change(briefing.key, part, text, [row])
    news.story_edits.join(rows=rows)
    assert sorted(re.findall(".の言葉", text_of(draft(news)))) == ["乙の言葉", "甲の言葉"]
    lines = [line.text for item in draft(news).items for line in item.lines]
    assert len(lines) == len({*lines})


def test_two_reworded_picks_of_a_story_keep_their_headlines_without_their_stars(news):
    briefing = draft(news)
    rows = next([x.row for x in item.lines] for item in briefing.items if len(item.lines) == 2)
    for row in rows:
        news.briefings.change(briefing.key, "headline", f"見出し{row}", [row])
    headlines = {item.headline for item in draft(news).items}
    assert headlines >= {f"見出し{row}" for row in rows}


@pytest.mark.parametrize("kept", [0, 1])
def test_a_reworded_story_stays_when_it_is_joined_with_a_dropped_one(news, kept):
    briefing = draft(news)
    item, dropped = briefing.items[kept], briefing.items[1 - kept]
    news.briefings.change(briefing.key, "headline", "残る見出し", [item.row])
    news.briefings.change(briefing.key, "dropped", True, [dropped.row])
    news.story_edits.join(rows=(item.row, dropped.row))
    written = text_of(draft(news))
    assert "残る見出し" in written and not any(line.text in written for line in dropped.lines)


def test_a_top_story_stays_when_it_is_joined_with_a_dropped_lone_report(news):
    briefing = draft(news, settings={"length": 150})
    top, lone = briefing.items[0], briefing.items[-1]
    news.briefings.change(briefing.key, "dropped", True, [lone.row])
    news.story_edits.join(rows=(top.row, lone.row))
    assert top.headline in text_of(draft(news))


def test_a_joined_story_is_dropped_whole_with_its_reworded_lines(news):
    briefing = draft(news)
    rows = [item.row for item in briefing.items[:2]]
    for row in rows:
        news.briefings.change(briefing.key, "line-0", "書き直した文。", [row])
    news.story_edits.join(rows=rows)
    joined, *others = draft(news, settings={"length": 3}).items
    cited = [joined.row, *(line.row for line in joined.lines)]
    news.briefings.change(briefing.key, "dropped", True, cited)
    left = draft(news, settings={"length": 2}).items
    assert [item.row for item in left] == [item.row for item in others]


def test_an_erased_article_leaves_no_quoted_or_edited_line(news, home):
    briefing = draft(news)
    item, other = briefing.items[:2]
    line = item.lines[0]
    news.briefings.change(briefing.key, line.part, "消すべき言い換え", [line.row])
    news.briefings.change(briefing.key, "title", "消すべき題名", [other.row, line.row])
    news.briefings.change(briefing.key, "headline", "残る見出し", [other.row])
    assert files_with("消すべき", home)
    succeed("remove", "news", news.snapshot().articles([line.row])[0].id, "--erase")
    assert not files_with("消すべき", home)
    written = text_of(draft(news))
    assert "残る見出し" in written and line.citation not in written
    with pytest.raises(UserError):  # a change that was still waiting in a browser
        news.briefings.change(briefing.key, line.part, "消すべき言い換え", [line.row])


def test_a_corrected_article_is_quoted_from_its_new_version(add, sample_rows):
    def report(n_hurt):
        text = f"汐見港で9日、貨物船と漁船が衝突し、乗組員{n_hurt}人がけがをした。"
        return {"id": "ship", "title": "貨物船と漁船が衝突", "date": "2026-10-09", "text": text}

    add([report(12), *sample_rows[:30]])
    news = Corpus.open("news")
    before = draft(news, since="2026-10-09", until="2026-10-09")
    news.briefings.change(before.key, before.items[0].lines[0].part, "12人がけが。", [0])
    add([report(3)])
    after = draft(news, since="2026-10-09", until="2026-10-09")
    assert report(3)["text"] in text_of(after) and "12人" not in text_of(after)
    assert [line.text for line in after.items[0].outdated] == ["12人がけが。"]


def test_a_read_only_corpus_refuses_a_change(news, monkeypatch):
    monkeypatch.setenv("NANAMEYOMI_READ_ONLY", "1")
    with pytest.raises(UserError):
        news.briefings.change(draft(news).key, "title", "題")
    assert not draft(news).is_changed


def test_neither_a_footer_nor_a_list_of_links_is_quoted(add, sample_rows):
    footer = "\n\n" + "売れ筋の家電と家具は、当社の通販サイトで毎日お得に販売しています。\n" * 12
    rows = [row | {"text": row["text"] + footer} for row in sample_rows[::5]]
    rows[0]["text"] = "・写真で見るプロ野球の開幕戦\n" + rows[0]["text"]
    rows[1]["text"] = (
        "プロ野球の話題最近公開された記事監督が退任へ来季にも影響か?" + rows[1]["text"]
    )
    rows[2]["text"] = "3月2-3日の朝日新聞、読売新聞の報道によると、" + rows[2]["text"]
    add(rows)
    (news := Corpus.open("news")).marks.star(rows=range(30))
    briefing = draft(news, settings={"length": 0})
    assert all(1 <= len(item.lines) <= 3 for item in briefing.items)
    assert not re.search("売れ筋|写真で見る|最近公開|の報道によると", text_of(briefing))


@pytest.mark.parametrize("suffix", BRIEFING_SUFFIXES)
def test_users_text_stays_text_and_a_sentence_links_to_its_article(add, suffix):
    row = dict.fromkeys(["id", "title", "source"], MARKUP)
    texts = ["汐見港で9日、貨物船と漁船が衝突した。", "北浜市の工場で10日、火災が発生した。"]
    urls = ["javascript:alert(1)", 'https://a.invalid/"><b>)']
    add([row | {"url": url, "text": text} for url, text in zip(urls, texts, strict=True)])
    (news := Corpus.open("news")).marks.set_note(note=f"{MARKUP}\x07\n- x\n===", rows=[0, 1])
    briefing = draft(news)
    for part in ("title", "heading", "line-0"):
        news.briefings.change(briefing.key, part, MARKUP, [0])
    written, links = read(suffix, export_briefing(suffix, draft(news)))
    starts = ["http://localhost:8", "https://a.invalid/"] * 2  # of each headline and sentence
    assert sorted(link[:18] for link in links) == sorted(starts)
    assert written.count(MARKUP) >= 10
    assert re.search(r"- x\s+===", written)


@pytest.mark.parametrize("suffix", BRIEFING_SUFFIXES)
def test_an_article_without_a_url_is_linked_in_the_app(news, tmp_path, suffix):
    path, address = tmp_path / f"briefing{suffix}", "https://news.example.org/"
    succeed("export", "news", path, "--app-address", address)
    rows = [row for item in draft(news).items for row in [item.row, *(x.row for x in item.lines)]]
    expected = [f"{address}?corpus={news.id}&article={row}" for row in rows]
    assert read(suffix, path.read_bytes())[1] == expected
    with pytest.raises(UserError, match="must begin with http"):
        news.export(path, overwrite=True, app_address="javascript:alert(1)")


@pytest.mark.parametrize("is_shaped", [False, True])
def test_a_branch_keeps_its_draft_through_renames_and_a_rebuild(news, is_shaped):
    def of_branch(node):
        return news.briefings.draft(news.select(), node)

    if is_shaped:
        news.tree.merge(1, 2)
    tree = news.snapshot().tree
    main = next(filter(tree.branches, tree.branches(0)))
    nodes = [main, tree.branches(main)[0]]
    for node in nodes:
        news.briefings.change(of_branch(node).key, "title", f"題{node}")
    for name in ("地域", "暮らし"):
        news.vocabulary.rename(main, name)
        assert [of_branch(node).title for node in nodes] == [f"題{node}" for node in nodes]
    assert not of_branch(main + 1).is_changed
    news.rebuild(leaf_size=8)
    (renamed,) = news.snapshot().given_names
    assert of_branch(renamed).title == f"題{main}"


def test_each_exact_condition_has_its_own_draft(news):
    conditions = [
        (),
        *((Condition("value", name, "source"),) for name in ("汐見日報", "みなと通信")),
    ]
    assert len({draft(news, exact=exact).key for exact in conditions}) == 3


def test_a_stray_last_report_is_not_quoted_as_the_latest_news(news, sample_rows):
    news.story_edits.join("science-02", "science-15")  # a rocket's launch, after the probe's end
    (item,) = (item for item in draft(news).items[:3] if "こだち" in item.headline)
    assert [sample_rows[line.row]["id"] for line in item.lines] == ["science-02", "science-14"]


def test_an_undated_report_is_not_quoted_as_the_latest_news(news, sample_rows):
    text = "探査機こだちの管制室を見学した小学生らが、模型を囲んで技術者に質問を重ねた。"
    news.add([{"id": "undated", "title": "探査機「こだち」の管制室を小学生が見学", "text": text}])
    news.story_edits.join("science-02", "undated")
    (item,) = (item for item in draft(news).items[:3] if "こだち" in item.headline)
    assert item.lines and text not in [line.text for line in item.lines]


def test_a_story_without_any_date_has_no_latest_news(add, sample_rows):
    add([{name: row[name] for name in ("id", "title", "text")} for row in sample_rows])
    assert {len(item.lines) for item in draft(Corpus.open("news")).items} == {1}


def test_a_period_without_articles_has_an_empty_draft(news):
    briefing = draft(news, since="1990-01-01", until="1990-12-31", settings={"unread": True})
    assert briefing.items == [] and "1990 · articles: 0" in briefing.covers


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_transcript_without_full_stops_is_quoted_in_whole_sentences(add, sample_rows, is_timed):
    lines = textwrap.wrap("".join(BARE * 2), 20)
    text = "\n".join(f"0:{10 + n}\n" * is_timed + line for n, line in enumerate(lines))
    add([{"id": "talk", "title": "市長の話", "text": text}, *sample_rows[:30]])
    (news := Corpus.open("news")).marks.star(rows=[0])
    quoted = [line.text for line in draft(news).items[0].lines]
    assert len(quoted) == 3 and {*quoted} <= {*BARE}
    assert news.timeline("talk")["sentence"][0] in BARE
