import shutil

import grpc
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import require
from tests.web.tables import Tables

expect.set_options(timeout=20_000)

DESK = {"width": 1280, "height": 720}
ARRIVE = """([address, token, guided]) => {
    localStorage.clear();
    sessionStorage.clear();
    if (token) localStorage.setItem("citadels.token", token);
    if (!guided) localStorage.setItem("citadels.guide", "skipped");
    location.href = address;
}"""


# Playwright keeps an event loop running, which must be gone before any asyncio test starts.
@pytest.fixture(scope="package")
def browser():
    # The shell is the same engine without a window's own pages, and takes far less CPU.
    chromium = shutil.which("chromium-headless-shell") or require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def idle_pages(browser):
    """Pages by locale, for the next test: a new profile costs more than most tests do."""
    return {}


@pytest.fixture
def visit(browser, idle_pages, server):
    """Opens a page in a profile that no other page shares, and that holds nothing but `token`.
    A script error or a breach of the Content-Security-Policy fails the test."""
    used, faults = [], []

    def on_error(error):
        faults.append(error)

    def on_console(line):
        if "Security Policy" in line.text:
            faults.append(line.text)

    def visit(
        path="",
        token="",
        *,
        url=server.http_url,
        locale="en",
        size=DESK,
        theme="light",
        guided=False,
    ):
        idle = idle_pages.setdefault(locale, [])
        # Half the scale is the same layout, for a quarter of the painting.
        page = idle.pop() if idle else browser.new_page(locale=locale, device_scale_factor=0.5)
        used.append((page, idle))
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        page.on("pageerror", on_error)
        page.on("console", on_console)
        if page.url != f"{url}/healthz":
            page.goto(f"{url}/healthz")
        with page.expect_navigation():
            page.evaluate(ARRIVE, [path if "://" in path else f"{url}/#/{path}", token, guided])
        return page

    yield visit
    for page, idle in used:
        page.unroute_all(behavior="ignoreErrors")
        page.remove_listener("pageerror", on_error)
        page.remove_listener("console", on_console)
        page.goto(f"{server.http_url}/healthz")
        idle.append(page)
    assert faults == []


@pytest.fixture(scope="package")
def tables(server):
    with grpc.insecure_channel(server.address) as channel:
        yield Tables(channel)


@pytest.fixture(scope="package")
def finished(tables):
    """A game of four bots, played to its end."""
    return tables.of_bots(4)
