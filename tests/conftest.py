import gc
import logging
import os
from pathlib import Path

import pytest
import uvloop

# gRPC's handlers for fork() can abort a child, such as PostgreSQL, before it starts.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
# As the command line sets it: numpy's threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Commands wrap what they print to it. Readline, which pytest loads, sets it behind `os.environ`.
os.environ.pop("COLUMNS", None)
os.unsetenv("COLUMNS")

pytest.register_assert_rewrite("tests.operations.faults.audit", "tests.operations.processes")
pytest_plugins = ["tests.postgres", "tests.servers", "tests.timeouts"]

TESTS = Path(__file__).parent
SCENARIO_TESTS = TESTS / "engine" / "test_scenarios.py"
# These start browsers or many processes, or play many games each.
SLOW = (
    "web/",
    "benchmarks/",
    "operations/test_",
    "eventstore/test_failover.py",
    "examples/",
    "released/test_programs.py",
    "released/test_stored.py",
    "services/collisions/",
    "storage/test_private_postgres.py",
)


def pytest_addoption(parser):
    parser.addoption(
        "--scenarios", type=Path, metavar="FILE", help="run only the scenarios in this TOML file"
    )


def pytest_ignore_collect(collection_path, config):
    if config.getoption("--scenarios") and not SCENARIO_TESTS.is_relative_to(collection_path):
        return True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.relative_to(TESTS).as_posix().startswith(SLOW):
            item.add_marker("slow")
    # The longest start first, so that the run does not end with one worker on them.
    items.sort(key=lambda item: item.path.name != "test_faults.py")


def pytest_collection_finish():
    """Spares the collector from looking through all that was imported, again and again."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)


def pytest_asyncio_loop_factories():
    """The event loop that a node runs on."""
    return {"uvloop": uvloop.new_event_loop}


@pytest.fixture(autouse=True)
def _own_logging():
    """A command that runs in this process leaves its level, and a handler on a closed stream."""
    root, ours = logging.getLogger(), logging.getLogger("citadels")
    before, level = set(root.handlers), ours.level
    yield
    ours.setLevel(level)
    for handler in set(root.handlers) - before:
        root.removeHandler(handler)
