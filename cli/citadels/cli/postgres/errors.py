"""The one error of the private database."""

import contextlib
from collections.abc import Iterator


class PostgresError(Exception):
    """The private database cannot do as asked. The text is one sentence for the user."""


@contextlib.contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turns the operating system's refusals into a sentence that starts with `failure`."""
    try:
        yield
    except OSError as error:
        raise PostgresError(f"{failure}: {error.strerror or error}.") from None


def complaint(output: str) -> str:
    """The line of a PostgreSQL program's output that says why it failed."""
    lines = output.strip().splitlines() or ["it gave no reason"]
    for line in lines:
        for mark in ("FATAL:", "PANIC:", "ERROR:", "error:"):
            if mark in line:
                return line.partition(mark)[2].strip(" .")
    return lines[-1].strip(" .")
