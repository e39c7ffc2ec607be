import pytest

from citadels.eventstore import EventStore


@pytest.fixture
def commits():
    """The number of events in each of the store's transactions."""
    return []


@pytest.fixture
def store(database, commits):
    return EventStore(database, on_commit=lambda rows, seconds: commits.append(rows))
