from pathlib import Path

import pytest

from tests.engine.scenarios import Run, load

CASES = sorted(Path(__file__).with_name("cases").glob("*.toml"))


def pytest_generate_tests(metafunc):
    chosen = metafunc.config.getoption("--scenarios")
    scenarios = [scenario for path in ([chosen] if chosen else CASES) for scenario in load(path)]
    metafunc.parametrize("scenario", scenarios, ids=[scenario["name"] for scenario in scenarios])


def test_scenario(scenario):
    try:
        Run(scenario).to_end()
    except AssertionError as failure:
        raise pytest.fail.Exception(str(failure), pytrace=False) from None
