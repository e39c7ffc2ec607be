import os
from pathlib import Path

# gRPC's handlers for fork() can abort a child, such as PostgreSQL, before it starts.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

pytest_plugins = ["tests.postgres", "tests.servers"]

SCENARIO_TESTS = Path(__file__).parent / "engine" / "test_scenarios.py"


def pytest_addoption(parser):
    parser.addoption(
        "--scenarios", type=Path, metavar="FILE", help="run only the scenarios in this TOML file"
    )


def pytest_ignore_collect(collection_path, config):
    if config.getoption("--scenarios") and not SCENARIO_TESTS.is_relative_to(collection_path):
        return True
    return None
