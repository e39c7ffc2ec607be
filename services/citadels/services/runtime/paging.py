"""The size of a page of any list, and the token that asks for the next."""

import re

from citadels.tables.refusal import Refusal

_USUAL_SIZE = 20
_TOKEN = re.compile(r"([0-9]{1,15})-([a-z0-9]{1,32})")


def page_size(asked: int, largest: int) -> int:
    """The size to use for a request's `page_size`, in which 0 is the usual one."""
    if asked < 0:
        raise Refusal("BAD_REQUEST", "negative_page_size")
    return min(asked or _USUAL_SIZE, largest)


def page_token(time: int, last_id: str) -> str:
    """For a list in order of time and id, from a page's last row."""
    return f"{time}-{last_id}"


def read_page_token(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    if match := _TOKEN.fullmatch(token):
        return int(match[1]), match[2]
    raise Refusal("BAD_REQUEST", "bad_page_token")
