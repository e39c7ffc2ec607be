"""Pages of any list: their size, and the token that asks for the next."""

import re
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from citadels.tables.refusal import Refusal

T = TypeVar("T")

_USUAL_SIZE = 20
_TIME_AND_ID = re.compile(r"([0-9]{1,15})-([a-z0-9]{1,32})")


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    next_token: str  # empty on the last page


def page_size(asked: int, largest: int) -> int:
    """The size to use for a request's `page_size`, in which 0 is the usual one."""
    if asked < 0:
        raise Refusal("BAD_REQUEST", "negative_page_size")
    return min(asked or _USUAL_SIZE, largest)


def page_of(rows: Sequence[T], size: int, token_after: Callable[[T], str]) -> Page[T]:
    """The first `size` rows. Read one more than that, which shows whether a page follows."""
    return Page(rows[:size], token_after(rows[size - 1]) if len(rows) > size else "")


def read_token(token: str, form: re.Pattern[str]) -> re.Match[str] | None:
    """None for the first page. Refuses a token that does not have the list's form."""
    match = form.fullmatch(token)
    if token and not match:
        raise Refusal("BAD_REQUEST", "bad_page_token")
    return match


def time_token(time: int, last_id: str) -> str:
    """The token of a list in order of time and id."""
    return f"{time}-{last_id}"


def read_time_token(token: str) -> tuple[int, str] | None:
    match = read_token(token, _TIME_AND_ID)
    return (int(match[1]), match[2]) if match else None
