"""Outside programs that some tests need."""

import os
import shutil

import pytest


def require(name):
    """The program's path. Without it the test is skipped, or fails under CI=true."""
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if path is None:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing(f"{name} is not installed")
    return path
