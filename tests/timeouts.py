"""Makes pytest-timeout end a test that hangs in an event loop, or while it cleans up.

pytest-timeout raises once, from a signal handler. uvloop logs that exception and runs on.
"""

import asyncio
import contextlib
import signal

import pytest

_SETTINGS = pytest.StashKey()
_SECONDS_TO_CLEAN_UP = 30


@pytest.hookimpl(wrapper=True)
def pytest_timeout_set_timer(item, settings):
    done = yield
    item.stash[_SETTINGS] = settings
    if settings.method == "signal":
        fail = signal.getsignal(signal.SIGALRM)

        def cancel_and_fail(number, frame):
            signal.setitimer(signal.ITIMER_REAL, min(settings.timeout, _SECONDS_TO_CLEAN_UP))
            try:
                fail(number, frame)  # returns under a debugger
            except pytest.fail.Exception as failure:
                _cancel_tasks(failure.msg)
                raise

        signal.signal(signal.SIGALRM, cancel_and_fail)
    return done


def _cancel_tasks(why):
    """The test's traceback then shows the line at which it waited."""
    with contextlib.suppress(RuntimeError):  # no loop is running
        for task in asyncio.all_tasks():
            task.get_loop().call_soon_threadsafe(task.cancel, why)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item):
    """pytest-timeout stops its timer when a test fails."""
    if _SETTINGS in item.stash and not signal.getitimer(signal.ITIMER_REAL)[0]:
        item.config.hook.pytest_timeout_set_timer(item=item, settings=item.stash[_SETTINGS])
