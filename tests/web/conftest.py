import grpc
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import require
from tests.web.tables import Tables

expect.set_options(timeout=20_000)


# Playwright keeps an event loop running, which must be gone before any asyncio test starts.
@pytest.fixture(scope="package")
def browser():
    chromium = require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, server):
    """Opens a page in a browser profile of its own. A script error or a breach of the page's
    Content-Security-Policy fails the test."""
    contexts, faults = [], []

    def visit(path="", token="", *, url=server.http_url, **options):
        storage = [{"name": "citadels.token", "value": token}] if token else []
        defaults = {
            "viewport": {"width": 1280, "height": 860},
            "locale": "en",
            "reduced_motion": "reduce",
        }
        context = browser.new_context(
            storage_state={"origins": [{"origin": url, "localStorage": storage}]},
            **defaults | options,
        )
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(path if path.startswith("http") else f"{url}/#/{path}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def tables(server):
    with grpc.insecure_channel(server.address) as channel:
        yield Tables(channel)


@pytest.fixture(scope="package")
def finished(tables):
    """A game of four bots, played to its end."""
    return tables.of_bots(4)
