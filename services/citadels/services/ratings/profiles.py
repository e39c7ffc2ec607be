"""Profiles, one at a time or as pages of the leaderboard."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from citadels.services.players.directory import Directory
from citadels.services.players.rows import PLAYER_ID
from citadels.services.ratings.records import BOT, Point, Record
from citadels.services.ratings.rows import RatingRows
from citadels.services.runtime.paging import (
    Page,
    page_of,
    page_size,
    read_token,
)
from citadels.tables.refusal import Refusal

_MOST_POINTS = 100
# The rank, rating and entrant of a page's last line.
_TOKEN = re.compile(r"([0-9]{1,9})~(-?[0-9]{1,9}\.[0-9]{1,9})~([a-z0-9_:]{1,68})")


class Profile(NamedTuple):
    player: str
    bot: str
    name: str
    program: bool
    record: Record
    history: Sequence[Point] = ()


class Profiles:
    """Names are looked up at each call, so an erased player has no profile from then on."""

    def __init__(self, rows: RatingRows, directory: Directory, largest_page: int) -> None:
        self._rows = rows
        self._directory = directory
        self._largest_page = largest_page

    async def of_player(self, player: str) -> Profile:
        if not PLAYER_ID.fullmatch(player) or not (await self._directory.get(player)).row.name:
            raise Refusal("PLAYER_NOT_FOUND", "no_profile")
        return await self._whole(player)

    async def of_bot(self, bot: str) -> Profile:
        return await self._whole(BOT + bot)

    async def leaders(self, size: int, token: str) -> Page[tuple[int, Profile]]:
        """A page of the leaderboard, each profile with its rank."""
        size, (rank, below) = page_size(size, self._largest_page), _read_token(token)
        found = list((await self._rows.leaders(below, size + 1)).items())
        shown, token = page_of(found, size, lambda last: _token(rank + size, *last))
        return Page([*enumerate(await self._named(dict(shown)), rank + 1)], token)

    async def _whole(self, entrant: str) -> Profile:
        record = await self._rows.record(entrant)
        [profile] = await self._named({entrant: record})
        return profile._replace(history=await self._rows.points(entrant, _spread(record.games)))

    async def _named(self, records: dict[str, Record]) -> list[Profile]:
        players = [entrant for entrant in records if not entrant.startswith(BOT)]
        rows = {identity.id: identity.row for identity in await self._directory.get_all(players)}

        def named(entrant: str, record: Record) -> Profile:
            if entrant in rows:
                return Profile(entrant, "", rows[entrant].name, rows[entrant].program, record)
            bot = entrant.removeprefix(BOT)
            return Profile("", bot, bot, False, record)

        return [named(*item) for item in records.items()]


def _spread(last: int) -> set[int]:
    """The numbers from 1 to `last`, or as many as a history shows, evenly spread."""
    steps = _MOST_POINTS - 1
    return {1 + (last - 1) * step // steps for step in range(steps + 1)} if last else set()


def _token(rank: int, entrant: str, record: Record) -> str:
    return f"{rank}~{record.rating.value}~{entrant}"


def _read_token(token: str) -> tuple[int, tuple[float, str]]:
    match = read_token(token, _TOKEN)
    return (int(match[1]), (float(match[2]), match[3])) if match else (0, (math.inf, ""))
