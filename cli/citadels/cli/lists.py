"""What the commands that list things share."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import TypeVar

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from citadels.cli.terminal.screen import print_json, print_rows, say

M = TypeVar("M", bound=Message)


async def first(limit: int, listed: AsyncGenerator[M, None]) -> list[M]:
    """Up to that many, or all if the limit is 0."""
    found = []
    async with aclosing(listed):
        async for one in listed:
            found.append(one)
            if len(found) == limit:
                break
    return found


def print_list(
    found: Sequence[M],
    columns: Sequence[str],
    row: Callable[[M], list[str]],
    *,
    if_empty: str,
    json: bool = False,
) -> None:
    if json:
        for one in found:
            print_json(one)
    elif found:
        print_rows([[*columns], *map(row, found)])
    else:
        say(if_empty)


def local_time(time: Timestamp, *, seconds: bool = False) -> str:
    return datetime.fromtimestamp(time.seconds).isoformat(" ", "seconds" if seconds else "minutes")
