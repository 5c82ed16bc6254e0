"""A double click, or a held key, does a thing once and confirms nothing."""

from playwright.sync_api import expect

from nanameyomi.storage import bin, catalog


def middle_of(locator):
    locator.hover()  # waits until it has stopped moving
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, place, count):
    """One click, which the browser takes for the first or second of a double click."""
    page.mouse.move(*place)
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def test_a_second_click_does_not_confirm_the_dialog_that_the_first_opened(server, open_page, build):
    build()
    page = open_page(server, "/corpora")
    click(page, middle_of(page.get_by_role("button", name="Delete", exact=True)), 1)
    dialog = page.get_by_role("dialog")
    # Whether the confirmation opens under the pointer depends on the window, so go to it.
    click(page, middle_of(dialog.get_by_role("button", name="Move to the bin")), 2)
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_have_count(0)
    assert catalog.find("news") and bin.entries() == []


def test_a_second_click_does_not_press_the_button_that_moved_up(server, open_page, build):
    for name in ("first", "second"):
        build(name=name)
        bin.delete(name)
    page = open_page(server, "/corpora")
    restore = page.get_by_role("button", name="Restore", exact=True)
    click(page, middle_of(restore.first), 1)
    expect(restore).to_have_count(1)
    click(page, middle_of(restore), 2)
    page.get_by_role("radio", name="日本語").click()
    expect(page.get_by_text("保存済みのコーパス")).to_be_visible()
    assert len(bin.entries()) == 1


def test_a_held_enter_key_presses_no_button(server, open_page, build):
    build()
    page = open_page(server, "/corpora")
    page.get_by_role("button", name="Delete", exact=True).focus()
    page.keyboard.down("Enter")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Move to the bin").focus()
    page.keyboard.down("Enter")  # a repeat, since the key is still down
    page.keyboard.up("Enter")
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_have_count(0)
    assert catalog.find("news")
