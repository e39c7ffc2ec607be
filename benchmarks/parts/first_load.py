"""How long a first visit waits for the lobby, on a slow phone with a slow connection."""

import shutil
from statistics import median

from playwright.async_api import Browser, async_playwright

from benchmarks.figures import Figure
from benchmarks.rig import Rig, program

_VISITS = 7
_BYTES_A_SECOND = 1_600_000 / 8
_NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": _BYTES_A_SECOND,
    "uploadThroughput": _BYTES_A_SECOND,
}
_CPU_SLOWED = 4
# Resolves with the page's age in milliseconds, once a frame has been drawn with its main button.
_WATCH = """window.playable = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!document.querySelector(".hero .primary")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, {childList: true, subtree: true}))"""


async def measure(rig: Rig) -> list[Figure]:
    chromium = shutil.which("chromium-headless-shell") or program("chromium")
    with rig.node() as node:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium)
            waits = [await _visit(browser, f"http://{node.http}") for _ in range(_VISITS)]
    label = "To a playable lobby, at 1.6 Mbit/s and 150 ms with the CPU slowed four times"
    return [Figure("first_load_s", label, median(waits), "s", spread=(min(waits), max(waits)))]


async def _visit(browser: Browser, url: str) -> float:
    """The seconds that a new profile waits."""
    async with await browser.new_context(viewport={"width": 390, "height": 740}) as profile:
        page = await profile.new_page()
        await page.add_init_script(_WATCH)
        tools = await profile.new_cdp_session(page)
        await tools.send("Network.enable")
        await tools.send("Network.emulateNetworkConditions", _NETWORK)
        await tools.send("Emulation.setCPUThrottlingRate", {"rate": _CPU_SLOWED})
        await page.goto(url, wait_until="commit")
        return float(await page.evaluate("playable")) / 1000
