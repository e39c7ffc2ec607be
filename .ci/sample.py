"""A pytest plugin that runs the first test of each file: every part of the product, briefly."""

import pytest


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = reversed({item.path: item for item in reversed(items)}.values())
