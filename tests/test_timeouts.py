import subprocess
import sys
from pathlib import Path

HANGING = """
import asyncio, time, pytest, uvloop

@pytest.fixture
async def stuck():
    yield
    await asyncio.Event().wait()

async def test_waits():
    await asyncio.Event().wait()

async def test_blocks():
    time.sleep(1000)

async def test_waits_again_as_it_cleans_up():
    try:
        await asyncio.Event().wait()
    finally:
        await asyncio.Event().wait()

async def test_fails_and_its_fixture_waits(stuck):
    raise ValueError
"""
UVLOOP = """
import uvloop

def pytest_asyncio_loop_factories():
    return {"uvloop": uvloop.new_event_loop}
"""


def test_a_test_that_hangs_fails_and_the_next_one_runs(tmp_path):
    (tmp_path / "test_hanging.py").write_text(HANGING)
    (tmp_path / "conftest.py").write_text(UVLOOP)
    plugins = "-ppytest_timeout", "-ppytest_asyncio.plugin", "-ptests.timeouts"
    options = "--disable-plugin-autoload", "--asyncio-mode=auto", "--timeout=0.5", "--tb=no"
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", *plugins, *options, tmp_path],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert "4 failed" in ran.stdout
    assert "1 error" in ran.stdout
