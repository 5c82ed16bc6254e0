import pytest
from playwright.sync_api import expect

from nanameyomi import Corpus, Library
from nanameyomi.analysis.stories.ranking import top_stories
from nanameyomi.build.importing import rebuild
from nanameyomi.storage import database
from tests.driving import settle


@pytest.fixture
def corpus(build):
    return build(leaf_size=5)


@pytest.fixture
def page(server, open_page, corpus):
    page = open_page(server)
    settle(page)
    return page


def expect_node(page, corpus, node):
    names = ["All articles", *map(corpus.name, corpus.tree.path(node)[1:])]
    expect(page.locator(".path a")).to_have_text(names)
    expect(page.locator(".tree [aria-selected]")).to_have_id(f"node-{node}")


def expect_article(page, corpus, node, place):
    story = top_stories(Corpus(corpus.entry, Library()).select(), place + 1, node)[place]
    (article,) = corpus.articles([story.title_row])
    expect(page.locator(".skim h1")).to_have_text(article.title)


def test_all_of_the_skim_is_on_one_screen(page):
    for selector in (".tree", ".chart", ".path", ".headlines", "article", ".reasons"):
        expect(page.locator(f".skim {selector}")).to_be_in_viewport(ratio=0.99)


def test_map_diagram_and_breadcrumb_are_clickable_and_back_retraces(page, corpus):
    whole = Corpus(corpus.entry, Library()).select()
    sub = next(node for node in corpus.tree.branches(2) if len(top_stories(whole, 2, node)) > 1)
    page.locator(".chart g.slice", has_text=corpus.label(2)).first.click()
    expect_node(page, corpus, 2)
    page.get_by_role("button", name="Diagram").click()
    page.locator(".chart .annotation", has_text=corpus.label(sub)).last.click()
    expect_node(page, corpus, sub)
    page.locator(".headlines a").nth(1).click()
    expect_article(page, corpus, sub, 1)
    page.locator(".path a").first.click()
    expect_node(page, corpus, 0)

    page.go_back()
    expect_article(page, corpus, sub, 1)
    page.go_back()
    expect_article(page, corpus, sub, 0)
    page.go_back()
    expect_node(page, corpus, 2)
    page.go_forward()
    expect_node(page, corpus, sub)


def test_arrow_keys_walk_the_tree_and_the_headlines(page, corpus):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        settle(page)

    press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")  # faster than the server answers
    expect_node(page, corpus, 2)
    press("ArrowRight", "ArrowRight")
    sub = corpus.tree.branches(2)[0]
    expect_node(page, corpus, sub)
    press("Enter", "ArrowDown")
    expect_article(page, corpus, sub, 1)
    press("ArrowLeft", "ArrowLeft")
    expect_node(page, corpus, 2)
    press("ArrowDown", "Enter", "ArrowDown")
    expect_node(page, corpus, 3)
    expect_article(page, corpus, 3, 1)


def test_the_place_outlasts_a_visit_to_another_page_and_a_search_does_not(page, corpus):
    page.locator("#node-2").click()
    page.get_by_role("searchbox").fill("no such keyword")
    expect(page.locator(".tree a")).to_have_count(0)
    page.get_by_role("link", name="Corpora").click()
    expect(page.get_by_text("Your corpora")).to_be_visible()
    page.get_by_role("link", name="Skim").click()
    expect_node(page, corpus, 2)


def test_a_click_on_a_tree_that_has_been_rebuilt_says_so(page, corpus):
    rebuild("news", {"criterion": "variance"})
    page.locator("#node-2").click()
    expect(page.locator(".notice")).to_contain_text("rebuilt")
    expect_node(page, corpus, 0)


def test_finding_a_keyword(page, corpus):
    node = max(filter(corpus.label, range(len(corpus.tree))))
    page.get_by_role("searchbox").fill(corpus.label(node))
    page.locator(f"#node-{node}").click()
    expect_node(page, corpus, node)
    expect(page.get_by_role("searchbox")).to_be_empty()


def test_switching_corpus_and_a_link_to_one_that_is_gone(page, build, write_jsonl):
    build(write_jsonl([{"title": "灯台が完成"}]), name="other")
    page.goto("/?corpus=gone&node=3")
    expect(page.locator(".notice")).to_contain_text("no longer here")
    expect(page.locator(".skim h1")).to_have_text("灯台が完成")
    page.get_by_label("Corpus", exact=True).select_option(label="news")
    expect(page.locator(".tree a.root")).to_contain_text("150")


def test_an_unforeseen_error_shows_no_traceback(page, corpus):
    with database.connect(corpus.entry.folder) as stored:
        stored.set("build", stored.get("build") | {"first_new": "not a number"})
    page.goto(f"/?corpus={corpus.entry.id}&node=1")
    expect(page.get_by_role("alert")).to_contain_text("An unexpected error occurred")
    expect(page.locator("body")).not_to_contain_text("Traceback")
