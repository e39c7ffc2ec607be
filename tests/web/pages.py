"""What a player finds and does on a page."""

from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}


def button(scope, name):
    return scope.get_by_role("button", name=name).first


def dialog(page):
    return page.get_by_role("dialog").last


def dock(page):
    return page.locator(".dock")


def chronicle(page):
    return page.locator(".log").get_by_role("log")


def seat(page, name):
    return page.get_by_role("region", name=name, exact=True)


def open_prompt(visit, table, **device):
    """The seat that is asked, and its player's page."""
    asked = table.update().view.prompt.seat
    return asked, visit(table.path, table.tokens[asked - 1], **device)


def confirm(page, name):
    button(page, name).click()
    button(dialog(page), name).click()


@contextmanager
def answering(page):
    """Waits for the viewer's prompt before the block, and for it to be answered afterwards."""
    revision = page.locator(".dock.my-move").get_attribute("data-revision")
    yield
    expect(page.locator(f".dock[data-revision='{revision}']")).to_have_count(0)


def from_menu(page, name):
    """Follows a link of the top bar's menu, as on a phone."""
    button(page, "Menu").click()
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def set_hidden(page, hidden):
    """Puts the tab behind others, or brings it back, as far as its scripts can tell."""
    page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", {value, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
