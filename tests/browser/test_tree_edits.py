"""An editor reshapes the tree on Skim, and looks at the paper's tree in the whole window."""

from playwright.sync_api import expect

from clustering import ROOT
from nanameyomi import Corpus
from tests.browser.test_editor import from_the_menu
from tests.driving import free_port, running_server, settle


def choose(page, label, option):
    page.get_by_role("dialog").get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option, exact=True).or_(
        page.get_by_role("option", name=f"Add: {option}")
    ).first.click()
    page.locator("[role=dialog] h2").click()  # which closes the list


def finish(page, button, notice):
    page.get_by_role("dialog").get_by_role("button", name=button, exact=True).dblclick()
    expect(page.locator(".notice")).to_contain_text(notice)
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def kinds():
    return [edit.kind for edit, _ in Corpus.open("news").tree.changes()]


def test_each_edit_is_made_once_explained_and_undone(open_page, build):
    before, port = build(leaf_size=5), free_port()
    first, second = (before.name(node) for node in before.tree.branches(ROOT)[:2])
    with running_server(port=port) as server:
        page = open_page(server, "/?node=1")
        settle(page)
        expect(page.locator(".reason .words").first).to_be_visible()
        expect(page.locator(".reasons")).not_to_contain_text("points")
        page.get_by_role("button", name="Show the points").click()
        expect(page.locator(".reason").first).to_contain_text("points")

        from_the_menu(page, "Merge, split or make")
        choose(page, "Branches to merge", second)
        finish(page, "Merge the branches", f"Merged branches: {first}, {second}")
        expect(page.locator(".reason").first).to_contain_text("An editor merged these branches")
        expect(page.locator(".tree a.sub .name")).to_have_text([first, second])

        from_the_menu(page, "Merge, split or make")
        page.get_by_role("tab", name="Split").click()
        finish(page, "Split the branch", "Split into its own branches")
        expect(page.locator(".tree a.main .name").first).to_have_text(first)

        from_the_menu(page, "Merge, split or make")
        page.get_by_role("tab", name="New branch").click()
        choose(page, "Keywords of the new branch", "住民")
        finish(page, "Make the branch", "New branch under All articles: 住民")
        expect(page.locator(".path a").last).to_have_text("住民")
        expect(page.locator(".reason").first).to_contain_text("it has “住民”")
        expect(page.locator("article mark.main").first).to_have_text("住民")

        title = page.locator(".skim h1").text_content()
        page.get_by_role("button", name="Move to another branch").click()
        choose(page, "To", first)
        finish(page, "Move", f"Moved to {first}: {title}")
        assert kinds() == ["merge_branches", "split", "make", "move"]
        page.locator(".notice button").click()
        expect(page.locator(".path a").nth(1)).to_have_text("住民")
        settle(page)

    with running_server(port=port):
        page.reload()
        expect(page.locator(".skim h1")).to_have_text(title)
        from_the_menu(page, "Merge, split or make")
        page.get_by_role("dialog").get_by_role("button", name="Undo").first.dblclick()
        expect(page.locator(".tree a.main .name", has_text="住民")).to_have_count(0)
        assert kinds() == ["merge_branches", "split"]


def test_the_papers_tree_is_folded_fills_the_window_and_takes_no_edits(server, open_page, build):
    snapshot = build(criterion="variance", leaf_size=5)
    tree = snapshot.tree
    single = [node for node in tree.branches(ROOT)[:-1] if tree.size(node) == 1]
    page = open_page(server)
    settle(page)
    expect(page.locator(".tree a.main")).to_have_count(len(tree.branches(ROOT)) - len(single))
    page.locator(".tree").get_by_text(f"{len(single)} one-article branches").click()
    expect(page.locator(".tree a.main")).to_have_count(len(tree.branches(ROOT)))
    expect(page.locator(".path a").last).to_contain_text(snapshot.keywords(single[0])[0])

    page.locator(".path a").first.click()
    page.get_by_role("button", name="Diagram").click()
    page.get_by_role("button", name="⤢ Full screen").click()
    # The gain is worked out here from the counts, and not read from the tree.
    counts = snapshot.terms.counts[:, tree.rule(1).terms].toarray().ravel()
    sides = counts[counts > snapshot.threshold(1)], counts[counts <= snapshot.threshold(1)]
    gain = counts.var() * len(counts) - sum(side.var() * len(side) for side in sides)
    expect(page.locator(".annotation-text").first).to_contain_text(f"gain {gain:,.1f}")
    expect(page.locator(".insights tr", has_text="Articles")).to_contain_text("150")
    expect(page.locator(".tree-pane")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator(".tree-pane")).to_be_visible()

    from_the_menu(page, "Merge, split or make")
    expect(page.get_by_role("dialog")).to_contain_text("rebuild with the topic criterion")
