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
    """The end of a PostgreSQL program's output, which says why it failed, on one line."""
    return " ".join(" ".join(output.splitlines()[-5:]).split()).rstrip(".") or "it gave no reason"
