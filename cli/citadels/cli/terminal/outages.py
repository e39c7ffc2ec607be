"""Tells the user when the server goes and comes back."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from citadels.cli.terminal.screen import note


class _Reporter(logging.Handler):
    """Reports an outage once, however many of a command's clients meet it."""

    def __init__(self, word: Callable[[str], str]) -> None:
        super().__init__()
        self._word = word
        self._waiting = 0

    def emit(self, record: logging.LogRecord) -> None:
        # A client warns when it loses the server, and informs when it has it again.
        lost = record.levelno >= logging.WARNING
        self._waiting += 1 if lost else -1
        if self._waiting == (1 if lost else 0):
            [address] = record.args or ()
            note(self._word("server_lost" if lost else "server_back").format(address=address))


@contextmanager
def reporting_outages(word: Callable[[str], str]) -> Iterator[None]:
    """`word` gives the sentence for one of the terminal's keys."""
    log, reporter = logging.getLogger("citadels.client"), _Reporter(word)
    log.addHandler(reporter)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(reporter)
