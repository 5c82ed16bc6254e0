import pytest
from playwright.sync_api import expect

from nanameyomi import Corpus
from tests.driving import settle
from tests.stories.reading import story_of

PROBE = ["science-02", "science-06", "science-11", "science-14"]


@pytest.fixture
def by_id(sample_rows):
    return {row["id"]: row for row in sample_rows}


def link_to(corpus, id_, more=""):
    frame = corpus.to_frame()
    return f"/?corpus={corpus.id}&node=0&article={frame.index[frame['id'] == id_][0]}{more}"


def test_the_list_is_a_front_page_and_a_timeline_reads_in_order(
    server, open_page, sample_rows, by_id
):
    corpus = Corpus.create("news", sample_rows, progress=False)
    page = open_page(server)
    titles = page.locator(".headlines .title")
    expect(titles).to_have_text(corpus.stories(top=40)["title"].tolist())
    story = page.locator(".headlines a", has_text=by_id[PROBE[0]]["title"])
    expect(story).to_contain_text("4 articles")
    expect(story).to_contain_text("2026-04-28 – 10-22")
    story.click()
    expect(page.locator(".timeline .title")).to_have_text([by_id[id_]["title"] for id_ in PROBE])
    expect(page.locator(".timeline .sentence")).to_have_text(
        corpus.timeline(PROBE[0])["sentence"].tolist()
    )

    for key in "lhhls":  # faster than the server answers, and once past the first report
        page.keyboard.press(key)
    settle(page)
    heading = page.locator(".skim h1")
    expect(heading).to_have_text(by_id[PROBE[1]]["title"])
    assert corpus.to_frame(only="starred")["id"].tolist() == [PROBE[1]]
    page.reload()
    expect(page.locator(".timeline [aria-current]")).to_contain_text(by_id[PROBE[1]]["title"])
    page.get_by_role("button", name="Read through").click()
    expect(heading).to_be_hidden()
    page.locator(".timeline a").first.click()
    expect(heading).to_be_visible()
    expect(heading).to_have_text(by_id[PROBE[0]]["title"])
    page.go_back()
    expect(heading).to_have_text(by_id[PROBE[1]]["title"])

    page.locator(".order").select_option("oldest")
    expect(titles.first).to_have_text(min(sample_rows, key=lambda row: row["date"])["title"])


def test_a_timeline_reaches_beyond_the_filters(server, open_page, sample_rows, by_id):
    corpus = Corpus.create("news", sample_rows, progress=False)
    page = open_page(server, link_to(corpus, "weather-11", "&since=2026-09-16"))
    page.locator(".timeline .outside").first.click()
    expect(page.locator(".skim h1")).to_have_text(by_id["weather-09"]["title"])
    assert "since" not in page.url


def test_stories_are_joined_and_split_and_that_is_undone(server, open_page, sample_rows, by_id):
    corpus = Corpus.create("news", sample_rows, progress=False)
    page = open_page(server, link_to(corpus, "health-03"))
    reports = page.locator(".timeline a")

    def choose(label):
        page.locator(".story-menu summary").click()
        settle(page)
        page.locator(".story-menu button", has_text=label).click()
        settle(page)

    choose("Offer it")
    page.locator(".headlines a", has_text=by_id[PROBE[0]]["title"]).click()
    settle(page)
    choose(by_id["health-03"]["title"])
    expect(reports).to_have_count(7)
    assert "health-05" in story_of(corpus, PROBE[0])
    choose("Take this article out")
    expect(page.locator(".story")).to_contain_text("The only report so far")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(reports).to_have_count(7)
    page.reload()
    settle(page)
    choose("Undo joining")
    expect(reports).to_have_count(4)


def test_a_followed_story_comes_first_with_its_news(server, open_page, sample_rows, by_id):
    corpus = Corpus.create(
        "news", [row for row in sample_rows if row["id"] != "health-05"], progress=False
    )
    page = open_page(server, link_to(corpus, "health-03"))
    page.get_by_role("button", name="Follow", exact=True).dblclick()
    expect(page.locator(".headlines [aria-selected]")).to_contain_text("Following")
    corpus.add([by_id["health-05"]])
    page.goto(f"/?corpus={corpus.id}")
    expect(page.locator(".headlines a").first).to_contain_text("Following: 1 new")
    expect(page.locator(".skim h1")).to_have_text(by_id["health-05"]["title"])
    expect(page.locator(".timeline a:has(.new)")).to_contain_text(by_id["health-05"]["title"])
