import os

import pytest

# gRPC's fork handlers can abort a child that was only going to start PostgreSQL.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

pytest.register_assert_rewrite("tests.operations.faults.audit", "tests.operations.processes")


def pytest_addoption(parser):
    parser.addoption("--faults", type=int, default=12, metavar="N", help="faults in the fault test")
    parser.addoption("--fault-seed", type=int, default=1, metavar="N", help="its schedule's seed")
