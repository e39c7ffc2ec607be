"""Profiles, one at a time or as pages of the leaderboard."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from citadels.competition.ratings import BOT_RATINGS, Rating
from citadels.services.players.directory import Directory, Identity
from citadels.services.players.rows import PLAYER_ID, PlayerRow
from citadels.services.ratings.records import BOT, RECENT, Point, Record, entrant_of
from citadels.services.ratings.rows import RatingRows
from citadels.services.ratings.tallies import PlayTally, Rivalry, Tallies
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.paging import Page, page_of, page_size, read_token
from citadels.services.runtime.parts import Now
from citadels.tables.refusal import Refusal

_MOST_POINTS = 100
_BOTS = [BOT + bot for bot in BOT_RATINGS]
# The rank, cautious rating and entrant of a page's last line.
_TOKEN = re.compile(r"([0-9]{1,9})~(-?[0-9]{1,9}\.[0-9]{1,9})~([a-z0-9_:]{1,68})")


class Profile(NamedTuple):
    entrant: str
    player: PlayerRow | None  # None for a bot
    record: Record
    inactive: bool
    history: Sequence[Point] = ()
    by_seats: Sequence[PlayTally] = ()
    opponents: Sequence[tuple[Identity, Rivalry]] = ()

    @property
    def rating(self) -> Rating:
        return self.record.rating_of(self.entrant)


class Profiles:
    """Names are looked up at each call, so an erased player has no profile from then on."""

    def __init__(
        self, rows: RatingRows, tallies: Tallies, directory: Directory, limits: Limits, now: Now
    ) -> None:
        self._rows = rows
        self._tallies = tallies
        self._directory = directory
        self._limits = limits
        self._now = now

    async def of_player(self, player: str, viewer: str) -> Profile:
        if not PLAYER_ID.fullmatch(player) or not (await self._directory.get(player)).row.name:
            raise Refusal("PLAYER_NOT_FOUND", "no_profile")
        profile = await self._totals(player, viewer)
        rivalries = await self._tallies.opponents(player, viewer)
        opponents = await self._directory.get_all([one.opponent for one in rivalries])
        return profile._replace(
            history=await self._rows.points(player, _spread(profile.record.games)),
            opponents=[both for both in zip(opponents, rivalries, strict=True) if both[0].row.name],
        )

    async def of_bot(self, bot: str, viewer: str) -> Profile:
        return await self._totals(entrant_of("", bot), viewer)

    async def leaders(self, size: int, token: str) -> Page[tuple[int, Profile]]:
        """A page of the leaderboard, each profile with its rank. Every bot is on it."""
        size, (rank, below) = page_size(size, self._limits.page_size), _read_token(token)
        players = await self._rows.leaders(below, self._now() - RECENT, size + 1)
        found = await self._named(players | await self._rows.records(_BOTS))
        found = sorted((one for one in found if _key(one) < below), key=_key, reverse=True)
        shown, token = page_of(
            found, size, lambda last: "{}~{}~{}".format(rank + size, *_key(last))
        )
        return Page([*enumerate(shown, rank + 1)], token)

    async def _totals(self, entrant: str, viewer: str) -> Profile:
        [profile] = await self._named(await self._rows.records([entrant]))
        return profile._replace(by_seats=await self._tallies.by_seats(entrant, viewer))

    async def _named(self, records: dict[str, Record]) -> list[Profile]:
        players = [entrant for entrant in records if not entrant.startswith(BOT)]
        rows = {identity.id: identity.row for identity in await self._directory.get_all(players)}
        since = self._now() - RECENT
        return [
            Profile(entrant, rows.get(entrant), record, 0 < record.played_at <= since)
            for entrant, record in records.items()
        ]


def _spread(last: int) -> set[int]:
    """The numbers from 1 to `last`, or as many as a history shows, evenly spread."""
    steps = _MOST_POINTS - 1
    return {1 + (last - 1) * step // steps for step in range(steps + 1)} if last else set()


def _key(profile: Profile) -> tuple[float, str]:
    return profile.rating.cautious, profile.entrant


def _read_token(token: str) -> tuple[int, tuple[float, str]]:
    match = read_token(token, _TOKEN)
    return (int(match[1]), (float(match[2]), match[3])) if match else (0, (math.inf, ""))
